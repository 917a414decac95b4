"""Several files as one table. Each is read by itself, so their columns may come in any order."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from coherent_sql.engine.duckdb_backend import describe
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load.names import listed, matching
from coherent_sql.load.partitions import PathColumn
from coherent_sql.load.rows import Rows, Sample

FILE = "filename"


class Part(NamedTuple):
    """A file, or Parquet files with the same columns."""

    name: str
    numbers: list[int]  # of its files among all, from 1
    rows: Rows


class StackedRows(Rows):
    """The first file stands for all in the sample. The `added` columns come from the files' paths."""

    def __init__(self, parts: Sequence[Part], added: Mapping[str, PathColumn], doubts_key: bool) -> None:
        self.parts, self.first, self.doubts_key = parts, parts[0].rows, doubts_key
        self.added = {name: column for name, column in added.items() if not matching(name, self.first.columns)}
        n_files, types = sum(len(part.numbers) for part in parts), {n: c.type for n, c in self.added.items()}
        kind = f"{self.first.kind} in {n_files:,} file{'s' * (n_files > 1)}"
        super().__init__(self.first.runner, kind, self.first.table, self.first.columns | types)
        self.wide, self.headed, self.textual = self.first.wide, self.first.headed, self.first.textual
        self.escaped, self.from_paths = any(part.rows.escaped for part in parts), frozenset(self.added)

    @cached_property
    def sample(self) -> Sample:
        size = len(next(iter(self.first.sample.values())))
        return {**self.first.sample, **{name: [column.values[0] or ""] * size for name, column in self.added.items()}}

    def always_has(self, name: str) -> bool:
        return name in self.added or all(matching(name, part.rows.columns) for part in self.parts)

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        pieces, own_key = [], [name for name in key if name not in self.added]
        for file, numbers, part in self.parts:
            own = {name: matching(name, part.columns) or "" for name in names if name not in self.added}
            if lacking := [name for name in own if not own[name]]:
                raise InputError(
                    f"{file} has no column {lacking[0]!r}, as the first has. It has {listed(part.columns)}."
                )
            if self.needs_all and (extra := [name for name in part.columns if not matching(name, self.columns)]):
                raise InputError(f"{file} has columns that the first file lacks: {listed(extra)}.")
            pieces.append((numbers, part.fetch(list(own.values()), [own[name] for name in own_key]), own))
            self.skipped.update(part.skipped)
            self.notes = list(dict.fromkeys(self.notes + part.notes))
        added = {name: column for name, column in self.added.items() if name in names}
        table = self.runner.table("load/stack.rows", pieces=pieces, added=added)
        self.columns.update({name: kind for name, kind in describe(self.runner, table).items() if name in names})
        if key and own_key == list(key):
            self._check_shared(table, key)
        return table

    def _check_shared(self, table: Table, key: Sequence[str]) -> None:
        if not (shared := self.runner.rows("load/stack.shared_keys", table=table, key=key)[0][0]):
            return
        apart = f"--tid {FILE} --tid {key[0]}"
        if self.doubts_key and self.runner.rows("load/stack.numbered_files", table=table, key=key[0])[0][0] > 1:
            raise InputError(
                f"Several files number their baskets from 1. Give {apart} if those are different baskets, "
                f"or --tid {key[0]} if not."
            )
        self.notes.append(
            f"{shared:,} basket ids occur in more than one file, and each is one basket. "
            f"If every file numbers its own baskets, give {apart}."
        )
