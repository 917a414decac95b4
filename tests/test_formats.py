"""Files that a released version wrote still open, whole. Version 0.1.0 made these from its source.csv."""

import gzip
import json

import pytest
from helpers import ROOT, bag, connect, csv_baskets, stored_baskets

from coherent_sql import open_baskets, read_rules

OLD = ROOT / "fixtures/formats/0.1.0"


def unpacked(name, folder):
    if not name.endswith(".duckdb"):
        return OLD / name
    (folder / name).write_bytes(gzip.decompress((OLD / f"{name}.gz").read_bytes()))
    return folder / name


def test_a_loaded_database(tmp_path):
    assert list(open_baskets(unpacked("loaded.duckdb", tmp_path)).mine()) == list(
        open_baskets(OLD / "source.csv").mine()
    )


@pytest.mark.parametrize("name", ["release.csv", "release.parquet", "release.duckdb"])
def test_a_release_and_its_policy_give_the_old_audit(name, tmp_path):
    release = open_baskets(unpacked(name, tmp_path))
    new = json.loads(
        json.dumps(release.verify(OLD / "policy.toml", original=open_baskets(OLD / "source.csv")).to_dict())
    )
    old = json.loads((OLD / "audit.json").read_text())
    assert old.keys() <= new.keys()
    for key in [
        "family",
        "hidden",
        "baskets",
        "rows_added",
        "secrets",
        "rules_before",
        "rules_lost",
        "rules_created",
        "drift",
    ]:
        assert new[key] == old[key], key


def test_an_old_policy_still_inserts_baskets():
    connection = connect([["unused"]])
    open_baskets(OLD / "source.csv").hide(OLD / "policy.toml").to_table("released", connection)
    assert bag(csv_baskets(OLD / "source.csv")) < bag(stored_baskets(connection, "released"))


@pytest.mark.parametrize("name", ["rules.csv", "rules.json", "rules.parquet"])
def test_rule_files(name):
    def counts(rules):
        return [(rule.antecedent, rule.consequent, rule.n_both, rule.n_neither, rule.scd) for rule in rules]

    assert counts(read_rules(OLD / name)) == counts(open_baskets(OLD / "source.csv").mine())
