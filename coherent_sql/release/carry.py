"""The source's further columns, and their values after a change.

A column of the basket takes the value of the basket that a line ends up in. A column of the line travels with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import OptionError
from coherent_sql.load.names import column_named
from coherent_sql.load.options import Loaded
from coherent_sql.release.columns import Column, Profiler


@dataclass(frozen=True)
class Carried:
    rows: Table  # (t, i, the fields): the source's rows, repeats and all
    basket_values: Table  # (t, the fields of the basket's columns)
    columns: list[Column]  # all that were read
    released: list[Column]  # those that go out

    @classmethod
    def read(
        cls,
        data: Encoded,
        loaded: Loaded,
        released: Sequence[str],
        *,
        invents: bool,
        advice: str,
        value: str | None = None,
    ) -> "Carried":
        """`value` names the column of money, which is always the line's."""
        runner = data.runner
        columns = [Column(name, f"c{k}", kind) for k, (name, kind) in enumerate(loaded.carried.items())]
        fields = [column.field for column in columns]
        unescaped = [column.field for column in columns if loaded.escaped and column.type == "VARCHAR"]
        tables = {"source": loaded.lines, "baskets": data.baskets, "names": data.names}
        rows = runner.table("release/carry/rows", fields=fields, unescaped=unescaped, **tables)
        with runner.scope():
            profiler = Profiler(runner, rows, invents=invents)
            by_name = {column.name: column for column in profiler.classified(columns)}
            going = profiler.checked([_named(by_name, name) for name in released], advice)
        by_name |= {column.name: column for column in going}
        if value:
            money = _named(by_name, value)
            by_name[money.name] = replace(money, kind="line")
        of_basket = [column.field for column in by_name.values() if column.of_basket]
        basket_values = runner.table("release/carry/basket_values", rows=rows, fields=of_basket)
        return cls(rows, basket_values, list(by_name.values()), [by_name[column.name] for column in going])

    def column(self, name: str) -> Column:
        return _named({column.name: column for column in self.columns}, name)

    def groups(self, data: Encoded, within: Sequence[str]) -> Table:
        """(t, value): each basket's values of these columns."""
        columns = [self.column(name) for name in within]
        for column in columns:
            if not column.of_basket:
                raise OptionError(f"--within needs a column of the basket, and {column.name!r} varies inside baskets.")
        fields = [column.field for column in columns]
        return data.runner.table("release/carry/groups", basket_values=self.basket_values, fields=fields)


def _named(columns: dict[str, Column], name: str) -> Column:
    return columns[column_named(name, columns, "--carry")]
