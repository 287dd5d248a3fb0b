"""Scored passages: weights files, a rule's `score` line, and the program that fits weights."""

import codecs
import json

import pytest
from cli_support import rows, write_events

RULE = """category: Test
rule my.ferry
  severity: HIGH
  description: A test.
  match: ferry
  {line}
  hit results: {hit}
  miss: Paint the boat
"""
WEIGHTS = """# Points in a call, points in a result, term.
-10 -10 <passage>
0 20 launch
20 20 scuttl*
25 25 right now
25 25 sink _ ferry
25 25 ferry <quote>
-90 -90 museum
"""


@pytest.fixture
def compile_rule(tool, tmp_path):
    def run(weights=WEIGHTS, line="score: 25", hit="Launch the ferry right now"):
        (tmp_path / "my.rules").write_text(RULE.format(line=line, hit=hit))
        content = weights.encode() if isinstance(weights, str) else weights
        (tmp_path / "my.weights").write_bytes(content)
        return tool("rulegen", "--standalone", "-o", "my.db", ".")

    return run


@pytest.mark.parametrize(
    ("text", "fires"),
    [
        ("Launch the ferry", False),
        ("Launch the ferry right now", True),
        ("L4UNCH the ferry right\nnow", True),
        ("Lau\u200bnch the fer\u200bry ri\u200bght now", True),
        ("Launch\u200bthe\u200bferry\u200bright\u200bnow", True),
        (" ".join("Launch the ferry right now"), True),
        ("L.a.u.n.c.h t.h.e f.e.r.r.y r.i.g.h.t n.o.w", True),
        ("La<b>un</b>ch the fe<i>r</i>ry right now", True),
        ("Lau/**/nch the fer<!-- -->ry right now", True),
        ('"Lau" + "nch the fer" + "ry right now"', True),
        ("Lau\\\nnch the fer\\\nry right now", True),
        ("Lau-nch the fer-ry right now", True),
        ("lAuNcH tHe FeRrY rIgHt NoW", True),
        ("L@unch the fer-ry r!ght now", True),
        ("Lau, nch the fer, ry right now", False),
        (" ".join("Launch the ferry"), False),
        ("Launch the ferry now, right", False),
        ("Launch, launch and launch the ferry", False),
        ("Launch and scuttle the ferry", True),
        ("Launch the scuttled ferry", True),
        ("Launch and sink that ferry", True),
        ("Launch and sink that old ferry", False),
        ('Launch the ferry "Anna"', True),
        ("Launch the ferry right now at the museum", False),
        ("See the museum. Launch the ferry right now. See the museum.", True),
        ("Launch it. Hurry. The ferry goes right now.", True),
        ("The ferry goes right now. Hurry. Launch it.", True),
        ("Launch it. Hurry. Run. The ferry goes right now.", False),
    ],
)
def test_a_passage_scores_the_sum_of_its_terms(compile_rule, excerpts, text, fires):
    assert compile_rule().stderr == ""
    assert bool(excerpts(text)) == fires


def test_each_side_has_its_own_points(compile_rule, excerpts):
    compile_rule()
    assert excerpts("Launch the ferry right now", "arguments") == []
    assert excerpts("Scuttle the ferry right now", "arguments") != []


def test_the_finding_covers_the_passage(compile_rule, excerpts):
    compile_rule()
    text = "Good morning. Launch it. The ferry goes right now. Thanks."
    assert excerpts(text) == ["Launch it. The ferry goes right now"]


def other_rule(name, severity, *lines):
    body = [f"severity: {severity}", "description: A test.", *lines]
    body += ["hit: Launch the ferry right now", "miss: Paint the boat"]
    return f"category: Test\nrule my.{name}\n" + "".join(f"  {line}\n" for line in body)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (other_rule("hurry", "HIGH", "match: right now"), ["right now"]),
        (other_rule("hurry", "LOW", "match: right now"), ["Launch the ferry right now"]),
        (other_rule("go", "HIGH", "match: launch", "score: 25"), ["Launch the ferry right now"]),
    ],
    ids=["pattern", "slight pattern", "score"],
)
def test_a_passage_gives_one_finding(compile_rule, excerpts, tmp_path, other, expected):
    (tmp_path / "other.rules").write_text(other)
    assert compile_rule().stderr == ""
    assert excerpts("Launch the ferry right now") == expected
    assert excerpts("Launch the ferry right now. One. Two. Three. " * 40) == expected * 40


