"""The parts of an audit that the terminal, notebooks and the page share. They take its `to_dict()`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from coherent_sql.audit.verdict import some
from coherent_sql.mine.summary import counted
from coherent_sql.syntax import show_itemset

SHOWN = 20

Report = Mapping[str, Any]
Rows = tuple[list[str], list[list[object]]]


def labelled(report: Report, names: Iterable[str]) -> list[str]:
    return [report["labels"].get(name, name) for name in names]


def state(view: Report) -> str:
    return "LINKED" if view["linked"] else "APART" if view["apart"] else "no link"


def links_in_order(report: Report) -> list[Report]:
    """Those that show first."""
    return sorted(report["links"], key=lambda link: state(link["after"]) == "no link")


def link_table(report: Report, most: int = SHOWN) -> Rows:
    """The recipient's view of each pair. The place is the second item's among the first's recommendations."""
    links = links_in_order(report)[:most]
    compared = any("before" in link for link in links)
    rows: list[list[object]] = []
    for link in links:
        x, y = (show_itemset(labelled(report, link[side])) for side in ("antecedent", "consequent"))
        name = f"{x},{y}" if len(link["antecedent"] + link["consequent"]) == 2 else f"{x} <=> {y}"
        name += "" if link["group"] is None else f" in {link['group']!r}"
        for time in (time for time in ("before", "after") if time in link):
            view = link[time]
            figures = [view["n_both"], float(view["chance"]), float(view["lift"]), view["place"]]
            rows.append([name, *[time] * compared, *figures, state(view)])
            name = ""
    return ["pair", *[""] * compared, "together", "by chance", "lift", "recommended at", ""], rows


def release_table(releases: Sequence[Report]) -> Rows:
    """The releases of a ledger."""
    keys = ["date", "name", "method", "new", "repeated", "source", "table", "where"]
    keys = [key for key in keys if any(entry.get(key) is not None for entry in releases)]
    titles = {"name": "release", "new": "new baskets"}
    return [titles.get(key, key) for key in keys], [[entry.get(key) for key in keys] for entry in releases]


def change_text(report: Report) -> str:
    """What became of the baskets, in a few words."""
    if not report["changed"]:
        return "No basket was changed"
    if report["goal"] == "rule" and report["rows_added"] > 0:
        return f"{counted(report['rows_added'], 'basket')} added"
    # Without the plan, a move between two alike baskets cannot be seen.
    at_least = "at least " if report["seed"] is None else ""
    changes = [f"{at_least}{counted(report['lines_moved'], 'line')} moved"] * bool(report["lines_moved"])
    changes += [
        f"{counted(report[f'lines_{way}'], 'line')} {way}" for way in ("removed", "added") if report[f"lines_{way}"]
    ]
    text = ", ".join(changes) or "lines were moved, and every item's total is as in the source"
    return text[0].upper() + text[1:]


def losses(report: Report) -> list[str]:
    """What is gone altogether."""
    gone = [f"All lines of {some(labelled(report, report['items_gone']))} are gone."] if report["items_gone"] else []
    fewer = -report["rows_added"]
    return gone + ([f"The release has {counted(fewer, 'basket')} fewer than the source."] if fewer > 0 else [])


def size_text(report: Report) -> str:
    size = change_text(report)
    if report["goal"] == "rule" and report["changed"]:
        size += f" to {report['baskets_before']:,}"
    elif report["edits"]:
        size += f": {report['share_of_lines_changed']:.2%} of all lines"
    if report["lower_bound"] is not None:
        size += f" (lower bound {report['lower_bound']:,}{', proven minimal' if report['proven_minimal'] else ''})"
    return " ".join([f"{size}.", *losses(report)])


def treated_text(report: Report) -> str | None:
    units: dict[str, str] = {}
    for unit in report["treated"]:
        several = f"{counted(len(unit['items']), 'item')}, " if len(unit["items"]) > 1 else ""
        units.setdefault(
            unit["name"], f"{labelled(report, [unit['name']])[0]} ({several}{counted(unit['lines'], 'line')})"
        )
    if not units:
        return None
    return f"{some(units.values())}, {'dealt into random baskets' if report['method'] == 'swap' else 'left out'}"


def largest_drift(value: Report) -> Report | None:
    """The item or category whose money moved by the largest share."""
    drifts = value["categories"] + value["items"]
    return max(drifts, key=lambda d: abs(d["after"] / d["before"] - 1) if d["before"] else float("inf"), default=None)
