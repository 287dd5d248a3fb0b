"""The job that test_spark.py submits: spark_job.py FOLDER. Its rows go to FOLDER/out.json."""

import json
import os
import sys
from pathlib import Path

from injguard.spark import scan_dataframe, scan_paths
from pyspark.sql import SparkSession, functions


def executor_of(_):
    """A Python worker is a child of its executor's daemon."""
    return [os.getppid()]


folder = Path(sys.argv[1])
spark = SparkSession.builder.getOrCreate()
inputs = json.loads((folder / "inputs.json").read_text())
lines = spark.read.text(str(folder / "logs/plain")).withColumn("file", functions.input_file_name())
texts = spark.createDataFrame(list(enumerate(inputs["texts"])), "n long, body string")
structs = spark.createDataFrame(
    [(("read", inputs["texts"][0]),)], "value struct<tool: string, result: string>"
)
frames = {
    "paths": scan_paths(spark, folder / "logs"),
    "urls": scan_paths(spark, (folder / "logs").as_uri()),
    "broken": scan_paths(spark, [folder / "broken.jsonl", folder / "missing"]),
    "bypassed": scan_paths(spark, folder / "logs", config=folder / "off.json"),
    "records": scan_dataframe(lines, keep=["file"], log_column="file"),
    "texts": scan_dataframe(texts, "body", kind="text", keep=["n"]),
    "structs": scan_dataframe(structs),
    "not records": scan_dataframe(spark.createDataFrame([('{"a": 1}',)], "value string")),
    "not json": scan_dataframe(texts, "body", keep=["n"]),
}
out = {name: [row.asDict() for row in frame.collect()] for name, frame in frames.items()}
barrier = spark.sparkContext.parallelize(range(2), 2).barrier()
out["executors"] = barrier.mapPartitions(executor_of).collect()
(folder / "out.json").write_text(json.dumps(out))
spark.stop()
