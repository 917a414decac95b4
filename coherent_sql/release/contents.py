"""The rows that a plan leaves: which lines leave and arrive, and the values of the further columns."""

from collections.abc import Callable

from coherent_sql.engine.runner import Table
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.job import Job
from coherent_sql.release.carry import Carried
from coherent_sql.release.columns import Column

OFFERS = 24  # real rows among which an invented line chooses

Stored = Callable[[list[Column]], Table | None]
"""Gives (t, i, fields...): the values with which the ledger's added lines went out."""


class Contents:
    def __init__(self, job: Job, changes: Changes, carried: Carried | None, stored: Stored | None = None) -> None:
        self.job, self.changes, self.carried = job, changes, carried
        self.runner = runner = job.runner
        self.arrivals = runner.table("release/arrivals", added=changes.added, moves=changes.moves)
        self.outgoing = runner.table(
            "release/outgoing", removed=changes.removed, added=changes.added, arrivals=self.arrivals
        )
        self.donors = self._donors() if changes.n_new and (carried or stored) else None
        """(t, donor0, donor1, donor2) for each inserted basket."""
        self.incoming = self.arrivals
        self.basket_values: Table | None = None
        self.lines = runner.query("hide/changed_rows", rows=job.lines, changes=changes)
        """(t, i), and with carried columns the line's fields and the source's repeats."""
        if carried:
            self._carry(carried, stored(carried.released) if stored and carried.released else None)

    def values(self, columns: list[Column]) -> list[tuple[str, str]]:
        """Each column's name, and its expression on lines `l` and basket values `v`."""
        return [(column.name, f"{'v' if column.of_basket else 'l'}.{column.field}") for column in columns]

    def incoming_rows(self, baskets: Table) -> Table:
        """A query for (t, i, cells): the rows to add, with the released columns as text."""
        columns = self.carried.released if self.carried else []
        return self.runner.query(
            "release/incoming_rows",
            incoming=self.incoming,
            removed=self.changes.removed,
            lines=self.lines,
            baskets=baskets,
            first=self.job.data.stats.n_baskets,
            values=[self.runner.sql.cast(value, "text") for _, value in self.values(columns)],
            basket_values=self.basket_values,
        )

    def _carry(self, carried: Carried, stored: Table | None) -> None:
        runner = self.runner
        if stored:  # a column that was only read, such as that of money, is not in the ledger
            unstored = "".join(f", NULL AS {c.field}" for c in carried.columns if c not in carried.released)
            stored = Table(f"(SELECT *{unstored} FROM {stored} AS s)")
        common = {"rows": carried.rows, "fields": [column.field for column in carried.columns if not column.of_basket]}
        self.incoming = runner.table("release/carry/known_lines", arrivals=self.arrivals, stored=stored, **common)
        invented = runner.table("release/carry/invented_lines", arrivals=self.arrivals, known=self.incoming)
        if not invented.empty:
            draws = {"offers": OFFERS, "salt": self.job.number("borrowed")}
            borrowed = runner.table(
                "release/carry/borrowed_lines", invented=invented, donors=self.donors, **draws, **common
            )
            self.incoming = runner.union([self.incoming, borrowed])
        self.lines = runner.query("release/carry/lines", outgoing=self.outgoing, incoming=self.incoming, **common)
        self.basket_values = carried.basket_values
        if self.donors:
            inserted = runner.table(
                "release/carry/inserted_values",
                donors=self.donors,
                basket_values=carried.basket_values,
                columns=[column for column in carried.columns if column.of_basket],
                stored=stored,
            )
            self.basket_values = runner.union([carried.basket_values, inserted])

    def _donors(self) -> Table:
        job = self.job
        return self.runner.table(
            "release/donors",
            added=self.changes.added,
            lines=job.lines,
            secret=job.ids(*job.policy.secret_items),
            first=job.data.stats.n_baskets,
            n_new=self.changes.n_new,
            salt=job.number("donors"),
        )
