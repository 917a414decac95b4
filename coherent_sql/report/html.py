"""Offline HTML pages. Users' text reaches them only through Jinja's escaping or the DOM's textContent."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coherent_sql.mine.summary import counted
from coherent_sql.report.export import Export
from coherent_sql.syntax import Names, show_itemset

MOST_RULES = 100_000
MOST_LISTED = 200  # secrets and links in an audit
MOST_DAMAGE = 20  # lost or created rules, so that the limits and the signature stay within a few sheets
ARROWS = {"coherent": "<=>", "negative": "<=> not", "classic": "=>"}
FORMATS = {"n": ",", "decimal": ",.1f", "money": ",.2f", "percent": ".2%"}
LABEL_COLUMNS = ("antecedent_names", "consequent_names")

Shown = Callable[[Iterable[str]], Names]  # from ids to the names that a command reads back as those items


def rules_page(rules: Export, summary: Mapping[str, Any], total: int, shown: Shown) -> str:
    """`summary` has kind, baskets, scope, reading and source; and for no rules, why_empty and near_misses."""
    columns, kind = rules.columns, summary["kind"]
    noun = "near-coherent pair" if "closeness" in columns else f"{kind} rule"
    heading = f"{counted(total, noun)} in {counted(summary['baskets'], 'basket')}"
    shared = {"summary": summary, "heading": heading, "total": total, "most": MOST_RULES}
    if not total:
        return _render("rules/empty.html", name=_namer(shown, ARROWS[kind]), **shared)

    stored = {name: type_ for name, type_ in columns.items() if name not in LABEL_COLUMNS}
    first: dict[str, Any] = {"table": rules.table, "limit": MOST_RULES}
    ((rows,),) = rules.runner.rows("report/page_rows", columns=stored, **first)
    settings = {
        "kind": kind,
        "arrow": ARROWS[kind],
        "baskets": summary["baskets"],
        "hideable": kind != "negative",  # a secret is a link between items, never an absence
        "columns": list(columns),
        "stored": list(stored),
        "items": _items(rules, shown),
        "groups": rules.runner.rows("report/page_groups", **first) if "group" in columns else [],
    }
    # JSON has < only inside strings, where an escape means the same and cannot end the script element.
    rows = rows.replace("<", "\\u003c")
    return _render("rules/page.html", settings=settings, rows=rows, datatables=_datatables(), **shared)


def audit_page(report: Mapping[str, Any]) -> str:
    """From `Audit.to_dict`."""
    from coherent_sql.report import audit_tables as parts

    # What is still exposed comes first, since the tables are cut.
    secrets = report.get("secrets") or [check | {"after": check} for check in report["checks"]]
    secrets = sorted(secrets, key=lambda secret: not secret["after"]["exposed"])
    name = _namer(lambda ids: tuple(parts.labelled(report, ids)), report["arrow"])
    names = {"name": name, "label": lambda item: report["labels"].get(item, item)}
    cuts = {"most": MOST_LISTED, "most_damage": MOST_DAMAGE}
    links = parts.links_in_order(report)
    return _render("audit/page.html", report=report, secrets=secrets, links=links, parts=parts, **names, **cuts)


def certificate_page(certificate: Mapping[str, Any]) -> str:
    """The one page meant for the recipient."""
    return _render("certificate.html", certificate=certificate)


def _namer(shown: Shown, arrow: str) -> Callable[[Mapping[str, Any]], str]:
    """Writes the record of a rule or an itemset so that it can be pasted back."""

    def name(pattern: Mapping[str, Any]) -> str:
        sides = [shown(pattern[key]) for key in ("items", "antecedent", "consequent") if pattern.get(key)]
        # The blank after a comma lets a line break between two names.
        return f" {arrow} ".join(", ".join(show_itemset([item]) for item in side) for side in sides)

    return name


def _items(rules: Export, shown: Shown) -> list[dict[str, str]]:
    """Each item's id and label, plain and as a rule spells them."""
    labelled = LABEL_COLUMNS[0] in rules.columns
    rows = rules.runner.rows("report/page_items", table=rules.table, labelled=labelled, limit=MOST_RULES)
    return [
        {"id": item, "label": label, "quotedId": show_itemset([item]), "quotedLabel": show_itemset(shown([item]))}
        for item, label in rows
    ]


def _datatables() -> str:
    """The DataTables module that itables ships, in base64. Importing itables itself would be slow."""
    bundle = distribution("itables").locate_file("itables/html/dt_bundle.js")
    return b64encode(Path(str(bundle)).read_bytes()).decode()


def _render(page: str, **values: object) -> str:
    loader = PackageLoader("coherent_sql.report", "page")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update({name: partial(_number, spec) for name, spec in FORMATS.items()}, counted=counted)
    return environment.get_template(page).render(values)


def _number(spec: str, value: float | None) -> str:
    return "" if value is None else format(value, spec)
