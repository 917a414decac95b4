"""A warehouse table with stores, households, times, quantities and money, and a catalogue of its products."""

import random
from datetime import datetime, timedelta

import duckdb
from link_oracle import shop

BABY = ["jar1", "jar2", "jar3"]
COLUMNS = ["store", "household", "sold_at", "quantity", "money"]
TABLE = (
    "tid INTEGER, item VARCHAR, store VARCHAR NOT NULL, household INTEGER, sold_at TIMESTAMP, "
    "quantity INTEGER, money DECIMAL(9, 2)"
)


def sales(seed=0, n_baskets=360, path=":memory:"):
    """Three months. The items a and b go together, and baby food goes with beer."""
    rng, rows = random.Random(seed), []
    for tid, basket in enumerate(shop(seed, n_baskets), 1):
        if rng.random() < 0.15:
            basket |= {"beer", *rng.sample(BABY, rng.randint(1, 2))}
        store = rng.choice(["north", "south", "south", f"kiosk{tid % 7}" if tid % 5 == 0 else "north"])
        when = datetime(2026, 1, 1) + timedelta(days=(tid - 1) * 90 // n_baskets, minutes=rng.randint(480, 1200))
        household = rng.randint(1, 60)
        for item in sorted(basket):
            for _ in range(1 + (rng.random() < 0.05)):
                quantity = rng.choice([1, 1, 1, 2, 6])
                rows.append((tid, item, store, household, when, quantity, quantity * rng.randint(90, 400) / 100))
    connection = duckdb.connect(path)
    connection.execute(f"CREATE TABLE transactions ({TABLE})")
    connection.execute(
        f"INSERT INTO transactions SELECT {', '.join(['unnest(?)'] * 7)}", list(map(list, zip(*rows, strict=True)))
    )
    connection.execute(
        "CREATE TABLE products AS SELECT item, "
        "CASE WHEN item LIKE 'jar%' THEN 'BABY' WHEN item IN ('beer', 'b') THEN 'DRINK' "
        "ELSE 'OTHER' END AS category FROM (SELECT DISTINCT item FROM transactions UNION SELECT 'jar9')"
    )
    return connection


def rows(connection, select):
    return sorted(connection.execute(select).fetchall(), key=repr)
