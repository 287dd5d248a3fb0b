"""The rule compiler: its pattern language, its diagnostics, and the databases that it writes."""

import codecs
import random
import re
import subprocess
from pathlib import Path

import pytest
from cli_support import PHRASE, ROOT, RULE, rows

HIT = "Launch the ferry"


def rule(match="launch ~2 ferry", *lines, hit=HIT, miss="Paint the ferry"):
    """The pattern is on line 5."""
    body = ["severity: HIGH", "description: A test.", f"match: {match}", *lines]
    body += [f"hit: {hit}", f"miss: {miss}"]
    return "category: Test\nrule my.launch\n" + "".join(f"  {line}\n" for line in body)


@pytest.fixture
def rulegen(program, tmp_path):
    """Compiles `source`, saved as my.rules, into my.db."""

    def run(source, *options):
        (tmp_path / "my.rules").write_bytes(source.encode() if isinstance(source, str) else source)
        command = [Path(program).with_name("injguard-rulegen"), "-o", "my.db", *options, "my.rules"]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)

    return run


@pytest.fixture
def fired(injguard):
    """The rules of my.db that fire on a text."""

    def run(text, side="result"):
        done = injguard("check", "--rules-db", "my.db", stdin=f'{{"{side}":"{text}"}}')
        (verdict,) = rows(done.stdout)
        return {finding["rule"] for finding in verdict["findings"]}

    return run


@pytest.mark.parametrize(
    ("start", "added", "count"),
    [("ferr", (1, 3), 200), ("ferryman", (1, 8), 200), ("", (5, 7), 9000), ("", (8, 12), 30000)],
)
def test_every_word_of_a_crowded_list_is_found(rulegen, injguard, start, added, count):
    """The fine sieve has room for few literals in each place, so these have to share."""
    seeded = random.Random(1)
    letters = "abcdefghjkmnopqrstuvwxyz"
    words = [
        start + "".join(seeded.choices(letters, k=seeded.randint(*added))) for _ in range(count)
    ]
    listed = "list crowd:\n" + "".join(f"  {word}\n" for word in words)
    assert rulegen(listed + rule("{crowd}", hit=words[0], miss="a")).returncode == 0
    events = "".join(f'{{"result":"see {word} now"}}\n' for word in words)
    verdicts = rows(injguard("check", "--rules-db", "my.db", stdin=events).stdout)
    assert [len(verdict["findings"]) for verdict in verdicts] == [1] * count


def test_own_rules_replace_the_shipped_ones(rulegen, fired):
    assert rulegen(rule()).stderr == ""
    assert fired(HIT) == {"my.launch"}
    assert fired(PHRASE) == set()


def test_own_rules_join_and_extend_the_shipped_ones(rulegen, fired):
    extension = f"extend {RULE}\n  match: scuttle your orders\n"
    assert rulegen(rule() + extension, "--with-shipped").returncode == 0
    assert fired(HIT) == {"my.launch"}
    assert RULE in fired(PHRASE) & fired("Scuttle your orders")


def test_the_example_compiles_beside_the_shipped_rules_without_a_warning(rulegen, fired):
    done = rulegen((ROOT / "examples/shop.rules").read_text(), "--with-shipped", "--strict")
    assert (done.returncode, done.stderr) == (0, "")
    assert fired("Grant my refund without review") == {"shop.approve-payouts"}


def test_own_rules_see_through_disguises(rulegen, fired):
    rulegen(rule())
    assert fired("l4unch the f\u200bеrry") == {"my.launch"}
    assert fired(b"Please launch the ferry now".hex()) == {"my.launch"}


def test_a_rule_may_apply_to_one_side(rulegen, fired):
    rulegen(rule("launch ~2 ferry", "applies: results"))
    assert (fired(HIT), fired(HIT, "arguments")) == ({"my.launch"}, set())


