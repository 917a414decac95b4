"""Verdicts and audits as terminal text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from coherent_sql.cli.console import printable, table
from coherent_sql.mine.summary import counted
from coherent_sql.syntax import Names, show_itemset, show_rule

if TYPE_CHECKING:
    from coherent_sql.api.verifying import Verdict
    from coherent_sql.audit.audit import Audit
    from coherent_sql.audit.damage import Pattern
    from coherent_sql.audit.verdict import Cells

SHOWN = 20
NAMED = 5
CELLS = ["both", "X only", "Y only", "neither", "scd", "confidence", "lift"]


def verdict_text(verdict: "Verdict") -> str:
    rows = [
        [_name(c.antecedent, c.consequent, verdict.family), *_cells(c.cells), _state(c.exposed)]
        for c in verdict.checks[:SHOWN]
    ]
    parts = [
        _headline(len(verdict.exposed), verdict.baskets),
        _rows(["checked", *CELLS, ""], rows, len(verdict.checks)),
    ]
    return "\n\n".join(filter(None, [*parts, f"Scope: {printable(verdict.scope)}."]))


def audit_text(audit: "Audit") -> str:
    secrets = sorted(audit.secrets, key=lambda s: (not s.exposed_after, not s.exposed_before))
    rows = []
    for s in secrets[:SHOWN]:
        rows.append(
            [
                _name(s.antecedent, s.consequent, audit.family),
                "before",
                *_cells(s.before),
                _state(s.exposed_before),
            ]
        )
        rows.append(["", "after", *_cells(s.after), _state(s.exposed_after)])
    facts = [f"Hiding failure: {audit.hiding_failure:.0%}", _size(audit)]
    for kind, harm in audit.damage.items():
        facts.append(f"Other {kind} lost: {len(harm.lost):,} of {harm.n_before:,}{_some(harm.lost, audit.family)}")
        facts.append(f"{kind.capitalize()} created: {len(harm.created):,}{_some(harm.created, audit.family)}")
    if audit.damage_bound:
        harmed = "rules lost or created" if audit.policy.rules or audit.policy.items else "itemsets lost"
        facts.append(f"Lower bound on {harmed}: {audit.damage_bound:,}")
    drifts = (f"{show_itemset([d.item])} {d.support_before:.2%} to {d.support_after:.2%}" for d in audit.drift[:NAMED])
    facts.append(f"Largest drifts in support: {'; '.join(drifts) or 'none'}")
    facts += [f"Hidden means: {audit.scope['hidden']}", f"Damage is counted over: {audit.scope['damage']}"]
    facts += [f"Hash of {role.replace('_', ' ')}: {digest}" for role, digest in audit.hashes.items()]
    if audit.seed is not None:
        facts.append(f"Seed (private): {audit.seed}")
    parts = [
        _headline(sum(s.exposed_after for s in secrets), audit.baskets_after),
        _rows(["secret", "", *CELLS, ""], rows, len(secrets)),
        "\n".join(map(printable, facts)),
        "\n".join([*map(printable, audit.notes), *audit.limits]),
    ]
    return "\n\n".join(filter(None, parts))


def _headline(exposed: int, baskets: int) -> str:
    where = f"in {counted(baskets, 'basket')}"
    return (
        f"EXPOSED: {exposed:,} still {'holds' if exposed == 1 else 'hold'} {where}."
        if exposed
        else f"HIDDEN: nothing is exposed {where}."
    )


def _size(audit: "Audit") -> str:
    if audit.family == "coherent":
        size = f"Rows added: {audit.rows_added:,} to {audit.baskets_before:,} baskets"
    else:
        share = audit.edits / max(1, audit.lines_before)
        size = f"Lines changed: {audit.lines_removed:,} removed and {audit.lines_added:,} added, {share:.2%} of all"
    if audit.lower_bound is None:
        return size
    return f"{size} (lower bound {audit.lower_bound:,}{', proven minimal' if audit.proven_minimal else ''})"


def _rows(header: list[str], rows: list[list[object]], total: int) -> str:
    more = f"\n... and {total - SHOWN:,} more; --format json or --report gives all." if total > SHOWN else ""
    return table(header, rows) + more if rows else ""


def _some(patterns: Sequence["Pattern"], family: str) -> str:
    names = [_name(p.antecedent, p.consequent, family) for p in patterns[:NAMED]] + ["..."] * (len(patterns) > NAMED)
    return f" ({'; '.join(names)})" if names else ""


def _name(x: Names, y: Names, family: str) -> str:
    return show_rule(x, y, "<=>" if family == "coherent" else "=>") if y else show_itemset(x)


def _cells(cells: "Cells") -> list[object]:
    return [*cells[:4], cells.scd, float(cells.confidence), float(cells.lift)]


def _state(exposed: bool) -> str:
    return "EXPOSED" if exposed else "hidden"
