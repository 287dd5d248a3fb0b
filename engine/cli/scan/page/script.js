// Scanned text reaches the page through element() alone, which makes text nodes of it.
"use strict";

const SEVERITIES = ["CRITICAL", "HIGH", "MEDIUM", "WARNING", "LOW"];
const FACETS = ["severity", "category", "tool", "agent"];
const UNNAMED = "(not in the log)";
const PAGE_SIZE = 200;
const BARS_SHOWN = 8;
const MAX_COLUMNS = 90;
const HOUR = 3600e3;
const STEPS = [
  ["minute", HOUR / 60], ["hour", HOUR], ["day", 24 * HOUR], ["week", 168 * HOUR],
  ["30 days", 720 * HOUR], ["year", 8766 * HOUR], ["century", 876600 * HOUR],
];

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function visible(text) {
  return text
    .replace(/\r?\n/g, "\u21B5 ")
    .replace(/\t/g, " ")
    .replace(/[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
      (character) => `\\u{${character.codePointAt(0).toString(16).toUpperCase()}}`);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return made;
}

function toned(made, severity) {
  made.style.setProperty("--tone", `var(--${severity})`);
  return made;
}

function readFindings() {
  return JSON.parse(byId("events").textContent).flatMap((event) =>
    event.findings.map((finding, index) => ({
      ...finding,
      ...event.contexts[index],
      place: `${event.file}:${event.lines[index]}`,
      side: event.side,
      tool: event.tool || UNNAMED,
      agent: event.agent || UNNAMED,
      moment: Date.parse(event.time),
    })));
}

function tally(findings, facet) {
  const counts = new Map();
  for (const finding of findings) counts.set(finding[facet], (counts.get(finding[facet]) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function headline(summary) {
  const fresh = summary.in_baseline ? "new " : "";
  if (summary.flagged) {
    const noun = summary.calls + summary.results ? "event" : "text";
    return `${counted(summary.findings, `${fresh}finding`)} in ${counted(summary.flagged, noun)}`;
  }
  const isPartial = summary.errors || summary.unrecognised || summary.bypassed;
  return `No ${fresh}findings${isPartial ? ", but not everything was scanned" : ""}`;
}

function showSummary(summary, listed) {
  byId("version").textContent = summary.version;
  byId("headline").textContent = headline(summary);
  byId("coverage").textContent = [
    counted(summary.files, "file"),
    summary.records && counted(summary.records, "record"),
    summary.repeats && `${counted(summary.repeats, "repeat")} of earlier history`,
    summary.in_baseline && `${number(summary.in_baseline)} flagged before, in the baseline`,
    summary.bypassed && `${number(summary.bypassed)} left unscanned by the policy`,
    summary.findings > listed && `${counted(summary.findings - listed, "lesser finding")} not listed`,
  ].filter(Boolean).join(" \u00B7 ");
  const tiles = [
    ["Flagged", summary.flagged, true], ["Calls", summary.calls], ["Results", summary.results],
    ...(summary.texts ? [["Texts", summary.texts]] : []),
    ["Not recognised", summary.unrecognised], ["Errors", summary.errors, true],
  ];
  byId("tiles").append(...tiles.map(([label, value, alarms]) =>
    element("div", alarms && value ? "alarm" : "",
      element("dt", "", label), element("dd", "", number(value)))));
}

function showProblems({ errors, problems }) {
  byId("problems").hidden = !errors;
  byId("problem-count").textContent = `${counted(errors, "error")}: this input was not scanned` +
    (errors > problems.length ? ` (${number(problems.length)} listed)` : "");
  byId("problem-list").append(...problems.map(({ file, line, message }) =>
    element("li", "", file ? `${file}${line ? `:${line}` : ""}: ` : "", message ?? "")));
}

const formatMoment = (moment, withTime) =>
  new Date(moment).toISOString().slice(0, withTime ? 16 : 10).replace("T", " ");

function column(findings, tallest, label) {
  const counts = new Map(tally(findings, "severity"));
  const made = element("div", "", ...SEVERITIES.filter((name) => counts.has(name)).map((name) => {
    const part = toned(element("i", ""), name);
    part.style.height = `${(100 * counts.get(name)) / tallest}%`;
    return part;
  }));
  made.title = `${label}: ${counted(findings.length, "finding")}`;
  return made;
}

function showTimeline(findings) {
  const timed = findings.filter((finding) => !Number.isNaN(finding.moment));
  byId("timeline").hidden = byId("axis").hidden = byId("legend").hidden = !timed.length;
  byId("timeline-note").textContent = "none of these has a time";
  if (!timed.length) return;
  const first = timed.reduce((least, { moment }) => Math.min(least, moment), Infinity);
  const last = timed.reduce((most, { moment }) => Math.max(most, moment), -Infinity);
  const [unit, step] = STEPS.find(([, size]) => (last - first) / size < MAX_COLUMNS) ?? STEPS.at(-1);
  const slot = (moment) => Math.floor(moment / step) - Math.floor(first / step);
  const label = (index) => formatMoment((Math.floor(first / step) + index) * step, step <= HOUR);
  const slots = Array.from({ length: slot(last) + 1 }, () => []);
  for (const finding of timed) slots[slot(finding.moment)].push(finding);
  const tallest = Math.max(...slots.map((held) => held.length));
  byId("timeline").replaceChildren(...slots.map((held, i) => column(held, tallest, label(i))));
  byId("axis").replaceChildren(
    element("span", "", label(0)), element("span", "", label(slots.length - 1)));
  const untimed = findings.length - timed.length;
  byId("timeline-note").textContent = `per ${unit}, UTC \u00B7 peak ${number(tallest)}` +
    (untimed ? ` \u00B7 ${number(untimed)} with no time` : "");
}

function showBreakdown(findings, facet) {
  const counts = tally(findings, facet);
  const bars = counts.slice(0, BARS_SHOWN).map(([name, count]) => {
    const bar = element("button", "bar", element("span", "", name), element("b", "", number(count)));
    bar.style.setProperty("--share", `${(100 * count) / counts[0][1]}%`);
    bar.addEventListener("click", () => {
      byId(facet).value = byId(facet).value === name ? "" : name;
      showFindings();
    });
    return bar;
  });
  const rest = counts.length - bars.length;
  if (rest) bars.push(element("small", "", `and ${number(rest)} more`));
  byId(`by-${facet}`).replaceChildren(...bars);
}

function row(finding) {
  const { before = "", after = "", cut = [], via = [] } = finding;
  const excerpt = element("div", "excerpt", cut[0] ? "\u2026" : "", before,
    element("mark", "", finding.excerpt ?? ""), after, cut[1] ? "\u2026" : "");
  const note = (text) => element("small", "", text);
  return element("tr", "",
    element("td", "", toned(element("span", "badge", finding.severity), finding.severity)),
    element("td", "", finding.category, note(finding.rule)),
    element("td", "", excerpt, note(via.length ? `seen through: ${via.join(", ")}` : "")),
    element("td", "", finding.tool,
      note(finding.agent === UNNAMED ? finding.side : `${finding.side} \u00B7 ${finding.agent}`)),
    element("td", "", finding.place, note(finding.field ?? ""),
      note(Number.isNaN(finding.moment) ? "" : `${formatMoment(finding.moment, true)} UTC`)));
}

function currentFilter() {
  const wanted = FACETS.map((facet) => [facet, byId(facet).value]).filter(([, value]) => value);
  const words = byId("search").value.trim().toLowerCase();
  const searched = ["before", "excerpt", "after", "rule", "category", "place", "field", "tool", "agent"];
  return (finding) => wanted.every(([facet, value]) => finding[facet] === value) &&
    (!words || searched.map((key) => finding[key]).join(" ").replace(/\s+/g, " ").toLowerCase().includes(words));
}

function showMoreRows() {
  const rows = byId("rows");
  const from = rows.childElementCount;
  rows.append(...matching.slice(from, from + PAGE_SIZE).map(row));
  byId("more").hidden = rows.childElementCount === matching.length;
  byId("shown").textContent = `Showing ${number(rows.childElementCount)} of ` +
    `${counted(matching.length, "finding")}, most severe first`;
}

function showFindings() {
  matching = all.filter(currentFilter());
  showTimeline(matching);
  for (const facet of ["category", "tool", "agent"]) showBreakdown(matching, facet);
  byId("rows").replaceChildren();
  showMoreRows();
}

function setUpFilters() {
  for (const facet of FACETS) {
    for (const name of new Set(all.map((finding) => finding[facet]))) {
      byId(facet).append(Object.assign(element("option", "", name), { value: name }));
    }
    byId(facet).addEventListener("change", showFindings);
  }
  byId("search").addEventListener("input", showFindings);
  byId("more").addEventListener("click", showMoreRows);
  byId("reset").addEventListener("click", () => {
    for (const id of ["search", ...FACETS]) byId(id).value = "";
    showFindings();
  });
}

const summary = JSON.parse(byId("summary").textContent);
const rank = (finding) => SEVERITIES.indexOf(finding.severity);
const all = readFindings().sort((a, b) => rank(a) - rank(b));
let matching = all;

showSummary(summary, all.length);
showProblems(summary);
byId("results").hidden = !all.length;
byId("legend").append(...[...new Set(all.map((finding) => finding.severity))]
  .map((name) => toned(element("span", "", name), name)));
setUpFilters();
showFindings();