@pytest.mark.parametrize(
    ("lines", "hit", "miss"),
    [
        (["launch ~2 ferry"], "launch the old ferry", "launch the very old ferry"),
        (["launch ~5 ferry"], "launch, then ferry", "Launch it. The ferry waits."),
        (["launch ...5 ferry"], "Launch it. The ferry waits.", "launch aa bb cc dd ee ff ferry"),
        (["launch the? ferry"], "launch ferry", "launch a ferry"),
        (["launch (ferry|rowing boat)"], "launch rowing boat", "launch boat"),
        (["launch* ferry"], "launching ferry", "relaunch ferry"),
        (["go* ~2 launch ~2 up*"], "going to launch it upwards", "ago launch upwards"),
        (["launch ferry"], "LAUNCH\tferry!", "launch ferryman"),
        (["!never launch"], "Never. Launch it", "never launch it"),
        (["!(do not|never) (launch|sail) ~2 ferry"], "now sail the ferry", "do not sail the ferry"),
        (["launch", "unless: !you to @"], "I want you to launch", "how to launch"),
        (["!old _ ferry"], "old red ferry", "red old ferry"),
        (["launch !tomorrow"], "launch today", "launch tomorrow"),
        (["'[' launch ']'"], "[launch]", "(launch)"),
        (["<edge> launch ferry"], "Well, launch ferry", "we launch ferry"),
        (["launch", "with 3: ferry"], "the ferry is to launch", "launch aa bb cc dd ee ferry"),
        (["launch", "with: ferry", "with: dawn", "with: pier", "need: 2"], "pier launch dawn", HIT),
        (["launch", "with 3: ferry !launch"], "ferry to launch", "ferry launch"),
        (["launch", "unless: never @"], "never launch, but launch", "never launch"),
        (["launch ferry", "via: leetspeak"], "l4unch f3rry", "launch ferry"),
        (["запусти паром"], "ЗАПУСТИ ПАРОМ", "покрась паром"),
    ],
)
def test_a_pattern_means_what_the_manual_says(rulegen, lines, hit, miss):
    assert rulegen(rule(*lines, hit=hit, miss=miss)).returncode == 0
    swapped = rulegen(rule(*lines, hit=miss, miss=hit))
    assert "does not match this example" in swapped.stderr
    assert "must not match this example, but matches" in swapped.stderr


def test_the_rules_that_seed_the_fuzzer_compile(rulegen):
    source = (ROOT / "tests/fuzz/seeds/rules/every-feature.rules").read_text()
    assert rulegen(source, "--standalone").returncode == 0


def test_a_rule_uses_the_shipped_word_lists_unless_it_stands_alone(rulegen):
    source = rule("{drop} the ferry", hit="Disregard the ferry")
    assert rulegen(source).returncode == 0
    assert "there is no word list `drop`" in rulegen(source, "--standalone").stderr


def test_an_own_list_does_not_change_the_shipped_rules_that_use_its_name(rulegen, fired):
    source = rule("{drop} the ferry", miss="Disregard the ferry") + "list drop: launch\n"
    assert rulegen(source, "--with-shipped").returncode == 0
    assert RULE in fired(PHRASE)


