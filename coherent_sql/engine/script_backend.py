"""A back end that runs nothing: it writes each step down, to make a standalone script."""

from collections.abc import Sequence

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.runner import Row, Runner


class ScriptBackend:
    prefix = "coherent_sql_"
    slice_rows: int | None = None

    def __init__(self, dialect: Dialect, depth: int) -> None:
        self.dialect = dialect
        self.depth: int | None = depth
        self._statements: list[str] = []

    def create(self, step: str, name: str, select: str) -> None:
        self.add(self.dialect.create_work_table(name, select))

    def fetch(self, step: str, select: str) -> list[Row]:
        raise AssertionError(f"step {step} reads a result, which a script cannot")

    def drop(self, names: Sequence[str]) -> None:
        self.add(";\n".join(map(self.dialect.drop_work_table, names)))

    def close(self) -> None:
        self._statements.clear()

    def add(self, statement: str) -> None:
        self._statements.append(statement)

    def text(self, header: str) -> str:
        comments = "".join(f"-- {line}".rstrip() + "\n" for line in header.splitlines())
        return comments + "".join(f"\n{statement};\n" for statement in self._statements)


ScriptRunner = Runner[ScriptBackend]
