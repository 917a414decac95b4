"""Tell the columns of the basket from those of the line, and refuse those that would undo the hiding."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import OptionError
from coherent_sql.hide.source import Column, Kind, Source
from coherent_sql.load.names import column_named

SAMPLE_ROWS = 100_000
MAY_VARY = 0.1  # of the baskets, for a column that is still the basket's: some invoices have two times
EVIDENCE = 5  # baskets or lines, below which a sign may be chance
NEARLY_ALL = 0.95
BESIDE_OWN = 0.3  # the share of lines, beyond chance, that sorting by a column may put beside their basket's others
FOLLOWS_LENGTH = (0.6, 30)  # a correlation of logarithms, and the baskets that it needs
FOLLOWS_ITEM = 0.9  # of the lines have their item's usual value, in a column such as a list price


class LineSigns(NamedTuple):
    n_lines: int
    n_values: int
    follows_item: float
    longest: int
    n_long: int  # baskets with several lines
    n_all_different: int  # those among them whose values all differ
    n_same_start: int  # the most of them that have the same lowest value
    beside_own: float
    beside_own_by_chance: float


class BasketSigns(NamedTuple):
    n_baskets: int
    n_values: int
    fits_a_total: float
    fits_length: float
    is_time: bool
    follows_day: bool


def with_kinds(
    source: Source, other: Table, released: Sequence[str], *, invents: bool, advice: str, value: str | None = None
) -> Source:
    """The source, with its columns told apart and those that are `released` checked.

    `other` is its rows less the treated ones, and `value` names the column of money, which is always the line's.
    """
    if not source.columns:
        return source
    with source.runner.scope():
        profiler = Profiler(source.runner, source.rows, invents=invents)
        columns = {column.name: column for column in profiler.classified(source.columns, other)}
        going = profiler.checked([columns[column_named(name, columns, "--carry")] for name in released], advice)
    columns |= {column.name: replace(column, released=True) for column in going}
    if value:
        money = column_named(value, columns, "--value")
        columns[money] = replace(columns[money], kind="line")
    return replace(source, columns=tuple(columns.values()))


def named_column(source: Source, name: str) -> Column:
    columns = {column.name: column for column in source.columns}
    return columns[column_named(name, columns, "--within or --value")]


class Profiler:
    """`rows` is (t, i, fields...). Where the method `invents` lines, a copied id would show as a twin."""

    def __init__(self, runner: AnyRunner, rows: Table, *, invents: bool) -> None:
        self.runner, self.rows, self.invents = runner, rows, invents
        self.sample = runner.table("release/columns.sample", rows=rows, every=1 + (rows.size or 0) // SAMPLE_ROWS)

    def classified(self, columns: Sequence[Column], other: Table) -> list[Column]:
        """By the `other` rows, so that the treated lines' places have no say; by all where those show nothing."""
        variation = self._variation(other, columns)
        if open_ := [column for column in columns if not variation[column][1]]:
            variation |= self._variation(self.rows, open_)
        return [
            replace(column, kind="basket") if varying <= MAY_VARY * counted else column
            for column, (varying, counted) in variation.items()
        ]

    def _variation(self, rows: Table, columns: Sequence[Column]) -> dict[Column, tuple[int, int]]:
        (counts,) = self.runner.rows("release/columns.variation", rows=rows, fields=[c.field for c in columns])
        return dict(zip(columns, zip(counts[::2], counts[1::2], strict=True), strict=True))

    def checked(self, columns: Sequence[Column], advice: str) -> list[Column]:
        """The columns that go out, with their times and days recognised. One that is not safe is refused."""
        lines = [column for column in columns if not column.of_basket]
        signs = {column: self._basket_signs(column, lines, None) for column in columns if column.of_basket}
        for column in columns:
            if fault := self._basket_fault(column, signs[column]) if column.of_basket else self._line_fault(column):
                raise OptionError(f"The column {column.name!r} {fault}. {advice}")
        clock = next((column for column, sign in signs.items() if sign.is_time), None)
        if not (clock and self.invents):
            return list(columns)

        def kind(column: Column) -> Kind:
            if not column.of_basket or signs[column].is_time:
                return "time" if column.of_basket else "line"
            return "day" if self._basket_signs(column, [], clock).follows_day else "basket"

        return [replace(column, kind=kind(column)) for column in columns]

    def _line_fault(self, column: Column) -> str | None:
        (row,) = self.runner.rows("release/columns.line_signs", sample=self.sample, field=column.field)
        signs = LineSigns(*row)
        if signs.follows_item >= FOLLOWS_ITEM or signs.n_long < EVIDENCE:
            return None
        counts_up = signs.n_all_different >= NEARLY_ALL * signs.n_long and 2 * signs.n_same_start >= signs.n_long
        if counts_up and signs.n_values <= 2 * signs.longest:
            return "numbers the lines of each basket, so a line that was moved or added would stand out"
        if signs.beside_own > BESIDE_OWN + signs.beside_own_by_chance:
            return (
                "varies inside baskets, but its values sort a basket's lines together, so it would lead a line back "
                "to its first basket. If it is the basket's, fill its gaps"
            )
        return self._id_fault(column, signs.n_values, signs.n_lines)

    def _basket_fault(self, column: Column, signs: BasketSigns) -> str | None:
        fit, baskets = FOLLOWS_LENGTH
        exactly = signs.fits_a_total >= NEARLY_ALL and signs.n_baskets >= 2 * EVIDENCE
        if exactly or (signs.fits_length >= fit and signs.n_baskets >= baskets):
            return "is a total of the basket's lines, so it would show which baskets changed"
        return None if signs.is_time else self._id_fault(column, signs.n_values, signs.n_baskets)

    def _id_fault(self, column: Column, n_values: int, n: int) -> str | None:
        is_measure = column.type.upper() in ("DOUBLE", "FLOAT")
        if self.invents and n_values == n >= 2 * EVIDENCE and not is_measure:
            return "never repeats, so the values copied to new rows would show which those are"
        return None

    def _basket_signs(self, column: Column, lines: Sequence[Column], clock: Column | None) -> BasketSigns:
        (row,) = self.runner.rows(
            "release/columns.basket_signs",
            sample=self.sample,
            field=column.field,
            line_fields=[line.field for line in lines],
            clock=clock and clock.field,
        )
        return BasketSigns(*row)
