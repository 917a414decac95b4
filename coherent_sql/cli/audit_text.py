"""An audit as terminal text, from its `to_dict()`: a short account for `hide` or `verify`, or the whole."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from coherent_sql.audit.verdict import some
from coherent_sql.mine.summary import counted
from coherent_sql.report.audit_tables import SHOWN, Report, labelled, link_table, size_text, treated_text
from coherent_sql.report.text import printable, table
from coherent_sql.syntax import show_itemset, show_rule

FEW = 3  # rows of a table in verify's short account
CELLS = ["both", "X only", "Y only", "neither", "scd", "conf.", "lift"]
FIGURES = ["n_both", "n_antecedent_only", "n_consequent_only", "n_neither", "scd", "confidence", "lift"]


def hide_text(report: Report) -> str:
    """The verdict, what was treated, and the cost."""
    return _lines([*_summary(report), _strongest_pair(report), *report["notes"]])


def verify_text(report: Report) -> str:
    """The verdict, and the first of the figures behind it."""
    # For the goal link, the rules are worth a table of their own only while some hold.
    rules = _rules(report, FEW) if report["goal"] != "link" or report["exposed"] else ""
    return _paragraphs(_lines(_summary(report)), _links(report, FEW), rules, _lines(_notes(report)))


def whole_text(report: Report) -> str:
    tables = _links(report, SHOWN), _rules(report, SHOWN)
    return _paragraphs(_lines(_summary(report)), *tables, _lines(_details(report)), _lines(_notes(report)))


def _summary(report: Report) -> Iterator[str | None]:
    yield report["verdict"]
    yield report["advice"]
    if treated := treated_text(report):
        yield f"Treated: {treated}."
    if "secrets" not in report:
        return
    yield size_text(report)
    for kind in _kinds(report):
        lost, created, before = (report[key] for key in (f"n_{kind}_lost", f"n_{kind}_created", f"{kind}_before"))
        around = " that hold a treated item" if report["treated"] else ""
        if before or created:
            yield f"Other {kind} lost: {lost:,} of the {before:,}{around}. Created: {created:,}."
    if value := report["value"]:
        yield f"Total {value['column']}: {_change(value)}{'' if value['items'] else ', and exact for every item'}."


def _strongest_pair(report: Report) -> str | None:
    """What became of it. Where a link still shows, the verdict has the figures."""
    links = [link for link in report["links"] if "before" in link and link["after"]["chance"]]
    if report["linked"] or not links:
        return None
    link = min(links, key=lambda link: link["before"]["p_value"])
    x, y = (" + ".join(labelled(report, link[side])) for side in ("antecedent", "consequent"))
    before, after = link["before"], link["after"]
    return (
        f"{x} and {y} shared {counted(before['n_both'], 'basket')}, and now {after['n_both']:,}, "
        f"where chance gives {after['chance']:,.1f}."
    )


def _notes(report: Report) -> Iterator[str | None]:
    yield report["sensitivity"]
    if report["siblings"]:
        pairs = (" with ".join(labelled(report, [s["sibling"], s["partner"]])) for s in report["siblings"])
        yield f"Sibling products that still show the link: {some(pairs, '; ')}."
    yield from report["notes"]


def _details(report: Report) -> Iterator[str | None]:
    if "secrets" in report:
        yield from _costs(report)
    yield f"Hidden means: {report['scope']['hidden']}."
    yield report["test"]
    yield from report["limits"]
    for entry in (report.get("ledger") or {}).get("earlier_releases", ()):
        yield f"Earlier release: {entry['name']}, on {entry['date']}"
    yield from (f"Hash of {role.replace('policy_', 'policy ')}: {digest}" for role, digest in report["hashes"].items())
    if report.get("seed") is not None:
        yield f"Seed (private): {report['seed']}"


def _costs(report: Report) -> Iterator[str]:
    yield f"Hiding failure: {report['hiding_failure']:.0%}"
    for kind in _kinds(report):
        for fate in (fate for fate in ("lost", "created") if report[f"{kind}_{fate}"]):
            names = (_name(report, rule) for rule in report[f"{kind}_{fate}"])
            yield f"{kind.capitalize()} {fate}: {some(names, '; ')}"
        yield f"{kind.capitalize()} lost in all, with those of the secrets: {report[f'{kind}_lost_with_secrets']:,}"
    if report["damage_bound"]:
        harmed = "rules lost or created" if report["policy"].keys() & {"rules", "items"} else "itemsets lost"
        yield f"Lower bound on {harmed}: {report['damage_bound']:,}"
    yield f"Damage is counted over: {report['scope']['damage']}."
    drifts = [
        f"{labelled(report, [d['item']])[0]} {d['support_before']:.2%} to {d['support_after']:.2%}"
        for d in report["drift"][:FEW]
    ]
    yield f"Largest drifts in support: {'; '.join(drifts) or 'none'}"
    sellers, partners = report["top_sellers"], report["top_recommendations"]
    yield (
        f"Of the {sellers['of']} best sellers, {sellers['unchanged']} still are, "
        f"and {partners['unchanged']} keep their first recommendation among them."
    )
    value = report["value"]
    for kind, each in [("categories", "category"), ("items", "item")] if value else []:
        if drifts := [f"{labelled(report, [d['name']])[0]} {_change(d)}" for d in value[kind][:FEW]]:
            yield f"Largest drifts in {value['column']} by {each}: {'; '.join(drifts)}"


def _links(report: Report, most: int) -> str:
    """While links show, what is left over is counted in links, as the verdict is."""
    header, rows = link_table(report, most)
    if report["n_links"] > most:
        return _table(header, rows, report["n_links"] - most, "links")
    return _table(header, rows, len(report["links"]) - most, "pairs with no link")


def _rules(report: Report, most: int) -> str:
    rules = report.get("secrets") or [check | {"after": check} for check in report["checks"]]
    rules = sorted(rules, key=lambda rule: [not rule.get(time, {}).get("exposed") for time in ("after", "before")])
    compared, rows = "secrets" in report, []
    for rule in rules[:most]:
        name = _name(report, rule)
        for time in (time for time in ("before", "after") if time in rule):
            rows.append([name, *[time] * compared, *_cells(rule[time])])
            name = ""
    return _table(["secret", *[""] * compared, *CELLS, ""], rows, len(rules) - most, "rules")


def _table(header: list[str], rows: Sequence[Sequence[object]], left: int, what: str) -> str:
    more = f"\n... and {left:,} more {what}; see --verbose, --format json or --report." if left > 0 else ""
    return table(header, rows) + more if rows else ""


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _lines(lines: Iterable[str | None]) -> str:
    return "\n".join(printable(line) for line in lines if line)


def _kinds(report: Report) -> list[str]:
    return [kind for kind in ("itemsets", "rules") if f"{kind}_before" in report]


def _change(money: Any) -> str:
    before, after = money["before"], money["after"]
    return f"{before:,.2f} to {after:,.2f}" + (f" ({(after - before) / abs(before):+.1%})" if before else "")


def _name(report: Report, rule: Any) -> str:
    x, y = labelled(report, rule.get("items") or rule["antecedent"]), labelled(report, rule.get("consequent", ()))
    group = "" if rule.get("group") is None else f" in {rule['group']!r}"
    return (show_rule(x, y, report["arrow"]) if y else show_itemset(x)) + group


def _cells(cells: Any) -> list[object]:
    *counts, confidence, lift = (cells[figure] for figure in FIGURES)
    ratios = (None if ratio is None else float(ratio) for ratio in (confidence, lift))
    return [*counts, *ratios, "EXPOSED" if cells["exposed"] else "does not hold"]
