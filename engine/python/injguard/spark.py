"""Scans a DataFrame or a set of log files on Spark, and returns the findings as a DataFrame.

There is one row for each finding. Whatever could not be scanned gives a row whose `error` is set.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pyspark.sql import DataFrame, SparkSession, functions, types

from ._guard import Guard, configured_path
from ._rows import Row, Settings, ValueScanner, error_row, scan_content, scan_files

if TYPE_CHECKING:
    import pyarrow

    from ._guard import Config, FilePath

__all__ = ["scan_dataframe", "scan_paths"]

FILES_PER_RUN = 256
BYTES_PER_PARTITION = 256 << 20
_VALUE, _LOG = "_injguard_value", "_injguard_log"


def _columns(type_: types.DataType, names: str) -> list[types.StructField]:
    return [types.StructField(name, type_) for name in names.split()]


_TEXT, _NUMBER = types.StringType(), types.LongType()
_FINDING = [
    *_columns(_TEXT, "format side time agent tool action severity category rule field"),
    *_columns(_NUMBER, "start end"),
    *_columns(types.ArrayType(_TEXT), "via"),
    *_columns(_TEXT, "excerpt error"),
]
_OF_VALUE = types.StructType(_FINDING + _columns(_TEXT, "identity"))
_OF_FILE = types.StructType(
    _columns(_TEXT, "file")
    + _columns(_NUMBER, "line record")
    + _FINDING
    + _columns(_TEXT, "call_id fingerprint")
)


def _settings(config: Config | None, rules_db: FilePath | None, agent: str | None) -> Settings:
    """Reads the configuration on the driver, where a mistake in it is reported at once."""
    Guard(config, rules_db=rules_db)
    source = configured_path() if config is None else config
    if source is not None and not isinstance(source, Mapping):
        source = json.loads(Path(source).read_bytes())
    return Settings(
        source if isinstance(source, Mapping) else {},
        None if rules_db is None else os.path.abspath(rules_db),
        agent,
    )


def scan_dataframe(
    frame: DataFrame,
    column: str = "value",
    *,
    kind: Literal["record", "text"] = "record",
    keep: Sequence[str] = (),
    log_column: str | None = None,
    config: Config | None = None,
    rules_db: FilePath | None = None,
    agent: str | None = None,
) -> DataFrame:
    """Scans a column of log records or, with `kind="text"`, of plain texts.

    The column holds strings, bytes or structs. The columns in `keep` are copied to each finding.
    Neighbouring rows with one value in `log_column` are read as one log; others stand alone.
    """
    if kind not in ("record", "text"):
        raise ValueError(f'kind must be "record" or "text", not {kind!r}')
    clashes = sorted({name.lower() for name in keep} & set(_OF_VALUE.names))
    if clashes:
        raise ValueError(f"rename these columns, which findings have too: {', '.join(clashes)}")
    settings = _settings(config, rules_db, agent)
    value = functions.col(column)
    if not isinstance(frame.select(value).schema[0].dataType, (types.StringType, types.BinaryType)):
        value = functions.to_json(value)
    log = functions.lit(None) if log_column is None else functions.col(log_column)
    source = frame.select(*keep, value.cast("binary").alias(_VALUE), log.cast("string").alias(_LOG))
    kept = [types.StructField(field.name, field.dataType) for field in source.schema.fields[:-2]]

    def scan(batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        return _scan_batches(ValueScanner(settings, kind), batches)

    return source.mapInArrow(scan, types.StructType(kept + _OF_VALUE.fields))


def _with_kept(
    batch: pyarrow.RecordBatch, found: Sequence[tuple[int | None, Row]]
) -> pyarrow.RecordBatch:
    import pyarrow
    from pyspark.sql.pandas.types import to_arrow_schema

    indices = pyarrow.array([index for index, _ in found], pyarrow.int64())
    rows = pyarrow.RecordBatch.from_pylist([row for _, row in found], to_arrow_schema(_OF_VALUE))
    kept = batch.schema.names[: batch.schema.names.index(_VALUE)]
    columns = [batch[name].take(indices) for name in kept]
    return pyarrow.RecordBatch.from_arrays(columns + rows.columns, kept + rows.schema.names)


def _scan_batches(
    scanner: ValueScanner, batches: Iterable[pyarrow.RecordBatch]
) -> Iterator[pyarrow.RecordBatch]:
    for batch in batches:
        found = list(scanner.rows(zip(batch[_VALUE].to_pylist(), batch[_LOG].to_pylist())))
        if found:
            yield _with_kept(batch, found)
    if scanner.recognised_nothing():
        cause = 'no call or result was recognised in a partition; for plain text use kind="text"'
        yield _with_kept(batch, [(None, error_row(cause))])


def _files_under(path: str) -> Iterator[str]:
    """Opens up the folders of plain files and folders. Anything else is left to the scanner, which
    knows what to do about links, devices and errors."""
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError:
        entries = []
    if not entries or not all(entry.is_file() or entry.is_dir() for entry in entries):
        yield path
        return
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        yield from _files_under(entry.path) if is_folder else [entry.path]


def _as_tuple(row: Row) -> tuple[object, ...]:
    return tuple(map(row.get, _OF_FILE.names))


def _scan_shared(spark: SparkSession, settings: Settings, roots: list[str]) -> DataFrame:
    sizes = {
        file: os.path.getsize(file) if os.path.exists(file) else 0
        for root in roots
        for file in _files_under(os.path.abspath(root))
    }
    wanted = max(spark.sparkContext.defaultParallelism, sum(sizes.values()) // BYTES_PER_PARTITION)
    count = max(1, min(wanted, len(sizes)))
    # Dealt out by size, so that each partition gets about as many bytes.
    files = sorted(sizes, key=sizes.__getitem__, reverse=True)
    shares = [files[first::count] for first in range(count)]

    def scan(share: list[str]) -> Iterator[Row]:
        for first in range(0, len(share), FILES_PER_RUN):
            yield from scan_files(settings, share[first : first + FILES_PER_RUN])

    rows = spark.sparkContext.parallelize(shares, count).flatMap(scan)
    return spark.createDataFrame(rows.map(_as_tuple), _OF_FILE)


def _scan_remote(spark: SparkSession, settings: Settings, urls: list[str]) -> DataFrame:
    files = spark.read.format("binaryFile").option("recursiveFileLookup", True).load(urls)
    rows = files.rdd.flatMap(lambda file: scan_content(settings, file.path, file.content))
    return spark.createDataFrame(rows.map(_as_tuple), _OF_FILE)


def scan_paths(
    spark: SparkSession,
    paths: FilePath | Iterable[FilePath],
    *,
    config: Config | None = None,
    rules_db: FilePath | None = None,
    agent: str | None = None,
) -> DataFrame:
    """Scans log files, archives and folders as `injguard scan` does.

    Every executor must see a plain path. A URL, such as `hdfs://` or `s3a://`, is read by Spark.
    """
    names = [
        os.fspath(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)
    ]
    if not names:
        raise ValueError("there are no paths to scan")
    settings = _settings(config, rules_db, agent)
    urls = [name for name in names if re.match(r"\w+:/", name)]
    findings = _scan_shared(spark, settings, sorted(set(names) - set(urls)))
    return findings.union(_scan_remote(spark, settings, urls)) if urls else findings
