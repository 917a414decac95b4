"""Baskets as the recount reads them: plain tables of lines and names. It shares no counting with the miners."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from coherent_sql.audit.categories import Categories
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import SPACES, AnyRunner, Table
from coherent_sql.errors import OptionError


@dataclass(frozen=True)
class Recount:
    """Each slice (`grp`) is checked apart. Data that is checked whole is one slice with an empty name."""

    runner: AnyRunner
    spelling: Spelling
    names: Table  # (i, name, spelt): `name` is what items are compared by
    lines: Table  # (t, i, grp), each once. Items are numbers, and every basket has a row, if only with no item
    baskets: Table  # (t, grp, length, kind)
    sizes: Table  # (grp, n): the baskets of each slice
    totals: Table  # (grp, i, n)
    categories: Categories | None = None
    sliced: bool = False

    @classmethod
    def of(
        cls, runner: AnyRunner, spelling: Spelling, names: Table, lines: Table, *, sliced: bool = False
    ) -> "Recount":
        """From lines (t, i), which also have a `grp` if they are `sliced`."""
        baskets = runner.table("audit/recount.baskets", lines=lines, sliced=sliced)
        sizes = runner.table("audit/recount.sizes", baskets=baskets)
        totals = runner.table("audit/recount.totals", lines=lines, sliced=sliced)
        lines = lines if sliced else runner.query("audit/recount.whole", table=lines)
        return cls(runner, spelling, names, lines, baskets, sizes, totals, sliced=sliced)

    @classmethod
    def read(cls, runner: AnyRunner, source: Table, spelling: Spelling, *, sliced: bool = False) -> "Recount":
        """From lines (tid, item[, grp]) as they are stored."""
        numbered = runner.table("audit/recount.numbered", spellings=spellings(runner, source, spelling))
        lines = runner.sliced("audit/recount.lines", source.size, source=source, numbered=numbered, sliced=sliced)
        return cls.of(runner, spelling, runner.table("audit/recount.names", numbered=numbered), lines, sliced=sliced)

    @property
    def n_baskets(self) -> int:
        return self.baskets.size or 0

    @property
    def members(self) -> Table | None:
        return self.categories.members if self.categories else None

    def with_lines(self, lines: Table) -> "Recount":
        """Other baskets of the same items, from their lines (t, i)."""
        return replace(self.of(self.runner, self.spelling, self.names, lines), categories=self.categories)

    def alike(self, groups: Table) -> "Recount":
        """With chance taken only among baskets that have the same value in `groups`, a table of (t, value)."""
        return replace(self, baskets=self.runner.table("audit/recount.alike", baskets=self.baskets, groups=groups))

    def with_categories(self, *, replace_items: bool = False) -> "Recount":
        """Each category as one more item of the baskets that hold it, beside its own items or in their place."""
        if not self.members:
            return self
        runner = self.runner
        names = runner.table("audit/categories.names", names=self.names, members=self.members)
        tables = {"lines": self.lines, "names": names, "members": self.members}
        return replace(self, lines=runner.table("audit/categories.lines", replace=replace_items, **tables), names=names)

    def spelt(self, names: Iterable[str]) -> dict[str, str]:
        """How the data spells the items that are compared under these names."""
        wanted = sorted(set(names)) if self.spelling.ignore_case else []
        if not wanted:
            return {}
        spelt: dict[str, str] = dict(self.runner.rows("audit/recount.spelt", names=self.names, wanted=wanted))
        return spelt | {self.spelling.key(name): name for name in (self.categories.columns if self.categories else ())}

    def digest(self) -> object:
        """Equal for the same baskets, in any order and under any ids."""
        return self.n_baskets, self.runner.rows("audit/recount.digest", lines=self.lines, names=self.names)

    def refuse_twins(self, names: Iterable[str], *, with_case: bool) -> None:
        """A recipient who takes 85123A and 85123a for one item could find a secret that neither shows alone."""
        runner, wanted = self.runner, [name for name in names if with_case or re.search(SPACES, name)]
        if self.spelling.ignore_case or not wanted:
            return
        twins = runner.query(
            "audit/recount.twins", names=self.names, wanted=wanted, with_case=with_case, loud=not runner.live
        )
        if not runner.live:
            runner.store(twins)
            return
        for name, twin in runner.fetch(twins):
            way = "case" if name.lower() == twin.lower() else "spaces"
            raise OptionError(
                f"The items {name!r} and {twin!r} differ only in {way}. "
                "Give --ignore-case to treat them as one, or --match-case for only the one you named."
            )


def spellings(runner: AnyRunner, source: Table, spelling: Spelling) -> Table:
    """A query for (item, name, spelt): what each stored value stands for."""
    return runner.query("audit/recount.spellings", source=source, spelling=spelling)


def fingerprint(runner: AnyRunner, source: Table, spelling: Spelling) -> Table:
    """One query, with no work table, so that it can run on a caller's connection."""
    lines = runner.query("audit/fingerprint.lines", source=source, names=spellings(runner, source, spelling))
    return runner.query("audit/fingerprint.digest", source=source, lines=lines)
