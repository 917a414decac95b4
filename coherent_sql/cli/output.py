"""Where a command's rows go: the terminal, standard output, a file or a table."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from coherent_sql.api.baskets import Baskets
from coherent_sql.api.listings import Glance
from coherent_sql.api.result import Result, check_result_path, source_database
from coherent_sql.cli import console
from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import Force, text
from coherent_sql.mine.summary import counted
from coherent_sql.report.files import check_output
from coherent_sql.report.text import table

SHOWN = 20


class OutputGroup(Group):
    format: Annotated[
        Literal["table", "json", "csv"] | None,
        Option(help="A table of the first rows (the default), or every row."),
    ] = None
    out: Annotated[str | None, text("FILE", "Write every row to a .csv, .json, .parquet or .duckdb file.")] = None
    into: Annotated[str | None, text("TABLE", "A new table in the --out database, or else in the source.")] = None
    force: Force = False

    def check(self, baskets: Baskets, report: str | None = None, also_read: Sequence[Path] = ()) -> None:
        """Before the work, so that none is lost to a bad name."""
        if self.out:
            check_result_path(self.out, self.into, self.force, [*baskets.inputs, *also_read])
        elif self.into:
            source_database(baskets.files)
        if report:
            check_output(report, force=self.force, sources=baskets.inputs, suffixes=[".html"])

    def deliver(self, found: Result[Any], shown: int = SHOWN) -> None:
        total = f"{found.size_text} in {counted(found.baskets, 'basket')}"
        if self.out:
            found.write(self.out, table=self.into, force=self.force)
        elif self.into:
            found.to_table(self.into, replace=self.force)
        saved = " in ".join(filter(None, [self.into, self.out]))
        if self.format in ("json", "csv"):
            with console.writing():
                found.dump(sys.stdout.buffer, self.format)
        if self.format == "table" or not (self.format or saved):
            glance = found.glance(shown)
            more = f" These are the first {shown}; --format or --out gives all." * (len(found) > glance.n_covered)
            show(glance, f"{total}.{more}", found.scope)
        else:
            console.note(f"{total}{saved and f', written to {saved}'}. {found.scope}")
        if note := found.remark if found else found.why_empty():
            console.note(note)


def show(glance: Glance, total: str, scope: str) -> None:
    if glance.n_covered:
        console.result(table(*glance.listing) + "\n")
    console.result("\n".join(filter(None, [total, glance.legend, scope])))
