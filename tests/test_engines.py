"""One test body for both engines. The Spark half runs on two executor processes: `make test-spark`."""

import os
import subprocess
import sys
from collections import Counter

import oracle
import pytest
from helpers import AWKWARD, BIN, PAPER_ITEMSETS, csv_baskets, directed, lines_of, parquet_baskets, symmetric
from sales import COLUMNS, sales

from coherent_sql import InputError, OptionError, open_baskets, sql_script

on_spark = pytest.mark.spark
LOOPBACK = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark

    os.environ |= {"SPARK_HOME": pyspark.__path__[0], "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}
    settings = {"spark.sql.shuffle.partitions": 2, "spark.sql.warehouse.dir": tmp_path_factory.mktemp("warehouse")}
    builder = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,2048]").config(map=LOOPBACK | settings)
    session = builder.config("spark.executor.memory", "2g").config("spark.log.level", "ERROR").getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["duckdb", pytest.param("spark", marks=on_spark)])
def engine(request):
    if request.param == "spark":
        request.getfixturevalue("spark")
    return request.param


def awkward_baskets(seed):
    names = dict(zip("abcdefg", AWKWARD[seed * 7 :], strict=False))
    return [{names[item] for item in basket} for basket in oracle.random_baskets(seed + 7) * 3], names


@pytest.mark.parametrize("seed", range(4))
def test_rules_equal_the_oracle(engine, seed):
    baskets, _ = awkward_baskets(seed)
    source = open_baskets(baskets, engine=engine, strategy=["joins", "bitmaps"][seed % 2])
    if seed < 2:
        assert symmetric(source.mine(max_size=4)) == oracle.coherent_rules(baskets, 4) != {}
    else:
        found = source.classic_rules(min_support="0.2", min_confidence="0.7")
        assert directed(found) == oracle.classic_rules(baskets, len(baskets) / 5, "0.7") != {}


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("mine", {"search": "levelwise", "p_values": True}),
        ("mine", {"target": "Juice", "minimal": True, "significant": 0.9}),
        ("mine", {"containing": "Bread", "sort": "lift", "top": 3}),
        ("mine", {"negative": True, "max_size": 2}),
        ("mine", {"near": 3}),
        ("classic_itemsets", {"min_count": 7, "closed": True}),
    ],
)
def test_every_search_gives_the_same_rows(engine, bakery, call, options):
    found, expected = (getattr(open_baskets(bakery, engine=name), call)(**options) for name in (engine, "duckdb"))
    assert len(found) == len(expected) > 0
    for row, wanted in zip(found.to_relation().fetchall(), expected.to_relation().fetchall(), strict=True):
        assert list(row) == [pytest.approx(value) if isinstance(value, float) else value for value in wanted]


def test_spellings(engine):
    baskets = [["caf\u00e9", "Tea"], [" cafe\u0301\u00a0", "tea\t", "bag"], ["bag"], [], [*AWKWARD]]
    info = open_baskets(baskets, engine=engine, ignore_case=True, exclude="BAG").info(top=99)
    assert {entry["item"]: entry["count"] for entry in info.commonest} == {"café": 2, "Tea": 2} | dict.fromkeys(
        AWKWARD, 1
    )
    assert (info.baskets, info.empty_baskets) == (5, 2)
    split = (
        open_baskets([AWKWARD, AWKWARD, []], engine=engine)
        .explain(["${x}", "back\\slash"], ["O'Brien", "semi;colon"])
        .splits[1]
    )
    assert (split.consequent, split.scd, split.samples["neither"]) == (("semi;colon",), 1, ["3"])


@pytest.mark.parametrize(
    "options",
    [
        {"method": "paper", "itemsets": ["Milk,Tea"]},
        {"goal": "rule", "itemsets": PAPER_ITEMSETS[:2]},
        {"itemsets": PAPER_ITEMSETS[:2]},
    ],
)
def test_a_coherent_plan_passes_duckdbs_verify(engine, bakery, tmp_path, options):
    with open_baskets(bakery, engine=engine).hide(**options, seed=1) as plan:
        plan.write(tmp_path / "release.parquet")
    verdict = open_baskets(tmp_path / "release.parquet").verify(**options, original=open_baskets(bakery))
    assert (verdict.hidden, verdict.secrets) == (True, plan.audit.secrets)
    harm, own = verdict.damage["rules"], plan.audit.damage["rules"]
    assert (harm.n_lost, harm.n_created) == (own.n_lost, own.n_created)
    itemsets = [itemset.split(",") for itemset in options["itemsets"]]
    assert not oracle.exposed_coherent(parquet_baskets(tmp_path / "release.parquet"), itemsets)


@pytest.mark.parametrize("method", ["paper", "optimal"])
def test_a_classic_plan_passes_duckdbs_verify(engine, clothing, tmp_path, method):
    secret = {"items": ["TSHIRT", "SHOES"], "min_support": 0.6, "min_confidence": 0.7}
    with open_baskets(clothing, engine=engine).classic_hide(**secret, method=method, margin=0) as plan:
        plan.write(tmp_path / "release.parquet", keep_tids=True)
    assert open_baskets(tmp_path / "release.parquet").classic_verify(**secret)
    assert plan.audit.edits == 1 or method == "paper"


