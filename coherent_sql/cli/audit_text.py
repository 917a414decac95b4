"""Verdicts and audits as terminal text, from their `to_dict()`."""

from collections.abc import Iterator, Sequence
from typing import Any

from coherent_sql.report.audit_tables import SHOWN, Report, labelled, link_table, size_text
from coherent_sql.report.text import printable, table
from coherent_sql.syntax import show_itemset, show_rule

NAMED = 5
CELLS = ["both", "X only", "Y only", "neither", "scd", "confidence", "lift"]
FIGURES = ["n_both", "n_antecedent_only", "n_consequent_only", "n_neither", "scd", "confidence", "lift"]


def report_text(report: Report) -> str:
    is_audit = "secrets" in report
    facts = _audit_facts(report) if is_audit else [f"Scope: {report['scope']['hidden']}."]
    parts = [
        printable(report["verdict"]),
        _rows(*link_table(report), len(report["links"])),
        _secrets(report) if is_audit else _checks(report),
        "\n".join(map(printable, facts)),
        "\n".join(map(printable, [*report["notes"], report["test"], *(report["limits"] if is_audit else ())])),
    ]
    return "\n\n".join(filter(None, parts))


def _checks(report: Report) -> str:
    checks = sorted(report["checks"], key=lambda check: not check["exposed"])
    rows = [[_name(report, check), *_cells(check)] for check in checks[:SHOWN]]
    return _rows(["checked", *CELLS, ""], rows, len(checks))


def _secrets(report: Report) -> str:
    secrets = sorted(report["secrets"], key=lambda s: (not s["after"]["exposed"], not s["before"]["exposed"]))
    rows = [
        [_name(report, secret) if time == "before" else "", time, *_cells(secret[time])]
        for secret in secrets[:SHOWN]
        for time in ("before", "after")
    ]
    return _rows(["secret", "", *CELLS, ""], rows, len(secrets))


def _audit_facts(report: Report) -> Iterator[str]:
    yield f"Hiding failure: {report['hiding_failure']:.0%}"
    yield size_text(report)
    for kind in (kind for kind in ("itemsets", "rules") if f"{kind}_before" in report):
        lost, created = (_some(report, report[f"{kind}_{what}"]) for what in ("lost", "created"))
        yield f"Other {kind} lost: {report[f'n_{kind}_lost']:,} of {report[f'{kind}_before']:,}{lost}"
        yield f"{kind.capitalize()} lost in all, with those of the secrets: {report[f'{kind}_lost_with_secrets']:,}"
        yield f"{kind.capitalize()} created: {report[f'n_{kind}_created']:,}{created}"
    if report["damage_bound"]:
        harmed = "rules lost or created" if report["policy"].keys() & {"rules", "items"} else "itemsets lost"
        yield f"Lower bound on {harmed}: {report['damage_bound']:,}"
    drifts = (
        f"{show_itemset(labelled(report, [d['item']]))} {d['support_before']:.2%} to {d['support_after']:.2%}"
        for d in report["drift"][:NAMED]
    )
    yield f"Largest drifts in support: {'; '.join(drifts) or 'none'}"
    sellers, partners = report["top_sellers"], report["top_recommendations"]
    yield (
        f"Of the {sellers['of']} best sellers, {sellers['unchanged']} still are, "
        f"and {partners['unchanged']} keep their first recommendation among them"
    )
    yield from _money(report, report["value"]) if report["value"] else ()
    yield f"Hidden means: {report['scope']['hidden']}"
    yield f"Damage is counted over: {report['scope']['damage']}"
    yield from (f"Hash of {role.replace('policy_', 'policy ')}: {digest}" for role, digest in report["hashes"].items())
    if report["seed"] is not None:
        yield f"Seed (private): {report['seed']}"


def _money(report: Report, value: Any) -> Iterator[str]:
    exact = "" if value["items"] else ", and exact for every item"
    yield f"Total {value['column']}: {_change(value)}{exact}"
    for kind, each in [("categories", "category"), ("items", "item")]:
        drifts = [f"{labelled(report, [d['name']])[0]} {_change(d)}" for d in value[kind][:NAMED]]
        yield from [f"Largest drifts in {value['column']} by {each}: {'; '.join(drifts)}"] if drifts else ()


def _change(money: Any) -> str:
    before, after = money["before"], money["after"]
    return f"{before:,.2f} to {after:,.2f}" + (f" ({(after - before) / abs(before):+.1%})" if before else "")


def _rows(header: list[str], rows: list[list[object]], total: int) -> str:
    more = f"\n... and {total - SHOWN:,} more; --format json or --report gives all." if total > SHOWN else ""
    return table(header, rows) + more if rows else ""


def _some(report: Report, changed: Sequence[Any]) -> str:
    names = [_name(report, rule) for rule in changed[:NAMED]] + ["..."] * (len(changed) > NAMED)
    return f" ({'; '.join(names)})" if names else ""


def _name(report: Report, rule: Any) -> str:
    x, y = labelled(report, rule.get("items") or rule["antecedent"]), labelled(report, rule.get("consequent", ()))
    group = "" if rule.get("group") is None else f" in {rule['group']!r}"
    return (show_rule(x, y, report["arrow"]) if y else show_itemset(x)) + group


def _cells(cells: Any) -> list[object]:
    *counts, confidence, lift = (cells[figure] for figure in FIGURES)
    ratios = (None if ratio is None else float(ratio) for ratio in (confidence, lift))
    return [*counts, *ratios, "EXPOSED" if cells["exposed"] else "does not hold"]
