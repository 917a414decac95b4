"""The one reader of numbers that are stored as text, for every option. The whole column decides the notation."""

from typing import NamedTuple

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import InputError, OptionError
from coherent_sql.load.columns import is_text
from coherent_sql.load.names import column_named
from coherent_sql.load.options import Decimal, Loaded


class Survey(NamedTuple):
    """An example of each kind of value that a column holds."""

    odd: str | None  # no number
    only_point: str | None  # 2.85
    only_comma: str | None  # 2,85
    either: str | None  # 2.850, which is two different numbers
    marked: str | None  # a number that is more than digits
    currency: str | None
    other_currency: str | None

    def decimal(self, name: str, stated: Decimal | None) -> Decimal:
        """The decimal mark of the column `name`."""
        if self.currency != self.other_currency:
            raise InputError(
                f"Column {name!r} mixes the currencies {self.currency} and {self.other_currency}. Convert them to one."
            )
        if self.only_point and self.only_comma:
            raise InputError(
                f"Column {name!r} holds both {self.only_point!r} and {self.only_comma!r}, so no --decimal fits it. "
                "Write all its numbers in one way."
            )
        shown: Decimal | None = "." if self.only_point else "," if self.only_comma else None
        if shown and stated and shown != stated:
            raise InputError(
                f"Column {name!r} holds {self.only_point or self.only_comma!r}, which --decimal '{stated}' cannot read."
            )
        if self.either and not (shown or stated):
            mark, other = (".", ",") if "." in self.either else (",", ".")
            raise InputError(
                f"In column {name!r}, the mark in {self.either!r} may part decimals or thousands.\n"
                f"Give --decimal '{mark}' if it parts decimals, or --decimal '{other}' if it parts thousands."
            )
        return shown or stated or "."


def survey(runner: AnyRunner, values: Table) -> Survey:
    return Survey(*runner.rows("load/numbers.survey", values=values)[0])


def number(runner: AnyRunner, value: str, decimal: Decimal, sql_type: str = "DOUBLE") -> str:
    """SQL for the number that the SQL `value` spells. It is NULL for other text."""
    return runner.render("load/numbers.number", value=value, decimal=decimal, type=sql_type)


def carried_numbers(runner: AnyRunner, loaded: Loaded, name: str, value: str | None = None) -> str:
    """SQL for a carried column's amounts, each a DOUBLE; NULL for a blank, and for text that is no number.

    It reads that column's field of `loaded.lines`, or else the SQL `value`, which holds the same text.
    """
    name = column_named(name, loaded.carried, "--value")
    field, kind = f"c{list(loaded.carried).index(name)}", loaded.carried[name]
    if name in loaded.of_order:
        raise OptionError(f"--value needs the amount of each line, and {name!r} holds one for the whole basket.")
    if kind and not is_text(kind):
        return f"TRY_CAST({value or field} AS DOUBLE)"
    values = runner.query("load/numbers.values", table=loaded.lines, column=field)
    if runner.live and kind:
        return number(runner, value or field, survey(runner, values).decimal(name, loaded.decimal))
    doubts = {"survey": runner.query("load/numbers.survey", values=values), "decimal": loaded.decimal, "name": name}
    runner.table("load/numbers.require", table=loaded.lines, column=field, **doubts)
    return number(runner, value or field, loaded.decimal or ".")