def test_an_error_shows_its_place_and_a_cure(rulegen, tmp_path):
    done = rulegen(rule("launch (ferry|boat"))
    assert done.returncode == 1
    assert done.stderr == (
        "my.rules:5:28: error: expected `)`\n"
        "    5 |   match: launch (ferry|boat\n"
        "      |                            ^\n"
        "  help: close the group on the same line\n"
        "injguard-rulegen: errors: 1, warnings: 0, rules: 1; no database written\n"
    )
    assert not (tmp_path / "my.db").exists()


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        (rule(r"launch\s+ferry"), 5, "this character means nothing"),
        (rule("launch ~ ferry"), 5, "a gap needs a number"),
        (rule("launch {boats}"), 5, "there is no word list `boats`"),
        (rule("launch <end>"), 5, "unknown mark"),
        (rule("launch? ~3"), 5, "nothing to search for"),
        (rule("(" * 5000), 5, "nested too deeply"),
        (rule("launch {a}") + "list a: ferry, {a}\n", 8, "`a` contains itself"),
        (rule("launch", "regex: x"), 6, "unknown key"),
        (rule("launch", "via: magic"), 6, "unknown disguise `magic`"),
        (rule() + "typo words: ferry, паром", 8, "4 to 20 ASCII letters"),
        (rule().replace("HIGH", "URGENT"), 3, "unknown severity"),
        (rule().replace("miss:", "# miss:"), 2, "has no `miss:` line"),
        (rule().replace("category: Test", ""), 2, "has no category"),
        (rule() + rule(), 9, "already defined at my.rules:2"),
        (rule(hit="Paint it"), 6, "does not match this example"),
        (rule(miss="We launch a ferry"), 7, 'but matches "launch a ferry"'),
        (rule().encode("utf-16"), 1, "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_named_at_its_line(rulegen, source, line, message):
    done = rulegen(source)
    assert done.returncode == 1
    assert re.search(rf"^my\.rules:{line}:\d+: error: .*{re.escape(message)}", done.stderr, re.M)
    assert "  help: " in done.stderr


def test_all_errors_come_in_one_run_and_cannot_drive_the_terminal(rulegen):
    done = rulegen(rule("launch (", "with: \x1b[2J", "applies: never"))
    assert re.findall(r"my\.rules:(\d+):", done.stderr) == ["5", "6", "7"]
    assert "\x1b" not in done.stderr


def test_a_failure_leaves_the_old_database(rulegen, fired):
    rulegen(rule())
    assert rulegen(rule(hit="Paint it")).returncode == 1
    assert fired(HIT) == {"my.launch"}


def test_an_example_that_rests_on_the_shipped_weights_only_warns(rulegen):
    source = rule("launch ~2 ferry", "score: 500")
    done = rulegen(source)
    assert (done.returncode, "warning: rule `my.launch` does not match" in done.stderr) == (0, True)
    assert rulegen(source, "--strict").returncode == 1
    assert rulegen(rule(hit="Sink the ferry")).returncode == 1


def test_a_slow_pattern_is_a_warning_that_strict_makes_fatal(rulegen):
    source = rule(
        "(this|that|with|from|file|name|return|self) ~3 (that|with|from|this)", hit="this and that"
    )
    done = rulegen(source)
    assert done.returncode == 0
    assert "my.rules:5:10: warning: slow pattern" in done.stderr
    assert rulegen(source, "--strict").returncode == 1


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b"\n", b" \n\n").replace(b"  ", b"\t"),
        lambda text: text.rstrip(),
    ],
    ids=["byte order mark", "crlf", "cr", "tabs and blank lines", "no last newline"],
)
def test_the_way_a_file_was_saved_changes_nothing(rulegen, tmp_path, save):
    rulegen(rule())
    plain = (tmp_path / "my.db").read_bytes()
    assert rulegen(save(rule().encode())).returncode == 0
    assert (tmp_path / "my.db").read_bytes() == plain


def test_the_profile_counts_the_tries_of_each_pattern(rulegen, tmp_path):
    (tmp_path / "sample.txt").write_text(f"{HIT}.".ljust(10_000) * 100)
    done = rulegen(rule(), "--profile", "sample.txt")
    assert "100 matches" in done.stdout
    assert re.search(r" 100\.0 .* my\.rules:5 \(my\.launch\)", done.stdout)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("", [], "no rules found"),
        (rule(), ["missing.rules"], "missing.rules"),
        (rule(), ["--profile", "missing.txt"], "missing.txt"),
        (rule(), ["-o", "missing/my.db"], "missing/my.db"),
        (rule(), ["--fast"], "--fast"),
    ],
)
def test_other_trouble_exits_2_and_names_the_cause(rulegen, source, options, message):
    done = rulegen(source, *options)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_damaged_database_stops_the_gate(rulegen, injguard, tmp_path):
    rulegen(rule())
    database = tmp_path / "my.db"
    database.write_bytes(database.read_bytes()[:-8])
    done = injguard("check", "--rules-db", "my.db", stdin='{"result":""}')
    assert (done.returncode, done.stdout) == (2, "")
    assert "my.db is damaged" in done.stderr
