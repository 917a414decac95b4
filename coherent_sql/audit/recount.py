"""Baskets as the recount reads them: plain tables of lines and names. It shares no counting with the miners."""

from dataclasses import dataclass, replace

from coherent_sql.audit.categories import Categories
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table


@dataclass(frozen=True)
class Recount:
    """Each slice (`grp`) is checked apart. Data that is checked whole is one slice with an empty name."""

    runner: AnyRunner
    spelling: Spelling
    lines: Table  # (tid, item, grp), each once; items are numbers
    names: Table  # (item, name)
    baskets: Table  # (tid, grp, band)
    sizes: Table  # (grp, n): the baskets of each slice
    categories: Categories | None = None
    sliced: bool = False

    @classmethod
    def read(
        cls,
        runner: AnyRunner,
        source: Table,
        spelling: Spelling,
        categories: Categories | None = None,
        *,
        sliced: bool = False,
    ) -> "Recount":
        """From lines (tid, item[, grp]) as they are stored."""
        spellings = runner.query("audit/names", source=source, spelling=spelling)
        numbered = runner.table("audit/recount/numbered_names", spellings=spellings)
        lines = runner.sliced(
            "audit/recount/distinct_lines", source.size, source=source, numbered=numbered, grouped=sliced
        )
        lines = lines if sliced else unsliced(lines)
        names = Table(f"(SELECT DISTINCT item, name FROM {numbered} WHERE item IS NOT NULL)")
        baskets = runner.table("audit/recount/baskets", lines=lines, every=None)
        sizes = runner.table("audit/recount/sizes", baskets=baskets)
        return cls(runner, spelling, lines, names, baskets, sizes, categories, sliced)

    @property
    def members(self) -> Table | None:
        return self.categories.members if self.categories else None

    def digest(self) -> object:
        """Equal for the same baskets, in any order and under any ids."""
        return self.baskets.size, self.runner.rows("audit/recount/digest", lines=self.lines, names=self.names)

    def with_categories(self, *, replace_items: bool = False) -> "Recount":
        """Each category as one more item of the baskets that hold it, beside its own items or in their place."""
        if not self.members:
            return self
        runner = self.runner
        names = runner.table("audit/recount/category_names", names=self.names, members=self.members)
        lines = runner.table(
            "audit/recount/category_lines", lines=self.lines, names=names, members=self.members, replace=replace_items
        )
        return replace(self, lines=lines, names=names)


def unsliced(table: Table) -> Table:
    return Table(f"(SELECT *, '' AS grp FROM {table} AS whole)", table.size)


def fingerprint(runner: AnyRunner, source: Table, spelling: Spelling) -> Table:
    """One query, with no work table, so that it can run on a caller's connection."""
    names = runner.query("audit/names", source=source, spelling=spelling)
    lines = runner.query("audit/lines", source=source, names=names)
    return runner.query("audit/fingerprint", source=source, lines=lines)
