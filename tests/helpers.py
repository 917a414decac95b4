"""Turn the product's results into the oracle's terms, and run it as users do."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import duckdb

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent

PAPER_ITEMSETS = ["Chocolate,Donuts", "Milk,Tea", "Bread,Cheese,Coffee"]
AWKWARD = [
    "nuts, salted", '12" pizza', "a => b", "O'Brien", "=1+1", "'=1+1", "+x", "-5", "@home", "<script>", "</script><b>",
    "'); DROP TABLE t;--", "[red]x", "NULL", "NA", "#10", "env #10", "007", "back\\slash", "two\nlines", "tab\there",
    "semi;colon", "é", "茶", "{{ 1 }}", "${x}", "100%", "\x1b[31m", '"quoted"', "-- dash",
]  # fmt: skip


def symmetric(rules):
    found = {frozenset([frozenset(r.antecedent), frozenset(r.consequent)]): r.n_both for r in rules}
    assert len(found) == len(rules), "a rule stands twice"
    return found


def directed(rules):
    found = {(frozenset(r.antecedent), frozenset(r.consequent)): r.n_both for r in rules}
    assert len(found) == len(rules), "a rule stands twice"
    return found


def cells(rule):
    return rule.n_both, rule.n_antecedent_only, rule.n_consequent_only, rule.n_neither


def lines_of(baskets):
    return [(tid, item) for tid, basket in enumerate(baskets, 1) for item in sorted(basket) or [None]]


def baskets_of(lines):
    baskets = {}
    for tid, item in lines:
        baskets.setdefault(tid, set()).update([] if item is None else [item])
    return list(baskets.values())


def bag(baskets):
    return Counter(map(frozenset, baskets))


def connect(baskets, path=":memory:", columns="tid INTEGER, item VARCHAR"):
    connection = duckdb.connect(path)
    connection.execute(f"CREATE TABLE transactions ({columns})")
    tids, items = zip(*lines_of(baskets), strict=True)
    connection.execute("INSERT INTO transactions SELECT unnest(?), unnest(?)", [list(tids), list(items)])
    return connection


def stored_baskets(connection, table="transactions"):
    return baskets_of(connection.execute(f"SELECT * FROM {table}").fetchall())


def parquet_baskets(path):
    with duckdb.connect() as connection:
        return baskets_of(connection.read_parquet(str(path)).fetchall())


def csv_baskets(path):
    return baskets_of(line.split(",") for line in Path(path).read_text().splitlines()[1:])


def shell(database, script):
    """Run a script in DuckDB's own shell."""
    file = Path(database).with_suffix(".sql")
    file.write_text(script, encoding="utf-8")
    return subprocess.run([BIN / "duckdb", database, "-f", file], capture_output=True, text=True, check=False)
