"""Store a source as a table (tid, item)."""

from coherent_sql.counting.encode import item_names
from coherent_sql.load.names import name_parts
from coherent_sql.load.options import DEFAULT_TABLE
from coherent_sql.report.files import PathLike, check_output
from coherent_sql.report.tables import NewTable
from coherent_sql.workspace.workspace import Reading, Workspace


def store(space: Workspace, database: PathLike, table: str | None, replace: bool) -> Reading:
    target = check_output(database, force=True, sources=space.inputs, suffixes=[".duckdb"])
    runner, source = space.runner, space.loaded.lines
    names = item_names(runner, source, space.spelling)
    lines = runner.query("counting/encode.cleaned", source=source, names=names)
    ((with_tid, with_item),) = runner.rows("counting/encode.cleaned_counts", source=source, names=names)
    reading = space.reading(with_tid, with_item, distinct=None)
    new = NewTable(
        name_parts(table) if table else name_parts(space.settings.read.table or DEFAULT_TABLE)[-1:],
        replace,
        "--replace",
    )
    space.export(lines).database(target, new)
    return reading
