"""Two sources that differ only in which baskets hold the treated items give the same release from the same seed."""

import random
from collections import Counter, defaultdict

import duckdb
import pytest
from link_oracle import shop
from sales import BABY

from coherent_sql import open_baskets
from coherent_sql.hide.link.deal import share_out

CARRIED = {"carry": ["store", "household", "quantity", "note"], "accept_totals": True}
CASES = {
    "pair": ({"itemsets": ["a,b"]}, [{"a"}]),
    "three": ({"itemsets": ["a,i0,b"], "items": ["i7"]}, [{"a"}, {"i0"}, {"i7"}]),
    "protect": ({"rules": ["a => b"], "protect": ["a"]}, [{"b"}]),
    "carry": ({"itemsets": ["a,b", "i0,i1"], **CARRIED}, [{"a"}, {"i0"}]),
    "category": ({"items": ["category=BABY"], **CARRIED}, [set(BABY)]),
    "within": ({"itemsets": ["a,b", "i0,i1"], "within": "store", **CARRIED}, [{"a"}, {"i0"}]),
    "keep": ({"itemsets": ["a,b"], "keep": ["a => i1"], **CARRIED}, [{"a"}]),
}


def sources(seed, units, terms):
    """Two tables of the same other lines and parcels. The parcels lie elsewhere, and the baskets that hold nothing
    else have other tids and columns. What --within and --keep disclose stays as it is."""
    rng, treated = random.Random(seed), set().union(*units)
    baskets = [b | set(rng.sample(BABY, rng.choice([0, 0, 0, 1, 2]))) for b in shop(seed, 150)]
    baskets += [set(rng.sample(sorted(unit), 1)) for unit in units for _ in range(6)] + [set(), treated]
    stores = [rng.choice(["north", "south", None, ""]) for _ in baskets]
    rows = [
        [
            (item, rng.choice([1, 2, 6]), rng.choice("xy"))
            for item in sorted(basket)
            for _ in range(rng.choice([1, 1, 2]))
        ]
        or [(None, None, None)]
        for basket in baskets
    ]
    other = [[row for row in held if row[0] not in treated] for held in rows]

    def kind(k):
        return bool(other[k]), "within" in terms and stores[k], "keep" in terms and "i1" in baskets[k]

    moved = [list(held) for held in other]
    alike = defaultdict(list)
    for k in range(len(baskets)):
        alike[kind(k)].append(k)
    for (has_others, *_), places in alike.items():
        for parts in [[unit] for unit in units] if has_others else [units]:
            for origin, k in zip(places, rng.sample(places, len(places)), strict=True):
                moved[k] += [row for row in rows[origin] if any(row[0] in unit for unit in parts)]

    def table(contents, again):
        lines = []
        for k, held in enumerate(contents):
            emptied = again and not other[k]
            store = rng.choice(["north", "west"]) if emptied and "within" not in terms else stores[k]
            lines += [(k + 900 * emptied, item, store, k % 40 + 50 * emptied, *own) for item, *own in held]
        rng.shuffle(lines)
        connection = duckdb.connect()
        connection.execute(
            "CREATE TABLE transactions (tid INT, item TEXT, store TEXT, household INT, quantity INT, note TEXT);"
            f"CREATE TABLE products AS SELECT unnest({BABY}) AS item, 'BABY' AS category"
        )
        connection.execute(
            f"INSERT INTO transactions SELECT {', '.join(['unnest(?)'] * 6)}", list(zip(*lines, strict=True))
        )
        return connection

    return table(rows, False), table(moved, True)


def release(connection, name, keep_tids, **terms):
    open_baskets(connection, table="transactions", catalogue="products").hide(**terms).to_table(
        name, keep_tids=keep_tids
    )
    return connection.execute(f"FROM {name}").fetchall()


@pytest.mark.parametrize("method", ["swap", "withhold"])
@pytest.mark.parametrize("case", CASES)
def test_the_release_does_not_depend_on_where_the_treated_items_were(case, method):
    terms, units = CASES[case]
    seed = list(CASES).index(case)
    terms = (
        terms
        | {"method": method, "seed": seed}
        | ({"keep": ["b => i1"]} if (case, method) == ("keep", "withhold") else {})
    )
    one, other = sources(seed, units, terms)
    assert Counter(one.execute("FROM transactions").fetchall()) != Counter(
        other.execute("FROM transactions").fetchall()
    )
    assert release(one, "shuffled", False, **terms) == release(other, "shuffled", False, **terms)
    kept = release(one, "kept", True, **terms)
    assert kept == release(other, "kept", True, **terms)

    # The other lines are as they were, in every column, and a swap keeps every total.
    treated, columns = set().union(*units), ", ".join(["tid", "item", *terms.get("carry", [])])
    source = one.execute(f"SELECT {'' if 'carry' in terms else 'DISTINCT'} {columns} FROM transactions").fetchall()
    untreated = [Counter(row for row in rows if row[1] and row[1] not in treated) for rows in (source, kept)]
    assert untreated[0] == untreated[1]
    own = [Counter((row[1], *row[4:]) for row in rows if row[1] in treated) for rows in (source, kept)]
    assert own[1] == (own[0] if method == "swap" else {})
    assert method == "withhold" or len({row[0] for row in kept}) == len({row[0] for row in source})
    if "within" in terms and method == "swap":
        assert Counter(row[1:3] for row in source if row[1]) == Counter(row[1:3] for row in kept if row[1])


@pytest.mark.parametrize("method", ["swap", "withhold"])
def test_the_same_for_a_table_of_attributes_whose_rows_have_no_ids(method, tmp_path):
    rng = random.Random(0)
    rows = [[rng.choice("pq"), rng.choice("st"), rng.choice("123")] for _ in range(200)]
    smells = [kind if rng.random() < 0.8 else rng.choice("n?") for kind, *_ in rows]
    for name in ("one", "other"):
        lines = [",".join([*row, smell]) for row, smell in zip(rows, smells, strict=True)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["kind,shape,size,smell", *lines]))
        plan = open_baskets(tmp_path / f"{name}.csv", layout="wide").hide(
            itemsets=["smell=p,kind=p"], method=method, seed=1
        )
        plan.write(tmp_path / f"{name}.out.csv")
        rng.shuffle(smells)
        rng.shuffle(rows)
    assert (tmp_path / "one.out.csv").read_text() == (tmp_path / "other.out.csv").read_text()


def test_the_vacant_baskets_are_all_filled_and_every_parcel_has_a_seat():
    rng = random.Random(0)
    for _ in range(500):
        vacant, seats = rng.randint(1, 30), rng.choice([0, 1, 5, 1000])
        parcels = [rng.randint(1, vacant + seats) for _ in range(rng.randint(1, 4))]
        if sum(parcels) >= vacant:
            ends = share_out(vacant, parcels, [seats] * len(parcels), rng.uniform(0.01, 0.99))
            assert ends[-1] == vacant
            assert all(
                end - start <= n <= seats + end for n, start, end in zip(parcels, [0, *ends], ends, strict=False)
            )
