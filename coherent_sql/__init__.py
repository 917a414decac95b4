"""Mine coherent and classic rules, hide chosen ones, and prove they are hidden."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from coherent_sql.errors import (
    CannotHideError,
    CoherentSqlError,
    EngineError,
    InputError,
    LimitError,
    OptionError,
    OutputError,
    UnknownItemError,
)

if TYPE_CHECKING:
    from coherent_sql.api.baskets import Baskets, PreparedBaskets, open_baskets
    from coherent_sql.api.inspect import Explanation, Info
    from coherent_sql.api.ledgers import LedgerSummary, read_ledger
    from coherent_sql.api.plan import Plan
    from coherent_sql.api.recommendations import Recommendations
    from coherent_sql.api.results import Families, Itemsets, Links, Rules
    from coherent_sql.api.rows import Family, Itemset, Recommendation, Rule, ScoredRule, read_rules
    from coherent_sql.api.scores import Scores
    from coherent_sql.api.scripts import Script, sql_script
    from coherent_sql.api.verdict import Verdict
    from coherent_sql.audit.audit import Audit
    from coherent_sql.policy import Policy

# Imported on first use, so that a command loads only what it runs.
_HOMES = {
    "api.baskets": ["Baskets", "PreparedBaskets", "open_baskets"],
    "api.inspect": ["Explanation", "Info"],
    "api.ledgers": ["LedgerSummary", "read_ledger"],
    "api.plan": ["Plan"],
    "api.recommendations": ["Recommendations"],
    "api.results": ["Families", "Itemsets", "Links", "Rules"],
    "api.rows": ["Family", "Itemset", "Recommendation", "Rule", "ScoredRule", "read_rules"],
    "api.scores": ["Scores"],
    "api.scripts": ["Script", "sql_script"],
    "api.verdict": ["Verdict"],
    "audit.audit": ["Audit"],
    "policy": ["Policy"],
}

__all__ = [
    "Audit", "Baskets", "CannotHideError", "CoherentSqlError", "EngineError", "Explanation", "Families", "Family",
    "Info", "InputError", "Itemset", "Itemsets", "LedgerSummary", "LimitError", "Links", "OptionError", "OutputError",
    "Plan", "Policy", "PreparedBaskets", "Recommendation", "Recommendations", "Rule", "Rules", "ScoredRule", "Scores",
    "Script", "UnknownItemError", "Verdict", "open_baskets", "read_ledger", "read_rules", "sql_script",
]  # fmt: skip

logging.getLogger(__name__).addHandler(logging.NullHandler())

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
