"""Files that a released version wrote still open, whole. Each made those in its folder from its source.csv."""

import gzip
import json
import shutil

import pytest
from helpers import ROOT, bag, connect, csv_baskets, stored_baskets

from coherent_sql import open_baskets, read_ledger, read_rules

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


def test_a_ledger_of_format_1_sends_its_baskets_as_they_went(tmp_path):
    folder = shutil.copytree(ROOT / "fixtures/formats/0.2.0", tmp_path / "old")
    source, old = folder / "source.csv", (folder / "release.csv").read_text()
    assert [(entry["name"], entry["new"]) for entry in read_ledger(folder / "sent.ledger").releases] == [
        ("first.csv", 45),
        ("release.csv", 45),
    ]
    for name in ("from-format-1.csv", "from-format-2.csv"):
        plan = open_baskets(source).hide(folder / "policy.toml")
        plan.write(folder / name)
        assert (folder / name).read_text() == old
        assert "90 baskets went out under the swap of 0.2.0" in plan.audit.notes[-1]
    source.write_text(source.read_text() + "".join(f"{100 + k},i{k % 5},north,1\n" for k in range(30)))
    open_baskets(source).hide(folder / "policy.toml").write(folder / "grown.csv")
    assert (folder / "grown.csv").read_text().startswith(old)


def test_a_release_with_carried_columns_gives_the_keys_of_its_old_audit():
    folder = ROOT / "fixtures/formats/0.2.0"
    old = json.loads((folder / "audit.json").read_text())
    verdict = open_baskets(folder / "release.csv").verify(
        folder / "policy.toml", original=open_baskets(folder / "source.csv")
    )
    new = json.loads(json.dumps(verdict.to_dict()))
    assert (old.keys() <= new.keys(), new["secrets"]) == (True, old["secrets"])
