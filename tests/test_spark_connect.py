"""Spark Connect, against a real server on loopback. `make test-spark` runs this on the oldest Spark too."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import oracle
import pandas as pd
import pytest
from helpers import BIN, csv_baskets, symmetric
from load.postgres_server import free_port

from coherent_sql import OptionError, open_baskets

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    import pyspark

    port, home = free_port(), Path(pyspark.__path__[0])
    settings = {"connect.grpc.binding.address": "127.0.0.1", "connect.grpc.binding.port": port, "ui.enabled": "false"}
    settings |= {"driver.bindAddress": "127.0.0.1", "driver.host": "127.0.0.1", "sql.shuffle.partitions": 2}
    command = [home / "bin/spark-submit", "--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    command += ["--master", "local[2]", *(f"--conf=spark.{key}={value}" for key, value in settings.items())]
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    folder = tmp_path_factory.mktemp("server")
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        while server.poll() is None and not is_open(port):
            time.sleep(0.5)
        assert server.poll() is None, (folder / "log").read_text()[-2000:]
        yield f"sc://127.0.0.1:{port}"
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def remote(url):
    from pyspark.sql.connect.session import SparkSession

    session = SparkSession.builder.remote(url).create()
    yield session
    session.stop()


def test_mining_a_frame_leaves_nothing_behind(remote, bakery):
    lines = remote.createDataFrame(pd.read_csv(bakery))
    names = lines.selectExpr("item", "upper(item) AS label").distinct()
    with open_baskets(lines, names=names).mine(max_size=4) as rules:
        assert symmetric(rules) == oracle.coherent_rules(csv_baskets(bakery), 4)
        frame = rules.to_spark()
    assert frame.orderBy("scd", ascending=False).first().antecedent_names == ["DONUTS"]
    assert remote.catalog.listTables() == []


def test_hiding_and_verifying_a_table(remote, bakery, tmp_path):
    lines = remote.createDataFrame(pd.read_csv(bakery)).selectExpr("*", "TIMESTAMP_NTZ '2026-01-01 09:00' AS sold")
    lines.createTempView("sales")
    source, secret = open_baskets(remote, table="sales"), {"itemsets": ["Milk,Tea"]}
    assert not source.verify(**secret)
    with source.hide(**secret, carry=["sold"], ledger=False, seed=1) as plan:
        plan.write(tmp_path / "release.parquet")
    remote.catalog.dropTempView("sales")
    assert open_baskets(tmp_path / "release.parquet").verify(**secret, original=open_baskets(bakery))
    assert duckdb.read_parquet(str(tmp_path / "release.parquet")).types == ["BIGINT", "VARCHAR", "TIMESTAMP"]


def test_the_command_line_sends_a_local_file(url, tmp_path):
    till = Path(__file__).parent.parent / "fixtures/faults/money_a.csv"
    options = ["--value", "price", "--with", "oat milk,scone", "--max-size", "2", "--format", "json"]
    command = [BIN / "coherent-sql", "mine", till, *options, "--engine", "spark", "--master", url]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert '"value":6120.75' in ran.stdout, ran.stderr[-2000:]


def test_an_older_spark_is_named(bakery, monkeypatch):
    monkeypatch.setattr("pyspark.__version__", "3.5.1")
    with pytest.raises(OptionError, match=r"Spark 4\.0 or later, and pyspark is 3\.5\.1"):
        open_baskets(bakery, engine="spark").mine()
