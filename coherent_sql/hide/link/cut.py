"""Cut the source into what a release may be computed from. This is the last step that sees where a treated line was.

docs/hiding-links.md states the guarantee that follows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coherent_sql.audit.verdict import some
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.hide import tuning
from coherent_sql.hide.link.ties import Tie
from coherent_sql.hide.source import Column, Source


@dataclass(frozen=True)
class Others:
    """The other lines with their baskets' columns. Under `withhold`, a release is made from nothing else."""

    runner: AnyRunner
    columns: tuple[Column, ...]
    rows: Table  # (t, i, the fields)
    distinct: Table  # (t, i), each once
    baskets: Table  # (t, key, the basket's fields)
    digest: object  # of them all


@dataclass(frozen=True)
class Loose:
    """The treated lines without their baskets, and the baskets that they can go to."""

    parcels: Table  # (unit, pool, kind, parcel, i, the line's fields)
    seats: Table  # (t, pool, key, vacancy): a basket that held nothing else is only counted here
    ties: Table | None  # (unit, t, kind), for --keep
    groups: Table | None  # (t, value), for --within


class Places(NamedTuple):
    """Where the treated lines were. It is for the audit and the change script, and never for the release."""

    rows: Table  # (t, i, unit, the fields)
    origins: Table | None = None  # (t, unit, pool, kind, parcel)
    notes: tuple[str, ...] = ()


def cut_out(source: Source, units: Table, frozen: Table | None) -> tuple[Others, Places]:
    """`units` is (i, unit): the treated items. The `frozen` baskets (t) went out before, and are left aside."""
    runner = source.runner

    def part(rows: Table, *, treated: bool) -> Table:
        return runner.query("hide/link/cut.rows", rows=rows, units=units, treated=treated, frozen=frozen)

    other = part(source.rows, treated=False)
    baskets = runner.table(
        "hide/link/cut.baskets",
        other=other,
        marks=_marks(source),
        baskets=source.baskets,
        shown=[column.field for column in source.columns if column.released or column.of_basket],
        of_basket=[column.field for column in source.columns if column.of_basket],
    )
    digest = runner.rows("hide/link/cut.digest", baskets=baskets)
    others = Others(runner, source.columns, other, part(source.distinct, treated=False), baskets, digest)
    return others, Places(runner.store(part(source.rows, treated=True)))


def cut_loose(
    source: Source, others: Others, places: Places, within: Sequence[Column], ties: Sequence[Tie]
) -> tuple[Loose, Places]:
    runner, treated = source.runner, places.rows
    fields = [column.field for column in within]
    values = runner.query("hide/link/cut.values", baskets=others.baskets, treated=treated, within=fields)
    pools, groups, notes = None, None, places.notes
    if within:
        values = runner.store(values)
        pools = runner.table("hide/link/cut.pools", values=values, fewest=tuning.SMALLEST_POOL)
        groups = runner.table("hide/link/cut.groups", values=values, pools=pools)
        notes = _thin_values(source, within, pools, values)
    seats = runner.table("hide/link/cut.seats", baskets=others.baskets, values=values, pools=pools)
    kinds = runner.table("hide/link/cut.ties", other=others.distinct, rows=ties) if ties else None
    of_line = [column for column in source.columns if not column.of_basket]
    origins = runner.table(
        "hide/link/cut.origins",
        treated=treated,
        marks=_marks(source),
        seats=seats,
        ties=kinds,
        travelling=[column.field for column in of_line if column.released],
    )
    fields = [column.field for column in of_line]
    parcels = runner.table("hide/link/cut.parcels", treated=treated, origins=origins, of_line=fields)
    return Loose(parcels, seats, kinds, groups), Places(treated, origins, notes)


def _marks(source: Source) -> Table:
    return source.runner.query("hide/link/cut.marks", names=source.names)


def _thin_values(source: Source, within: Sequence[Column], pools: Table, values: Table) -> tuple[str, ...]:
    thin = source.runner.rows("hide/link/cut.thin", pools=pools, values=values, lines=source.distinct)
    if len(thin) < 2:
        return ()
    share = sum(n for _, n in thin) / (source.distinct.size or 1)
    return (
        f"{len(thin):,} values of {' and '.join(column.name for column in within)} were treated as one, since lines "
        f"need {tuning.SMALLEST_POOL} new baskets to mix in. They hold {share:.1%} of the lines: "
        f"{some(value for value, _ in thin)}.",
    )
