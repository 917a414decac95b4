"""The parts of a verdict or an audit that the terminal and notebooks share. They take its `to_dict()`."""

from collections.abc import Iterable, Mapping
from typing import Any

from coherent_sql.syntax import show_itemset

SHOWN = 20

Report = Mapping[str, Any]


def labelled(report: Report, names: Iterable[str]) -> list[str]:
    return [report["labels"].get(name, name) for name in names]


def link_table(report: Report) -> tuple[list[str], list[list[object]]]:
    """The recipient's view of each pair, those that show first."""
    links = sorted(report["links"], key=lambda link: not link["after"]["linked"])
    times = ["before", "after"] if links and "before" in links[0] else ["after"]
    rows: list[list[object]] = []
    for link in links[:SHOWN]:
        name = show_itemset(labelled(report, [link["item"], link["partner"]]))
        name += "" if link["group"] is None else f" in {link['group']!r}"
        for time in times:
            view = link[time]
            figures = [view["n_both"], float(view["chance"]), float(view["lift"]), view["place"]]
            rows.append(
                [name, *([time] if len(times) > 1 else []), *figures, "LINKED" if view["linked"] else "no link"]
            )
            name = ""
    return ["pair", *[""] * (len(times) - 1), "together", "by chance", "lift", "recommended at", ""], rows


def size_text(report: Report) -> str:
    if report["goal"] == "rule":
        size = f"Rows added: {report['rows_added']:,} to {report['baskets_before']:,} baskets"
    elif report["changed"] and not report["edits"]:
        return "Lines changed: some were moved, and every item's total is as in the source"
    else:
        lines = f"{report['lines_removed']:,} removed and {report['lines_added']:,} added"
        size = f"Lines changed: {lines}, {report['share_of_lines_changed']:.2%} of all"
    if report["lower_bound"] is None:
        return size
    return f"{size} (lower bound {report['lower_bound']:,}{', proven minimal' if report['proven_minimal'] else ''})"
