"""The same baskets, however they are saved, read the same."""

import csv
import random
import subprocess
import sys
from collections import defaultdict

import pytest
from load.forms import EXACT, PLAIN

from coherent_sql import open_baskets

AWKWARD = [
    "nuts, salted", '12" pizza', '"quoted"', "a => b", "O'Brien", "NULL", "NA", "NaN", "#10", "env #10", "007",
    "7", "7.0", "1e3", "true", "a;b", "a|b", "a\tb", "two\nlines", "back\\slash", "\\n", "=1+1", "<script>",
    "'); DROP TABLE t;--", "[red]x", "{x}", "%", "é", "日本茶", "🍵", "2026-01-01", "a/b~c", "{{ x }}",
]  # fmt: skip


def rules(source):
    return [(r.antecedent, r.consequent, r.n_both, r.n_neither) for r in open_baskets(source).mine()]


@pytest.mark.parametrize("form", EXACT | PLAIN)
def test_the_bakery_gives_its_15_rules(form, bakery, tmp_path):
    by_tid = defaultdict(list)
    for line in csv.DictReader(bakery.read_text().splitlines()):
        by_tid[line["tid"]].append(line["item"])
    found = rules((EXACT | PLAIN)[form](tmp_path, list(by_tid.values())))
    assert len(found) == 15
    assert found == rules(bakery)


@pytest.mark.parametrize("form", EXACT)
def test_awkward_names_come_back(form, baskets, tmp_path):
    draw = random.Random(form)
    written = [draw.sample(AWKWARD, draw.randint(1, 6)) for _ in range(40)]
    assert baskets(EXACT[form](tmp_path, written)) == sorted(map(sorted, written))


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".duckdb"])
@pytest.mark.parametrize(
    "others",
    [
        [[name] for name in AWKWARD] + [[], ["'=x"], ["item"], ["a\r\nb"]],
        [["a;b;c"], ["d,e"], ["f\tg"]],
        [["1"], ["0"], []],
        [["['a', 'b']"]],
    ],
)
def test_a_release_reads_back_with_no_options(suffix, others, baskets, tmp_path):
    source = open_baskets([["1", "0"], ["1", "0"], *others, *others, *others])
    with source.hide(itemsets=[("1", "0")], fewest_rows=True) as plan:
        plan.write(tmp_path / f"release{suffix}")
        expected = [["1", "0"], ["1", "0"], *others * 3, *plan.inserted()]
    assert baskets(tmp_path / f"release{suffix}") == sorted(map(sorted, expected))


def test_standard_input(bakery):
    command = [sys.executable, bakery.parent.parent / "cli.py", "mine", "-", "--format", "csv"]
    done = subprocess.run(command, input=bakery.read_bytes(), capture_output=True, check=True)
    assert len(done.stdout.splitlines()) == 1 + 15
