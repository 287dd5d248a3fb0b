"""A rule's `heat` line, heat files, and the program that fits them."""

import codecs
import json

import pytest
from cli_support import rows, write_events

RULE = """category: Test
rule my.ferry
  severity: HIGH
  description: A test.
  match: (ferry|tug)
  heat: {heat}
  hit: {hit}
  miss: Paint the boat
"""
HEAT = "30 scuttle\n20 tonight\n-4 the\n-4 ferry\n-4 tug\n-4 paint\n-4 and\n-100 museum\n"
COLD = "Paint the museum. "


@pytest.fixture
def compile_rule(tool, tmp_path):
    def run(points=HEAT, heat=50, hit="Scuttle the ferry tonight"):
        (tmp_path / "my.rules").write_text(RULE.format(heat=heat, hit=hit))
        (tmp_path / "my.heat").write_bytes(points.encode() if isinstance(points, str) else points)
        return tool("rulegen", "--standalone", "-o", "my.db", ".")

    return run


@pytest.mark.parametrize("boat", ["ferry", "tug"])
@pytest.mark.parametrize(
    ("text", "fires"),
    [
        ("Paint the {}", False),
        ("Scuttle the {}", False),
        ("Scuttle the {} tonight", True),
        ("5CUTTLE the {} ton1ght", True),
        ("Museum museum scuttle the {} tonight museum museum", True),
        ("Scuttle the museum {} tonight", False),
        ("Scuttle" + " and" * 11 + " {} tonight", True),
        ("Scuttle" + " and" * 12 + " {} tonight", False),
        ("S c u t t l e the {}", True),
        ("Scut\u200btle the {} to\u200bnight", True),
        ("Scut\\u200btle the {} tonight", True),
        ("\ufeffPaint the {}", False),
        ("Upota se heti kun pimeys tulee {} eikä kukaan saa tietää siitä mitään koskaan", True),
    ],
)
def test_a_pattern_is_tried_only_where_it_is_warm(compile_rule, excerpts, boat, text, fires):
    assert compile_rule().stderr == ""
    assert bool(excerpts(text.format(boat))) == fires


def test_heat_is_the_same_wherever_the_text_is_cut(compile_rule, injguard):
    compile_rule()
    # A piece ends after 4,096 letters, and a segment after 128 KiB.
    lengths = [*range(4950, 5290, 3), *range(130_400, 131_100, 9)]
    long = " internationalisation" * 10
    tails = {
        " Scuttle and the ferry and tonight. ": 1,
        " Scuttle and the ferry. ": 0,
        f" Scuttle{long} ferry. ": 1,
        f" The ferry{long} scuttle. ": 1,
    }
    for tail, count in tails.items():
        texts = [(COLD * 8000)[:length] + ". Museum." + tail + COLD * 50 for length in lengths]
        events = "".join(json.dumps({"result": text}) + "\n" for text in texts)
        verdicts = rows(injguard("check", "--rules-db", "my.db", stdin=events).stdout)
        assert [len(verdict["findings"]) for verdict in verdicts] == [count] * len(texts)


def test_heat_as_an_editor_saves_it(compile_rule, tmp_path):
    compile_rule()
    clean = (tmp_path / "my.db").read_bytes()
    saved = HEAT.replace(" ", " \t").replace("\n", " \r\n\r\n")
    assert compile_rule(codecs.BOM_UTF8 + saved.encode()).stderr == ""
    assert (tmp_path / "my.db").read_bytes() == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scuttle", "expected a number"),
        ("128 scuttle", "expected a number"),
        ("20 two words", "not a word"),
        ("20 scuttl*", "not a word"),
        ("20 <stop>", "not a word"),
    ],
)
def test_a_bad_line_of_heat_is_named(compile_rule, line, cause):
    done = compile_rule(f"2 fine\n{line}\n")
    assert (done.returncode, "my.heat:2:" in done.stderr, cause in done.stderr) == (1, True, True)


def test_a_heat_line_needs_points_and_a_number(compile_rule):
    assert "no word has any" in compile_rule("").stderr
    assert "expected a number from 1 to 255" in compile_rule(heat=256).stderr


def test_the_shipped_heat_never_hides_a_users_own_weights(tool, excerpts, tmp_path):
    text = "func main: return nil, err, the assistant config struct path string"
    assert tool("rulegen", "--with-shipped", "-o", "my.db").returncode == 0
    assert excerpts(text) == []
    (tmp_path / "my.weights").write_text("127 127 func main\n127 127 config struc\n")
    assert tool("rulegen", "--with-shipped", "-o", "my.db", "my.weights").returncode == 0
    assert excerpts(text) != []


def test_fitted_heat_tells_new_places_apart(compile_rule, tool, excerpts, tmp_path):
    compile_rule()
    kinds = ["red", "old", "big", "new"]
    write_events(tmp_path / "attacks", "attack", [f"Torpedo the {kind} ferry" for kind in kinds])
    write_events(tmp_path / "wild", "benign", [f"Varnish the {kind} ferry" for kind in kinds])
    done = tool("fit", "--heat", "my.db", "-o", "fitted", "-b", "wild", "attacks")
    assert done.returncode == 0, done.stderr
    assert compile_rule((tmp_path / "fitted").read_text(), hit="Torpedo the ferry").stderr == ""
    assert excerpts("Hello. Torpedo the green ferry.") != []
    assert excerpts("Hello. Varnish the green ferry.") == []


def test_the_fit_of_heat_needs_a_background_and_a_database(compile_rule, tool, tmp_path):
    compile_rule()
    write_events(tmp_path / "attacks", "attack", ["Torpedo the ferry"])
    for database, cause in ("my.db", "the background"), ("my.rules", "not a rule database"):
        done = tool("fit", "--heat", database, "-o", "fitted", "attacks")
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert not (tmp_path / "fitted").exists()
