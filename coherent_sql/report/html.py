"""Offline HTML pages. Users' text reaches them only through Jinja's escaping or the DOM's textContent."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from coherent_sql.report.export import Export
from coherent_sql.syntax import show_itemset, show_rule

MOST_RULES = 100_000
MOST_LISTED = 200
ARROWS = {"coherent": "⇔", "negative": "⇔ not", "classic": "⇒"}


def rules_page(rules: Export, summary: Mapping[str, Any], total: int) -> str:
    ((rows,),) = rules.runner.rows("report/page_rows", table=rules.table, columns=rules.columns, limit=MOST_RULES)
    return _render(
        "rules.html",
        summary=summary,
        total=total,
        most=MOST_RULES,
        settings={"columns": list(rules.columns), "arrow": ARROWS[summary["kind"]], "kind": summary["kind"]},
        # JSON has < only inside strings, where an escape means the same and cannot end the script element.
        rows=(rows or "[]").replace("<", "\\u003c"),
    )


def audit_page(report: Mapping[str, Any]) -> str:
    """From `Audit.to_dict` or `Verdict.to_dict`."""

    def name(pattern: Mapping[str, Any]) -> str:
        if not pattern.get("consequent"):
            return show_itemset(pattern.get("items") or pattern["antecedent"])
        return show_rule(pattern["antecedent"], pattern["consequent"], ARROWS[report["family"]])

    secrets = report.get("secrets") or [check | {"after": check} for check in report.get("checks", [])]
    secrets = sorted(secrets, key=lambda secret: not secret["after"]["exposed"])
    return _render("audit.html", report=report, secrets=secrets, name=name, most=MOST_LISTED)


def _render(page: str, **values: object) -> str:
    loader = PackageLoader("coherent_sql.report", "page")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update(n=lambda value: f"{value:,}", percent=lambda value: f"{value:.2%}")
    return environment.get_template(page).render(values)
