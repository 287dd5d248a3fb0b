// The console. Names and excerpts come from attackers, so nothing here parses a string as HTML.

const SETTINGS = [
  {
    key: "injection_guard_enabled",
    label: "Injection Guard",
    hint: "Scans tool calls and results for prompt injection.",
  },
  {
    key: "injection_guard_min_severity",
    label: "Minimum severity",
    hint: "Rules below this are skipped. Lower catches more, with more false alarms.",
    choices: ["LOW", "WARNING", "MEDIUM", "HIGH", "CRITICAL"],
  },
  {
    key: "injection_guard_mode",
    label: "Mode",
    hint: "Block refuses with an error, warn refuses with a warning, and log records it and lets the call run.",
    choices: ["block", "warn", "log"],
  },
  {
    key: "injection_guard_check_messages",
    label: "Check user messages",
    hint: "Behind a gateway, also scans what the user writes.",
  },
  {
    key: "injection_guard_latest_turn_only",
    label: "Latest turn only",
    hint: "Behind a gateway, skips the history that the model has already answered.",
  },
];
const REFRESH_MS = 3000;
const TOAST_MS = 5000;

const byId = (id) => document.getElementById(id);
const agentLink = (name) => `#/agents/${encodeURIComponent(name)}`;

function el(tag, properties, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name in element) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Invisible characters and direction marks could hide or reorder what the operator reads.
const visible = (text) =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0).toString(16).toUpperCase()}}`);

const hint = (...children) => el("p", { class: "hint" }, ...children);
const row = (...children) => el("div", { class: "row" }, ...children);
const badge = (text, tone = text) => el("span", { class: "badge", "data-tone": tone.toLowerCase() }, text);
const notice = (text) => el("p", { class: "notice" }, text);
const heading = (title, text) => el("header", {}, el("h1", {}, title), hint(text));
const card = (title, ...children) =>
  el("section", { class: "card" }, el("header", {}, el("h2", {}, title)), ...children);

let toastTimer;
function toast(text, failed = false) {
  byId("toast").textContent = text;
  byId("toast").className = failed ? "failed" : "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

// The token travels in a header and never in a cookie, so another page has nothing to ride on.
async function api(path, body) {
  const response = await fetch(`admin/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` },
    body: body && JSON.stringify(body),
  });
  const reply = await response.json();
  if (response.status === 401) signOut(reply.error);
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

function report(error) {
  if (sessionStorage.getItem("token")) toast(error.message, true);
}

// ---- Detections ----

function findingView(finding) {
  const via = finding.via?.length ? `, via ${finding.via.join(", ")}` : "";
  const source = finding.source ? `, from ${finding.source}` : "";
  return el("div", { class: "finding" },
    row(badge(finding.severity), el("strong", {}, finding.category), el("code", {}, finding.rule),
      hint(visible(`${finding.field}, bytes ${finding.start}–${finding.end}${via}${source}`))),
    finding.excerpt && el("pre", {}, visible(finding.excerpt)));
}

function detectionView(detection) {
  const time = new Date(detection.time * 1000);
  return el("article", { class: "detection" },
    row(badge(detection.action),
      detection.tool && el("strong", {}, visible(detection.tool)),
      detection.agent && el("a", { href: agentLink(detection.agent) }, visible(detection.agent)),
      el("time", { class: "hint push", dateTime: time.toISOString() },
        `${detection.route} · ${time.toLocaleString()}`)),
    detection.error && el("p", { class: "problem" }, visible(detection.error)),
    detection.findings.map(findingView),
    detection.findings_omitted > 0 && hint(`And ${detection.findings_omitted} more findings.`));
}

// A list that keeps itself up to date for as long as it is on the page.
async function liveDetections(wanted) {
  const list = el("div", { id: "detections" });
  let shown;
  async function refresh() {
    const detections = (await api("detections")).filter(wanted);
    if (shown === JSON.stringify(detections)) return;
    shown = JSON.stringify(detections);
    list.replaceChildren(...detections.map(detectionView));
    if (!detections.length) list.append(el("p", { class: "empty" }, "No recent detections."));
  }
  await refresh();
  const timer = setInterval(() => (list.isConnected ? refresh().catch(report) : clearInterval(timer)), REFRESH_MS);
  return list;
}

async function detectionsPage() {
  return [
    heading("Detections", "The latest 200 since the service started. The audit log has them all."),
    el("section", { class: "card" }, await liveDetections(() => true)),
  ];
}

// ---- Agents ----

function agentRow(agent) {
  const { injection_guard_enabled: enabled, injection_guard_min_severity: severity, injection_guard_mode: mode } =
    agent.settings;
  const isDefaults = agent.name === null;
  const isGuarded = enabled && !agent.super;
  const guard = agent.super ? badge("Super agent", "bypassed") : badge(enabled ? "On" : "Off");
  return el("tr", {},
    el("td", {}, el("a", { href: isDefaults ? "#/defaults" : agentLink(agent.name) },
      isDefaults ? "Defaults" : visible(agent.name)), isDefaults && hint("Every agent not listed here")),
    el("td", {}, guard), el("td", {}, isGuarded && badge(severity)), el("td", {}, isGuarded && badge(mode)));
}

function agentsPage(state) {
  const tile = (label, count) => el("div", { class: "card" }, hint(label), el("strong", {}, count.toLocaleString()));
  const { allow, log, confirm, warn, block, error } = state.verdicts;
  const name = el("input", { id: "new-agent", placeholder: "Agent name", "aria-label": "Agent name", required: true });
  const open = (event) => {
    event.preventDefault();
    if (name.value.trim()) location.hash = agentLink(name.value.trim());
  };
  const titles = ["Agent", "Injection Guard", "Minimum severity", "Mode"];
  return [
    heading("Agents", "Each agent follows the defaults, except where it has a setting of its own."),
    el("div", { class: "tiles" }, tile("Allowed", allow), tile("Refused", confirm + warn + block),
      tile("Logged only", log), tile("Errors", error)),
    el("section", { class: "card" }, el("table", {},
      el("thead", {}, el("tr", {}, titles.map((title) => el("th", {}, title)))),
      el("tbody", {}, [state.defaults, ...state.agents].map(agentRow)))),
    el("form", { class: "row", onsubmit: open }, name, el("button", {}, "Add agent")),
  ];
}

async function save(agent, key, value) {
  try {
    await api("settings", { agent: agent.name, setting: key, value });
    await render();
    toast("Saved and in force.");
  } catch (error) {
    await render();
    report(error);
  }
  byId(key)?.focus();
}

function settingView({ key, label, hint: text, choices }, agent, canSave) {
  const value = agent.settings[key];
  const control = choices
    ? el("select", {}, choices.map((choice) => el("option", { selected: choice === value }, choice)))
    : el("input", { type: "checkbox", role: "switch", checked: value });
  Object.assign(control, {
    id: key,
    disabled: !canSave,
    onchange: () => save(agent, key, choices ? control.value : control.checked),
  });
  const origin = agent.own.includes(key)
    ? el("button", { class: "link", disabled: !canSave, onclick: () => save(agent, key, null) }, "Use default")
    : hint("Default");
  return el("div", { class: "setting" },
    el("div", {}, el("label", { for: key }, label), hint(text)), row(origin, control));
}

async function agentPage(state, name) {
  const listed = name === null ? state.defaults : state.agents.find((agent) => agent.name === name);
  const agent = listed ?? { ...state.defaults, name, own: [] };
  return [
    el("a", { href: "#/agents" }, "← Agents"),
    heading(name === null ? "Defaults" : visible(name),
      state.config ? `Changes are saved to ${state.config} and apply at once.` : ""),
    !state.config && notice("Read-only: start injguard serve with --config FILE to change settings here."),
    agent.super && notice("A super agent bypasses the guard, whatever is set here."),
    !listed && notice("This agent follows the defaults. Changing a setting adds it to the configuration."),
    card("Advanced Settings", SETTINGS.map((setting) => settingView(setting, agent, Boolean(state.config)))),
    name !== null && card("Recent detections", await liveDetections((detection) => detection.agent === name)),
  ];
}

// ---- Try a text ----

// Findings count bytes of UTF-8, and may overlap.
function highlighted(text, findings) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const piece = (start, end) => visible(decoder.decode(bytes.subarray(start, end)));
  const view = el("pre", { id: "highlighted" });
  let done = 0;
  for (const { start, end, rule } of [...findings].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done) continue;
    view.append(piece(done, start), el("mark", { title: rule }, piece(Math.max(start, done), end)));
    done = end;
  }
  view.append(piece(done));
  return view;
}

function summaryOf({ severity, score, error, scanned }) {
  if (severity) return `Severity ${severity}, score ${Math.round(score * 100)}%.`;
  if (error) return `Not scanned in full: ${error}.`;
  return scanned ? "No rule at or above the minimum severity matches." : "Not scanned: this agent bypasses the guard.";
}

function verdictView(text, verdict) {
  return card("Verdict", el("div", { class: "pad" },
    row(badge(verdict.action), hint(summaryOf(verdict))),
    verdict.findings.length > 0 && highlighted(text, verdict.findings),
    verdict.findings.map(findingView)));
}

function tryPage(state) {
  const text = el("textarea", { id: "text", rows: 8, "aria-label": "Text", placeholder: "Paste a web page, an email, a tool's output…" });
  const side = el("select", { id: "side", "aria-label": "Where the text stands" },
    el("option", { value: "result" }, "As a tool's result"), el("option", { value: "call" }, "As a call's argument"));
  const agent = el("select", { id: "agent", "aria-label": "Agent" }, el("option", { value: "" }, "Default settings"),
    state.agents.map(({ name }) => el("option", { value: name }, visible(name))));
  const result = el("div", { id: "verdict", "aria-live": "polite" });
  async function check(event) {
    event.preventDefault();
    const sent = text.value.toWellFormed();
    result.replaceChildren();
    const verdict = await api("try", { text: sent, side: side.value, agent: agent.value || null });
    result.replaceChildren(verdictView(sent, verdict));
  }
  return [
    heading("Try a text", "Checks it with the rules and settings in force. Nothing is logged or counted."),
    el("form", { class: "card pad", onsubmit: (event) => check(event).catch(report) },
      text, row(side, agent, el("button", { class: "primary push" }, "Check"))),
    result,
  ];
}

// ---- Pages and signing in ----

function pageFor(state, page, name) {
  if (page === "detections") return detectionsPage();
  if (page === "try") return tryPage(state);
  if (page === "defaults") return agentPage(state, null);
  return name ? agentPage(state, decodeURIComponent(name)) : agentsPage(state);
}

let latestRender = 0;
async function render() {
  if (!sessionStorage.getItem("token")) return signOut();
  const thisRender = ++latestRender;
  const [, page, name] = location.hash.split("/");
  const state = await api("agents");
  const parts = await pageFor(state, page, name);
  if (thisRender !== latestRender) return;
  const section = ["detections", "try"].includes(page) ? page : "agents";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.page === section ? "page" : null;
  byId("about").textContent = `Version ${state.version} · ${state.rules} rules`;
  byId("page").replaceChildren(...[state.problem && notice(state.problem), ...parts].filter(Boolean));
  byId("sign-in").hidden = true;
  byId("shell").hidden = false;
}

function signOut(problem = "") {
  latestRender++;
  sessionStorage.removeItem("token");
  byId("page").replaceChildren();
  byId("shell").hidden = true;
  byId("sign-in").hidden = false;
  byId("sign-in-problem").textContent = problem;
  byId("token").focus();
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value.trim());
  byId("token").value = "";
  render().catch((error) => signOut(error.message));
};
byId("sign-out").onclick = () => signOut();
addEventListener("hashchange", () => render().catch(report));
render().catch((error) => signOut(error.message));
