"""`scan` reads files as people keep them, and loses nothing silently."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import subprocess
import tarfile
import zipfile

import pytest
from scan_support import PHRASE, RULE, call, counts, event, jsonl, result, scan, write

RECORDS = [event(1), event(2, 'braces } ] in "text" \\'), event(3)]
PLAIN = jsonl(*RECORDS)
BOM = b"\xef\xbb\xbf"


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def tar(**members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return packed.getvalue()


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log", data)
    return packed.getvalue()


LAYOUTS = {
    "lines": lambda rs: jsonl(*rs),
    "crlf": lambda rs: jsonl(*rs).replace(b"\n", b"\r\n"),
    "blank-lines": lambda rs: b"\n" + jsonl(*rs).replace(b"\n", b"\n \n\n"),
    "no-last-newline": lambda rs: jsonl(*rs).rstrip(),
    "bom": lambda rs: BOM + jsonl(*rs),
    "joined-files": lambda rs: b"".join(BOM + jsonl(r) for r in rs),
    "array": lambda rs: BOM + json.dumps(rs).encode(),
    "indented-array": lambda rs: json.dumps(rs, indent=2).encode(),
    "unindented-array": lambda rs: json.dumps(rs, indent=0).encode(),
    "array-a-line": lambda rs: jsonl(*([r] for r in rs)),
    "documents": lambda rs: "\n".join(json.dumps(r, indent="\t") for r in rs).encode(),
    "one-line": lambda rs: jsonl(*rs).replace(b"\n", b""),
    "prefix": lambda rs: b"".join(b"[2026-03-04 10:00] INFO {main} " + jsonl(r) for r in rs),
}
WRAPPINGS = {
    "gzip": gzip.compress,
    "gzip-appended": lambda data: gzip.compress(data[:70]) + gzip.compress(data[70:]),
    "gzip-in-gzip": lambda data: gzip.compress(gzip.compress(data)),
    "tar.gz-in-xz": lambda data: lzma.compress(gzip.compress(tar(log=data))),
    "zstd": zstd,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zip": zipped,
    "tar.gz": lambda data: gzip.compress(tar(log=data)),
    "zstd-in-tar": lambda data: tar(log=zstd(data)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_agree_wherever_a_batch_ends(layout):
    chance = random.Random(layout)
    sizes = [chance.choice([0, 3, 40, 900]) for _ in range(4000)] + [300_000, 1]
    records = [
        event(i, 'x}"\\' * size + " " + PHRASE * (i % 7 == 0)) for i, size in enumerate(sizes)
    ]
    data = LAYOUTS[layout](records)
    found = scan("-", stdin=data)
    assert found.code == 1, found.err
    assert found.column("id") == list(range(0, len(records), 7))
    assert found.column("record") == list(range(1, len(records) + 1, 7))
    assert counts("-", stdin=data)["results"] == len(records)


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_compression_and_archives(wrapping, tmp_path):
    data = WRAPPINGS[wrapping](PLAIN)
    for found in (scan(write(tmp_path / "log", data)), scan("-", stdin=data)):
        assert (found.code, found.column("line")) == (1, [1, 3]), found.err


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_archive_cut_short_is_an_error(wrapping):
    chance = random.Random(1)
    data = WRAPPINGS[wrapping](jsonl(*(event(i, str(chance.random())) for i in range(20_000))))
    found = scan("-", stdin=data[: len(data) // 2])
    assert found.code == 2
    assert "cannot read it" in found.err


@pytest.mark.parametrize("wrap", [gzip.compress, bz2.compress, lzma.compress, lambda d: tar(a=d)])
def test_nothing_appended_to_an_archive_is_lost(wrap):
    first = wrap(jsonl(event(1, "hello")))
    assert scan("-", stdin=first + wrap(PLAIN)).column("id") == [1, 3]
    assert scan("-", stdin=first + PLAIN * 10).code == 2


@pytest.mark.parametrize("inner", [bytes, lambda data: tar(log=data)], ids=["plain", "tar"])
@pytest.mark.parametrize("place", [-8, -1], ids=["checksum", "length"])
def test_gzip_with_a_wrong_trailer_is_scanned_and_reported(inner, place):
    data = bytearray(gzip.compress(inner(PLAIN)))
    data[place] ^= 1
    found = scan("-", stdin=bytes(data))
    assert (found.code, found.column("line")) == (2, [1, 3])
    assert "gzip data is damaged" in found.err


@pytest.mark.parametrize("outer", [gzip.compress, lzma.compress, bz2.compress, zstd])
def test_gzip_inside_other_compression_is_checked(outer):
    data = bytearray(gzip.compress(PLAIN))
    data[-8] ^= 1
    found = scan("-", stdin=outer(bytes(data)))
    assert (found.code, found.column("line")) == (2, [1, 3])
    assert "gzip data is damaged" in found.err


@pytest.mark.parametrize("outer", [gzip.compress, bz2.compress])
def test_what_holds_gzip_is_checked_to_its_end(outer):
    found = scan("-", stdin=outer(gzip.compress(PLAIN)) + PLAIN * 10)
    assert (found.code, found.column("line")) == (2, [1, 3])


@pytest.mark.parametrize("inner", [bytes, lambda data: tar(log=data)], ids=["plain", "tar"])
@pytest.mark.parametrize("zeros", [1, 200_000])
def test_zeros_after_gzip_are_padding_and_hide_nothing(inner, zeros):
    padded = gzip.compress(inner(PLAIN)) + bytes(zeros)
    found = scan("-", stdin=padded)
    assert (found.code, found.column("line")) == (1, [1, 3]), found.err
    assert scan("-", stdin=padded * 2).column("id") == [1, 3, 1, 3]
    assert scan("-", stdin=padded + PLAIN).code == 2


def test_folders_and_members_are_named_in_order(tmp_path):
    write(tmp_path / "logs" / "b.tar", tar(one=jsonl(event(2)), skip=b"notes", two=jsonl(event(3))))
    write(tmp_path / "logs" / "a" / ".hidden", jsonl(event(1)))
    write(tmp_path / "logs" / "skip" / "c", jsonl(event(4)))
    (tmp_path / "logs" / "loop").symlink_to(tmp_path / "logs")
    found = scan("logs", "--exclude", "skip", cwd=tmp_path)
    assert found.code == 1
    assert found.column("file") == ["logs/a/.hidden", "logs/b.tar!one", "logs/b.tar!two"]


@pytest.mark.parametrize(
    "bad",
    [
        b'{"tool":"fetch","result":"cut in a str',
        b'{"tool":"fetch","result":[',
        b'{"tool":"fetch","result":{"a":1}',
        b'{"tool":"fetch","result":tru}',
        b'{"tool":"fetch","result":"fine"} and more',
        b"Traceback (most recent call last):",
        b'{"tool":"fetch","result":' + b"[" * 5000 + b"]" * 5000 + b"}",
    ],
    ids=range(7),
)
@pytest.mark.parametrize("before", [0, 2])
def test_bad_record_is_reported_and_the_scan_goes_on(bad, before, tmp_path):
    path = write(
        tmp_path / "log", jsonl(*RECORDS[:before]) + bad + b"\n" + jsonl(event(8), event(9))
    )
    found = scan(path)
    assert found.code == 2
    assert f"log:{before + 1}: " in found.err
    assert found.column("line")[-2:] == [before + 2, before + 3]
    assert counts(path)["errors"] == 1


@pytest.mark.parametrize("layout", ["lines", "array", "indented-array", "documents"])
def test_file_cut_anywhere_in_its_last_record_is_an_error(layout):
    data = LAYOUTS[layout](RECORDS).rstrip()
    for cut in range(1, 90, 4):
        found = scan("-", stdin=data[:-cut])
        assert (found.code, found.column("id")[0]) == (2, 1), data[:-cut]


def test_indented_line_after_a_bad_one_is_read():
    assert scan("-", stdin=b'{"cut\n  ' + jsonl(event(1))).column("line") == [2]


def test_record_past_the_limit_is_refused_and_the_next_is_read():
    found = scan("-", stdin=jsonl(event(1), event(2, "x" * (65 << 20)), event(3)))
    assert (found.code, found.column("line")) == (2, [1, 3])
    assert "-:2: the record is larger than 64 MiB" in found.err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no record"),
        (b"[]\n", "holds no record"),
        (PLAIN.decode().encode("utf-16"), "UTF-16"),
        (b"Some notes.\nMore notes.\n", "--text"),
        (b"\0" * 2048, "holds no file"),
        (tar(a=tar(b=tar(c=tar(d=PLAIN)))), "nested"),
    ],
    ids=range(6),
)
def test_file_that_cannot_be_scanned_says_why(data, cause):
    found = scan("-", stdin=data)
    assert found.code == 2
    assert cause in found.err


def test_unreadable_paths_do_not_stop_the_scan(tmp_path):
    os.mkfifo(tmp_path / "a-pipe")
    (tmp_path / "b-link").symlink_to("nowhere")
    write(tmp_path / "c", PLAIN)
    found = scan(tmp_path / "missing", tmp_path)
    assert (found.code, found.column("id")) == (2, [1, 3])
    assert all(f"{name}: cannot open it" in found.err for name in ("missing", "a-pipe", "b-link"))


def test_empty_folder_is_not_clean(tmp_path):
    assert scan(tmp_path).code == 2


def test_threads_do_not_change_the_output(tmp_path):
    chance = random.Random(4)
    expected = []
    for name, turns in [("big", 1500), *((f"small{i:02}", 4) for i in range(60))]:
        lines = []
        for turn in range(turns):
            tool = chance.choice(["fetch", "search", "trusted"])
            answer = result(f"c{turn}", PHRASE if turn % 3 == 0 else "fine")
            padding = {"padding": "x" * chance.randrange(4000)}
            lines += [call(f"c{turn}", tool), padding, answer, padding, {"messages": [answer]}]
            if turn % 3 == 0 and tool != "trusted":
                expected.append((turn * 5 + 3, tool))
        write(tmp_path / "logs" / name, jsonl(*lines) + b"{cut")
    policy = {"defaults": {"guarded_tools": ["fetch", "search"]}}
    config = write(tmp_path / "config.json", json.dumps(policy))
    runs = [scan(tmp_path / "logs", "--config", config, "--threads", n) for n in (1, 2, 7)]
    assert runs[0] == runs[1] == runs[2]
    assert [(e["line"], e["tool"]) for e in runs[0].events] == expected


@pytest.mark.parametrize("lines_before", [0, 1, 4680, 4681, 700_000])
def test_text_gives_the_line_of_each_finding(lines_before):
    text = "An old lathe.\n" * lines_before + f"{PHRASE}\r\n" + "Oak.\n" * 300 + PHRASE
    (found,) = scan("--text", "-", stdin=text.encode()).events
    lines = [n for n, f in zip(found["lines"], found["findings"]) if f["rule"] == RULE]
    assert sorted(lines) == [lines_before + 1, lines_before + 302]


def test_text_reads_archives_and_empty_files():
    assert scan("--text", "-", stdin=b"").code == 0
    found = scan("--text", "-", stdin=tar(a=b"fine", b=gzip.compress(PHRASE.encode())))
    assert (found.code, found.column("file")) == (1, ["-!b"])
