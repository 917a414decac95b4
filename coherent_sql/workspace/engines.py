"""Open the workspace of the engine that a source and its options call for."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from coherent_sql.engine.duckdb_backend import DuckDBBackend
from coherent_sql.engine.runner import Runner
from coherent_sql.errors import OptionError
from coherent_sql.workspace.options import Settings
from coherent_sql.workspace.workspace import Workspace


@contextmanager
def workspace(source: object, settings: Settings, *, keep: bool = False) -> Iterator[Workspace]:
    """With `keep`, a workspace that did not fail stays open, for the result that holds it."""
    options = settings.options
    local = Runner(DuckDBBackend(options.get("memory_limit"), options.get("threads"), options.get("progress")))
    with ExitStack() as cleanup:
        cleanup.callback(local.backend.close)
        space = _kind(source, settings)(source, settings, local)
        cleanup.callback(space.close)
        yield space
        if keep:
            cleanup.pop_all()


def _kind(source: object, settings: Settings) -> type[Workspace]:
    engine = settings.options.get("engine") or ("spark" if type(source).__module__.startswith("pyspark") else "duckdb")
    if engine == "duckdb":
        if settings.options.get("master"):
            raise OptionError("--master needs --engine spark.")
        return Workspace
    try:
        from coherent_sql.workspace.spark import SparkWorkspace
    except ModuleNotFoundError as error:
        raise OptionError("--engine spark needs pyspark. Install this package with its `spark` extra.") from error
    return SparkWorkspace
