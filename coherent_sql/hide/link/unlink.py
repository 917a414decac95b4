"""Hide links: cut the source, deal or withhold the treated lines, and recount what would go out."""

from collections.abc import Sequence
from dataclasses import dataclass

from coherent_sql.audit.compare import Side
from coherent_sql.audit.findings import Findings, findings
from coherent_sql.audit.named import Named
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.secrets import secrets
from coherent_sql.audit.treated import Unit
from coherent_sql.engine.runner import Table
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.history import History, views
from coherent_sql.hide.link.cut import Others, Places, cut_loose, cut_out
from coherent_sql.hide.link.deal import Dealer
from coherent_sql.hide.link.recheck import Recounted, until_it_passes
from coherent_sql.hide.link.ties import tied
from coherent_sql.hide.luck import salt
from coherent_sql.hide.source import Column, Source
from coherent_sql.policy import Policy


@dataclass(frozen=True)
class Unlinked:
    """The new baskets of a release. Only `changes` was computed with knowledge of where the treated lines were."""

    others: Others
    baskets: Table  # (t, key)
    dealt: Table  # (t, i, the line's fields)
    donors: Table | None  # (t, donor0), for the baskets that held nothing else
    groups: Table | None  # (t, value), for --within
    salt: int
    release: Side  # with the baskets that go out again
    failed: list[Findings]
    changes: Changes


def unlink(
    source: Source,
    data: Recount,
    named: Named,
    policy: Policy,
    treated: Sequence[Unit],
    within: Sequence[Column],
    history: History | None,
    seed: int,
) -> Unlinked:
    runner = source.runner
    unit_of, ties = tied(named, policy, treated)
    units = runner.values("units", {"i": "int", "unit": "int"}, unit_of.items())
    others, places = cut_out(source, units, history.frozen if history else None)
    luck = salt(seed, others.digest)
    repeated = [_repeated_lines(source, history)] if history else []

    def recount(dealt: Table) -> Recounted:
        lines = runner.union([others.distinct, runner.query("hide/changes.lines", rows=dealt), *repeated])
        release = data.with_lines(lines)
        whole = findings(release, policy)
        found = [
            whole if view is release and part == policy else findings(view, part)
            for part, view in views(release, policy, history)
        ]
        return Recounted(Side(release, whole), [each for each in found if each.failing])

    if not policy.means.moves:
        nothing = runner.table("hide/changes.nothing", rows=source.rows)
        changes = _changes(source, places, nothing, None)
        return Unlinked(others, others.baskets, nothing, None, None, luck, *recount(nothing), changes)

    loose, places = cut_loose(source, others, places, within, ties)
    dealer = Dealer(others, loose, luck)
    of_secret = {s.shown: {unit_of[i] for i in named.ids(*s.names) if i in unit_of} for s in secrets(policy)}
    deal, recounted = until_it_passes(dealer, of_secret | {"": set(unit_of.values())}, recount)
    donors = dealer.donors() if any(column.of_basket for column in source.columns) else None
    moves = runner.query("hide/link/deal.moves", origins=places.origins, places=deal.places, parcels=loose.parcels)
    changes = _changes(source, places, deal.rows, moves)
    return Unlinked(others, loose.seats, deal.rows, donors, loose.groups, luck, *recounted, changes)


def _repeated_lines(source: Source, history: History) -> Table:
    """(t, i) of the baskets that go out again, each of which has a row."""
    runner = source.runner
    lines = runner.query("hide/changes.rows", rows=source.lines, changes=history.replay)
    lines = runner.query("hide/changes.of_baskets", table=lines, baskets=history.going)
    return runner.table("hide/source.padded", lines=lines, baskets=history.going)


def _changes(source: Source, places: Places, dealt: Table, moves: Table | None) -> Changes:
    added = source.runner.table("hide/changes.net", done=dealt, undone=places.rows)
    removed = source.runner.table("hide/changes.net", done=places.rows, undone=dealt)
    return Changes(added, removed, moves=moves, notes=places.notes)
