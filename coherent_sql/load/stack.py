"""Several files as one table. Each is read by itself, so their columns may come in any order."""

from collections.abc import Sequence
from functools import cached_property

from coherent_sql.engine.duckdb_backend import describe
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load.names import listed, matching
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows, Sample

FILE = "filename"


class StackedRows(Rows):
    """The first file stands for all in the sample."""

    def __init__(self, parts: dict[str, Rows], options: ReadOptions) -> None:
        self.parts, self.first = parts, next(iter(parts.values()))
        # Only on request, since a wide table would take it for an attribute.
        asked = FILE in f"{options.tid} {options.by} {options.carry} {options.where}"
        self.added = {FILE: "VARCHAR"} if asked and FILE not in map(str.lower, self.first.columns) else {}
        kind = f"{self.first.kind} in {len(parts):,} files"
        super().__init__(self.first.runner, kind, self.first.table, self.first.columns | self.added)
        self.wide, self.headed, self.textual = self.first.wide, self.first.headed, self.first.textual
        self.escaped = any(part.escaped for part in parts.values())

    @cached_property
    def sample(self) -> Sample:
        return self.first.sample | {name: [name for _ in next(iter(self.first.sample.values()))] for name in self.added}

    def always_has(self, name: str) -> bool:
        return all(matching(name, part.columns) for part in self.parts.values())

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        pieces, key = [], [name for name in key if name not in self.added]
        for file, part in self.parts.items():
            own = {name: matching(name, part.columns) or "" for name in names if name not in self.added}
            if lacking := [name for name in own if not own[name]]:
                raise InputError(
                    f"{file} has no column {lacking[0]!r}, as the first has. It has {listed(part.columns)}."
                )
            if self.needs_all and (extra := [name for name in part.columns if not matching(name, self.columns)]):
                raise InputError(f"{file} has columns that the first file lacks: {listed(extra)}.")
            pieces.append((file, part.fetch(list(own.values()), [own[name] for name in key]), own))
            self.skipped.update(part.skipped)
            self.notes = list(dict.fromkeys(self.notes + part.notes))
        table = self.runner.table("load/stack", pieces=pieces, named=bool(self.added))
        self.columns.update({name: kind for name, kind in describe(self.runner, table).items() if name in names})
        if key and not self.added and (shared := self.runner.rows("load/shared_keys", table=table, key=key)[0][0]):
            self.notes.append(
                f"{shared:,} basket ids occur in more than one file, and each is one basket. "
                f"If every file numbers its own baskets, give --tid {FILE} --tid {key[0]}."
            )
        return table
