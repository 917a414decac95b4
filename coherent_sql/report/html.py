"""Offline HTML pages. Users' text reaches them only through Jinja's escaping or the DOM's textContent."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coherent_sql.mine.summary import counted
from coherent_sql.report.export import Export
from coherent_sql.syntax import Names, show_itemset

MOST_RULES = 100_000
MOST_LISTED = 200  # secrets and links in an audit
MOST_DAMAGE = 20  # lost or created rules, so that the limits and the signature stay within a few sheets
ARROWS = {"coherent": "<=>", "negative": "<=> not", "classic": "=>", "link": "=>", "apart": "=>"}
PAIRS = {"link": "link", "apart": "mutually avoiding pair"}
FORMATS = {"n": ",", "decimal": ",.1f", "money": ",.2f", "percent": ".2%"}
LABEL_COLUMNS = ("antecedent_names", "consequent_names")

Shown = Callable[[Iterable[str]], Names]  # from ids to the names that a command reads back as those items


def rules_page(rules: Export, summary: Mapping[str, Any], total: int, shown: Shown) -> str:
    """`summary` has kind, baskets, scope, remark, reading, source, by, and the words of a command that reads the
    source. For no rules, it also has why_empty and near_misses.
    """
    columns, kind = rules.columns, summary["kind"]
    noun = "near-coherent pair" if "closeness" in columns else PAIRS.get(kind, f"{kind} rule")
    heading = f"{counted(total, noun)} in {counted(summary['baskets'], 'basket')}"
    shared = {"summary": summary, "heading": heading, "total": total, "most": MOST_RULES}
    if not total:
        return _render("rules/empty.html", name=_namer(shown, ARROWS[kind]), **shared)

    stored = {name: type_ for name, type_ in columns.items() if name not in LABEL_COLUMNS}
    first: dict[str, Any] = {"table": rules.table, "limit": MOST_RULES}
    ((rows,),) = rules.runner.rows("report/html.rows", columns=stored, **first)
    settings = {
        "kind": kind,
        "arrow": ARROWS[kind],
        "baskets": summary["baskets"],
        "hideable": kind != "negative",  # a secret is a link between items, never an absence
        "by": summary["by"],
        "command": ["coherent-sql", "hide", *summary["words"]],
        "release": "release.parquet" if "spark" in summary["words"] else "release.csv",
        "columns": list(columns),
        "stored": list(stored),
        "items": _items(rules, shown),
        "groups": rules.runner.rows("report/html.groups", **first) if "group" in columns else [],
    }
    # JSON has < only inside strings, where an escape means the same and cannot end the script element.
    rows = rows.replace("<", "\\u003c")
    return _render("rules/page.html", settings=settings, rows=rows, **_datatables(), **shared)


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
    """Writes the record of a rule or an itemset so that it can be pasted back, and no name changes sides."""

    def name(pattern: Mapping[str, Any]) -> str:
        sides = [shown(pattern[key]) for key in ("items", "antecedent", "consequent") if pattern.get(key)]
        # The blank after a comma lets a line break between two names.
        isolated = ([Markup("<bdi>{}</bdi>").format(show_itemset([item])) for item in side] for side in sides)
        return Markup(" {} ").format(arrow).join(map(Markup(", ").join, isolated))

    return name


def _items(rules: Export, shown: Shown) -> list[dict[str, str]]:
    """Each item's id, its label, a name that no other item has, and how a rule spells the id and that name."""
    labelled = LABEL_COLUMNS[0] in rules.columns
    rows = rules.runner.rows("report/html.items", table=rules.table, labelled=labelled, limit=MOST_RULES)
    return [
        {
            "id": item,
            "label": label,
            "name": name,
            "quotedId": show_itemset([item]),
            "quotedLabel": show_itemset([name]),
        }
        for (item, label), name in zip(rows, shown(item for item, _ in rows), strict=True)
    ]


def _datatables() -> dict[str, str]:
    """The DataTables module that itables ships, in base64, and its licence notices as text."""
    from itables.options import dt_bundle  # slow to import, and only this page needs it

    bundle = Path(dt_bundle).read_bytes()
    notices = re.findall(r"/\*!(.*?)\*/", bundle.decode(), re.DOTALL)
    return {"datatables": b64encode(bundle).decode(), "notices": "\n\n".join(map(str.strip, notices))}


def _render(page: str, **values: object) -> str:
    loader = PackageLoader("coherent_sql.report", "page")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update({name: partial(_number, spec) for name, spec in FORMATS.items()}, counted=counted)
    return environment.get_template(page).render(values)


def _number(spec: str, value: float | None) -> str:
    return "" if value is None else format(value, spec)
