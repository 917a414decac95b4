"""A back end that runs nothing: it gathers the steps into the WITH clause of one SELECT."""

from collections.abc import Sequence

from coherent_sql.engine.dialect import Dialect
from coherent_sql.engine.script_backend import ScriptBackend


class QueryBackend(ScriptBackend):
    def __init__(self, dialect: Dialect, depth: int) -> None:
        super().__init__(dialect, depth)
        self._steps: dict[str, str] = {}

    def create(self, step: str, name: str, select: str) -> None:
        self._steps[name] = select

    def drop(self, names: Sequence[str]) -> None:
        pass

    def finish(self, select: str) -> None:
        """The steps, and then `select`. Each step is run once, because the ids that it gives must not change."""
        steps = ",\n".join(f"{name} AS {self.dialect.whole()} (\n{step}\n)" for name, step in self._steps.items())
        # A step that nothing reads is a check, which is empty or fails. It is run only if the result depends on it.
        unread = [name for name in self._steps if not any(name in text for text in [select, *self._steps.values()])]
        checks = " AND ".join(f"(SELECT count(hash(step)) FROM {name} AS step) >= 0" for name in unread)
        self.add(f"WITH {steps}\nSELECT * FROM (\n{select}\n) AS result" + (checks and f"\nWHERE {checks}"))

    def text(self, header: str) -> str:
        """With no semicolon, so that it can stand inside another statement."""
        return super().text(header).removesuffix(";\n") + "\n"