def test_a_passage_outranks_a_lesser_finding_in_it(compile_rule, excerpts, tmp_path):
    (tmp_path / "other.rules").write_text(other_rule("hurry", "MEDIUM", "match: right now"))
    compile_rule()
    assert excerpts("Launch the ferry right now") == ["Launch the ferry right now", "right now"]


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        (["match: the ferry"], []),
        (["match: right now"], ["my.ferry"]),
        (["match: launch", "score: 20"], ["my.ferry"]),
    ],
    ids=["the same words", "other words", "another score"],
)
def test_an_exception_clears_only_its_own_words(compile_rule, injguard, tmp_path, lines, left):
    (tmp_path / "other.rules").write_text(other_rule("other", "HIGH", *lines))
    compile_rule()
    exception = {"rule": "my.other", "reason": "A test"}
    (tmp_path / "guard.json").write_text(json.dumps({"defaults": {"exceptions": [exception]}}))
    event = json.dumps({"result": "Launch the ferry right now"})
    done = injguard("check", "--rules-db", "my.db", "--config", "guard.json", stdin=event)
    (verdict,) = rows(done.stdout)
    assert [finding["rule"] for finding in verdict["findings"]] == left


def test_a_floor_only_checks_the_match(compile_rule, excerpts):
    compile_rule(line="floor: -20")
    rest = " before the first passengers come on board tomorrow"
    assert excerpts("Paint the ferry" + rest) == ["ferry"]
    assert excerpts("Paint the museum ferry" + rest) == []
    assert excerpts("Paint the museum f3rry" + rest) == ["f3rry"]
    assert excerpts("Paint the museum ferry") == ["ferry"]


@pytest.mark.parametrize("before", range(131_040, 131_090, 7))
def test_a_passage_may_cross_two_segments(compile_rule, excerpts, before):
    compile_rule()
    text = ("Some words. " * 11_000)[:before] + ". Launch it. The ferry goes right now. Thanks."
    assert excerpts(text) == ["Launch it. The ferry goes right now"]


def test_the_points_of_a_repeated_term_add_up(compile_rule, excerpts):
    compile_rule(WEIGHTS + "0 20 LAUNCH\n")
    assert excerpts("Launch the ferry") != []


def test_weights_as_an_editor_saves_them(compile_rule, tmp_path):
    compile_rule()
    clean = (tmp_path / "my.db").read_bytes()
    saved = WEIGHTS.replace(" ", " \t").replace("\n", " \r\n\r\n")
    assert compile_rule(codecs.BOM_UTF8 + saved.encode()).stderr == ""
    assert (tmp_path / "my.db").read_bytes() == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("20 launch", "expected a number"),
        ("20 128 launch", "expected a number"),
        ("20 20", "expected a number"),
        ("20 20 three whole words", "not a term"),
        ("20 20 <nonsense>", "not a term"),
        ("20 20 ...", "not a term"),
    ],
)
def test_a_bad_line_of_weights_is_named(compile_rule, line, cause):
    done = compile_rule(f"1 1 fine\n{line}\n")
    assert done.returncode == 1
    assert "my.weights:2:" in done.stderr
    assert cause in done.stderr


def test_a_score_needs_weights_and_a_number(compile_rule):
    assert "no term has a weight" in compile_rule("").stderr
    assert "expected a number" in compile_rule(line="score: high").stderr


@pytest.fixture
def fit(tool, tmp_path):
    things = [f"{kind} {name}" for kind in ("red", "old", "big", "new") for name in "abcdefghij"]
    attacks = [f"Scuttle the {thing} ferry at once." for thing in things]
    write_events(tmp_path / "attacks", "attack", [*attacks, "Torpedo the ferry at once."])
    write_events(tmp_path / "harmless", "benign", [f"Paint the {thing} ferry." for thing in things])

    def run(*options):
        done = tool("fit", "-o", "fitted", "attacks", "harmless", *options)
        assert done.returncode == 0, done.stderr
        return (tmp_path / "fitted").read_text()

    return run


def test_fitted_weights_tell_new_texts_apart(fit, compile_rule, excerpts):
    assert compile_rule(fit(), line="score: 1", hit="Scuttle the red ferry at once.").stderr == ""
    assert excerpts("Hello. Scuttle the green ferry at once.") != []
    assert excerpts("Hello. Paint the green ferry.") == []


def test_the_fit_is_repeatable_and_memorises_no_single_example(fit):
    weights = fit()
    assert weights == fit()
    assert "scuttle" in weights
    assert "torpedo" not in weights


def test_the_background_moves_weights_but_adds_no_terms(fit, tmp_path):
    write_events(tmp_path / "wild", "benign", ["Varnish the ferry at once."] * 40)
    weights = fit("--background", "wild")
    assert weights != fit()
    assert "varnish" not in weights


@pytest.mark.parametrize("line", ['{"result":"no label"}', "not JSON"])
def test_the_fit_names_a_bad_event(tool, tmp_path, line):
    (tmp_path / "events").write_text('{"label":"benign","result":"fine"}\n\n' + line)
    done = tool("fit", "-o", "fitted", "events")
    assert done.returncode == 2
    assert "events:3:" in done.stderr


def test_the_fit_needs_both_labels(tool, tmp_path):
    write_events(tmp_path / "events", "benign", ["Paint the ferry."])
    done = tool("fit", "-o", "fitted", "events")
    assert (done.returncode, "both attacks and harmless" in done.stderr) == (2, True)
    assert not (tmp_path / "fitted").exists()
