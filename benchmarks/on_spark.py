"""Time coherent-sql beside Spark ML's FPGrowth in one session, and measure the shuffle volume per line.

python benchmarks/on_spark.py [--data FOLDER] [--only NAME ...]
"""

import argparse
import statistics
import tempfile
import threading
import time

import inputs
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession, functions

from coherent_sql import open_baskets

SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "8g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    "spark.sql.shuffle.partitions": 4,
}

# Up to three items, every coherent rule has a side of one item.
COHERENT = """
SELECT count(*)
FROM (SELECT freq, items, explode(items) AS y FROM found WHERE size(items) > 1) AS z
JOIN found AS y ON y.items = array(z.y)
JOIN found AS x ON x.items = array_remove(z.items, z.y)
WHERE least(z.freq, {n} - x.freq - y.freq + z.freq) > greatest(x.freq, y.freq) - z.freq
    AND (size(z.items) = 3 OR z.y = z.items[0])
"""


def fitted(lines, min_count, confidence=0.5):
    baskets = lines.groupBy("tid").agg(functions.collect_set("item").alias("items")).cache()
    n = baskets.count()
    return FPGrowth(minSupport=(min_count - 0.5) / n, minConfidence=float(confidence) - 1e-12).fit(baskets), n


def their_coherent(lines):
    model, n = fitted(lines, 2)  # it has no size limit
    short = model.freqItemsets.where("size(items) <= 3").selectExpr("array_sort(items) AS items", "freq")
    short.cache().createOrReplaceTempView("found")
    return lines.sparkSession.sql(COHERENT.format(n=n)).first()[0]


def our_classic(lines, data):
    with open_baskets(lines).classic_rules(min_count=data.min_count, min_confidence=data.confidence) as rules:
        return rules.to_spark().where("size(consequent) = 1").count()


def shuffled_bytes(spark):
    executors = spark.sparkContext._jsc.sc().statusStore().executorList(True)
    return sum(executors.apply(k).totalShuffleWrite() for k in range(executors.size()))


def timed(spark, call, timeout):
    """(seconds, answer, bytes shuffled), or None if it was stopped."""
    watchdog = threading.Timer(timeout, spark.sparkContext.cancelAllJobs)
    watchdog.start()
    start, before = time.perf_counter(), shuffled_bytes(spark)
    try:
        answer = call()
    except Exception:
        if time.perf_counter() - start < timeout:
            raise
        return None
    finally:
        watchdog.cancel()
    seconds = time.perf_counter() - start
    spark.catalog.clearCache()
    return seconds, answer, shuffled_bytes(spark) - before


def compare(spark, job, data, calls, arguments):
    runs = [[], []]
    for _ in range(arguments.repeats + 1):
        for call, results in zip(calls, runs, strict=True):
            if all(results):
                results.append(timed(spark, call, arguments.timeout))
    ours, theirs = (statistics.median(run[0] for run in results[1:]) if all(results) else None for results in runs)
    if theirs and runs[0][0][1] != runs[1][0][1]:
        raise SystemExit(f"{job} on {data.name}: the answers differ, {runs[0][0][1]} and {runs[1][0][1]}")
    versus = f"{theirs:.1f} | {theirs / ours:.1f}x" if theirs else f"over {arguments.timeout} s | "
    print(
        f"| {job} | {data.name} | {runs[0][0][1]:,} | {ours:.1f} | {versus} | {runs[0][-1][2] / data.rows:.0f} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", metavar="FOLDER")
    parser.add_argument("--only", nargs="+", default=["long-tailed", "retail", "T10I4D100K"], metavar="NAME")
    parser.add_argument("--jobs", nargs="+", choices=["classic", "mine"], default=["classic", "mine"])
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--timeout", type=int, default=90)
    arguments = parser.parse_args()
    spark = SparkSession.builder.master("local[2]").config(map=SETTINGS).getOrCreate()
    print("| Job | Data | Rules | Seconds | FPGrowth | Lead | Shuffled bytes a line |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        every = inputs.from_folder(arguments.data, folder) if arguments.data else inputs.generated(folder)
        chosen = [(data, spark.read.parquet(data.path)) for data in every if data.name in arguments.only]
        for data, lines in chosen if "classic" in arguments.jobs else []:
            theirs = lambda d=data, f=lines: fitted(f, d.min_count, d.confidence)[0].associationRules.count()  # noqa: E731
            compare(spark, "`classic rules`", data, [lambda d=data, f=lines: our_classic(f, d), theirs], arguments)
        # Last, because a stopped FPGrowth may keep a core busy.
        for data, lines in chosen if "mine" in arguments.jobs else []:
            calls = [lambda f=lines: len(open_baskets(f).mine()), lambda f=lines: their_coherent(f)]
            compare(spark, "`mine`", data, calls, arguments)


if __name__ == "__main__":
    main()
