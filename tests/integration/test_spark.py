"""injguard.spark on real PySpark, with two executor processes on loopback."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from cli_support import CLEAN, PHRASE, ROOT, RULE, rows

# The extension module in the build tree is for this version of Python.
VERSION = "{}.{}".format(*sys.version_info)
SPARK = ROOT / "build/deps/spark"
SAMPLES = ROOT / "tests/samples"
OF_FINDING = ("tool", "side", "format", "time", "rule", "field", "start", "end", "excerpt", "via")
OF_PLACE = ("file", "line", "record", "fingerprint", *OF_FINDING)


def install_spark():
    if (SPARK / "bin/spark-submit").exists():
        return
    if not shutil.which("micromamba"):
        pytest.skip("PySpark is installed with micromamba, which is not on the PATH")
    packages = [f"python={VERSION}", "pyspark", "pyarrow", "pandas"]
    subprocess.run(
        ["micromamba", "create", "-qy", "-p", SPARK, "-c", "conda-forge", *packages], check=True
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    plain = folder / "logs/plain"
    shutil.copytree(SAMPLES, plain, ignore=shutil.ignore_patterns("*.json"))
    shutil.copy(SAMPLES / "agentdojo-run.json", folder / "logs")
    (folder / "logs/a.jsonl.gz").write_bytes(gzip.compress((plain / "gemini.jsonl").read_bytes()))
    with tarfile.open(folder / "logs/old.tar.xz", "w:xz") as archive:
        archive.add(plain / "openai-chat.jsonl", "chat.jsonl")
    (folder / "broken.jsonl").write_text(json.dumps({"tool": "a", "result": PHRASE}) + "\n{oops\n")
    (folder / "off.json").write_text('\ufeff{"defaults": {"injection_guard_enabled": 0}}')
    (folder / "inputs.json").write_text(json.dumps({"texts": [PHRASE, CLEAN, None, PHRASE]}))
    return folder


@pytest.fixture(scope="module")
def found(folder, program):
    install_spark()
    python = str(SPARK / "bin/python")
    env = {
        **os.environ,
        "PYSPARK_PYTHON": python,
        "PYTHONPATH": str(Path(program).parents[1] / "python"),
        "SPARK_HOME": str(SPARK / f"lib/python{VERSION}/site-packages/pyspark"),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_WORKER_DIR": str(folder / "work"),
    }
    command = [SPARK / "bin/spark-submit", "--master", "local-cluster[2,1,1024]"]
    command += [
        "--conf",
        "spark.ui.enabled=false",
        Path(__file__).with_name("spark_job.py"),
        folder,
    ]
    subprocess.run(command, cwd=folder, env=env, check=True, timeout=900)
    return json.loads((folder / "out.json").read_text())


def table(findings, keys):
    return sorted(json.dumps([finding[key] for key in keys]) for finding in findings)


def scanned(injguard, path):
    findings = [
        {**verdict, **finding, "line": line, "fingerprint": fingerprint}
        for verdict in rows(injguard("scan", "--format=jsonl", path).stdout)
        for finding, line, fingerprint in zip(
            verdict["findings"], verdict["lines"], verdict["fingerprints"]
        )
    ]
    assert findings
    return findings


def test_two_executor_processes_do_the_work(found):
    assert len(set(found["executors"])) == 2


def test_paths_give_the_findings_of_scan(found, folder, injguard):
    assert table(found["paths"], OF_PLACE) == table(scanned(injguard, folder / "logs"), OF_PLACE)


def test_files_that_spark_reads_give_them_too(found):
    from_urls = [{**row, "file": row["file"].removeprefix("file:")} for row in found["urls"]]
    assert table(from_urls, OF_PLACE) == table(found["paths"], OF_PLACE)


def test_a_dataframe_of_records_gives_the_findings_of_scan(found, folder, injguard):
    records = [{**row, "file": row["file"].removeprefix("file://")} for row in found["records"]]
    keys = ("file", *OF_FINDING)
    assert table(records, keys) == table(scanned(injguard, folder / "logs/plain"), keys)


def test_texts_and_structs_are_scanned(found):
    assert sorted(row["n"] for row in found["texts"] if row["rule"] == RULE) == [0, 3]
    assert ("read", RULE) in [(row["tool"], row["rule"]) for row in found["structs"]]


def test_the_drivers_configuration_reaches_the_executors(found):
    assert found["bypassed"] == []


def test_what_was_not_scanned_is_a_row(found):
    errors = sorted(row["error"] for row in found["broken"] if row["error"])
    assert len(errors) == 2
    assert "broken.jsonl:2" in errors[0]
    assert "missing" in errors[1]
    assert RULE in [row["rule"] for row in found["broken"]]
    assert ["recognised" in row["error"] for row in found["not records"]] == [True]
    assert sorted(row["n"] for row in found["not json"] if row["error"]) == [0, 1, 3]
