"""The files of a glob as one table. Each is read by itself, so their columns may come in any order."""

from collections.abc import Sequence
from functools import cached_property

from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load.columns import TRIMMED
from coherent_sql.load.names import listed, matching
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample, describe

FILE = "filename"


class StackedRows(Rows):
    def __init__(self, parts: dict[str, Rows], options: ReadOptions) -> None:
        self.parts = parts
        self.first_name, first = next(iter(parts.items()))
        super().__init__(first.runner, f"{first.kind} in {len(parts):,} files", first.table, dict(first.columns))
        self.layout = first.layout
        self.textual = all(part.textual for part in parts.values())
        self.escaped = any(part.escaped for part in parts.values())
        # Only on request, since a wide table would take it for an attribute.
        asked = FILE in (*options.tid, options.by) or FILE in (options.where or "")
        self.adds_file = asked and FILE not in map(str.lower, self.columns)
        if self.adds_file:
            self.columns[FILE] = "VARCHAR"

    @cached_property
    def sample(self) -> Sample:
        sample: Sample = {name: [] for name in self.columns}
        for file, part in self.parts.items():
            size = len(next(iter(part.sample.values())))
            for name, values in sample.items():
                own = matching(name, part.columns)
                values += part.sample[own] if own else [file if name == FILE else ""] * size
            if len(values) >= SAMPLE_ROWS:
                break
        return sample

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        inner = [name for name in names if not (name == FILE and self.adds_file)]
        key = [name for name in key if name in inner]
        pieces = []
        for file, part in self.parts.items():
            own = {name: self._column(file, part, name) for name in inner}
            pieces.append((file, part.fetch(list(own.values()), [own[name] for name in key]), own))
            self.skipped.update(part.skipped)
            self.notes += [note for note in part.notes if note not in self.notes]
        table = self.runner.table("load/stack", pieces=pieces, named=self.adds_file)
        self.runner.drop(*(piece for _, piece, _ in pieces))
        self.columns.update({name: kind for name, kind in describe(self.runner, table).items() if name in names})
        if self.textual:
            self.columns.update(dict.fromkeys(key, TRIMMED))
        if key and not self.adds_file:
            self._note_shared_ids(table, key)
        return table

    def require_all_columns(self) -> None:
        for file, part in self.parts.items():
            if extra := [name for name in part.columns if not matching(name, self.columns)]:
                raise InputError(f"{file} has columns that {self.first_name} lacks: {listed(extra)}.")

    def _column(self, file: str, part: Rows, name: str) -> str:
        own = matching(name, part.columns)
        if own is None:
            raise InputError(f"{file} has no column {name!r}, as {self.first_name} has. It has {listed(part.columns)}.")
        return own

    def _note_shared_ids(self, table: Table, key: Sequence[str]) -> None:
        shared = self.runner.rows("load/shared_keys", table=table, key=key)[0][0]
        if shared:
            self.notes.append(
                f"{shared:,} basket ids occur in more than one file, and each is one basket. "
                f"If every file numbers its own baskets, give --tid {FILE} --tid {key[0]}."
            )