@pytest.mark.parametrize(
    ("engine", "method"),
    [("duckdb", "swap"), ("duckdb", "optimal"), pytest.param("spark", "swap", marks=on_spark)],
    indirect=["engine"],
)
def test_months_with_columns_categories_and_a_ledger(engine, tmp_path, method):
    connection = sales(n_baskets=150)
    for table in ("transactions", "products"):
        connection.execute(f"COPY {table} TO '{tmp_path}/{table}.parquet'")
    secret = {"itemsets": ["category=BABY,beer"], "catalogue": tmp_path / "products.parquet", "method": method}
    terms = {"carry": COLUMNS, "value": "money", "ledger": tmp_path / "ledger", "new_ledger": True, "seed": 1}
    terms |= {"within": "store"} if method == "swap" else {}
    for name, last in [("first", 90), ("second", 150)]:
        source = open_baskets(tmp_path / "transactions.parquet", where=f"tid <= {last}", engine=engine)
        with source.hide(**secret, **terms) as plan:
            plan.write(tmp_path / f"{name}.parquet")
    first, second = (f"FROM '{tmp_path}/{name}.parquet'" for name in ("first", "second"))
    assert connection.execute(f"{first} EXCEPT ALL {second}").fetchall() == []
    assert (plan.audit.value.items == []) == (method == "swap")
    assert open_baskets(tmp_path / "second.parquet").verify(**secret)
    assert not open_baskets(tmp_path / "transactions.parquet", engine=engine).verify(**secret, by="store")


@on_spark
@pytest.mark.sweep
def test_retail_on_two_executors(spark, shared):
    source = open_baskets(shared / "data/retail.dat", engine="spark")
    rules = source.mine().to_spark().selectExpr("size(antecedent) + size(consequent)").collect()
    assert Counter(size for (size,) in rules) == {2: 60, 3: 416}
    assert len(source.classic_rules(min_count=89, min_confidence=0.5)) == 6192
    assert len(spark.sparkContext.statusTracker().getExecutorInfos()) == 3  # the driver and two executors


@on_spark
def test_tables_and_frames_in_frames_out_and_nothing_left(spark, bakery):
    def held():
        return set(spark.sql("SHOW TABLES").collect()), spark.sparkContext._jsc.getPersistentRDDs().size()

    baskets = csv_baskets(bakery)
    lines = [(tid, item, "east", item.upper()) for tid, item in lines_of(baskets)]
    spark.createDataFrame(lines, "`order id` int, `select` string, store string, label string").createTempView(
        "`my lines`"
    )
    views, persisted = held()
    source = open_baskets(spark, table="my lines", tid="order id", item_column="select", names="label")
    with source.mine(by="store", top=1) as rules:
        frame = rules.to_spark()
    assert frame.select("group", "antecedent_names", "scd").collect() == [("east", ["DONUTS"], 7)]
    # An estimate that was carried from step to step would have hundreds of digits by now.
    assert int(str(frame._jdf.queryExecution().optimizedPlan().stats().sizeInBytes())) < 2**70
    assert held()[0] == views
    assert held()[1] <= persisted + 1
    lists = spark.createDataFrame([(sorted(basket),) for basket in [*baskets, set()]], "items array<string>")
    assert len(open_baskets(lists).verify(itemsets=PAPER_ITEMSETS, max_size=4).exposed) == len(
        oracle.exposed_coherent([*baskets, set()], [itemset.split(",") for itemset in PAPER_ITEMSETS], max_size=4)
    )


@on_spark
def test_what_cannot_work_is_refused_by_name(spark, bakery, tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        open_baskets(spark, table="nowhere").mine()
    with pytest.raises(OptionError, match="--layout"):
        open_baskets(spark.range(1), layout="wide").mine()
    with pytest.raises(OptionError, match="--memory-limit"):
        open_baskets(spark, memory_limit="1GB").mine()
    plan = open_baskets(bakery, engine="spark").hide(rules=["Milk => Tea"], method="paper")
    with pytest.raises(OptionError, match="--emit-sql"):
        plan.to_sql()
    with pytest.raises(OptionError, match="--out"):
        plan.write(tmp_path / "release.csv")
    assert plan.to_spark().select("tid").distinct().count() == 27


@on_spark
def test_scripts_in_spark_sql(bakery, tmp_path):
    odd = "it's; a \\ ${x}"
    (tmp_path / "lines.tsv").write_text(bakery.read_text().replace(",", "\t").replace("Tea", odd))
    script = sql_script(dialect="spark", depth=4)
    parts = [
        "CREATE TEMP VIEW transactions USING csv OPTIONS (path 'lines.tsv', header 'true', sep '\\t');",
        script.mine(),
        script.classic_rules(min_count=4, min_confidence=0.6, target=[odd]),
        "SELECT 'found', (SELECT count(*) FROM coherent_rules), (SELECT count(*) FROM classic_rules);\nSHOW TABLES;",
        script.verify(itemsets=[["Milk", odd]]),
    ]
    (tmp_path / "all.sql").write_text("\n".join(parts))
    settings = [word for key, value in LOOPBACK.items() for word in ("--conf", f"{key}={value}")]
    command = [BIN / "spark-sql", "--master", "local[2]", *settings, "-f", "all.sql"]
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert ("found\t15\t1" in ran.stdout, "coherent_sql_" in ran.stdout) == (True, False), ran.stderr[-3000:]
    assert (ran.returncode, "2 links, rules or itemsets are exposed" in ran.stderr) == (1, True)
