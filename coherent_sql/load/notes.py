"""What the user should know of lines that were read rightly: returns, and codes that a spreadsheet rounded."""

from collections.abc import Iterator
from shlex import quote

from coherent_sql.engine.runner import Table
from coherent_sql.load import words
from coherent_sql.load.columns import is_nested, is_text
from coherent_sql.load.options import Plan
from coherent_sql.load.rows import Rows

SEARCHED_LINES = 10_000  # of a source that is not text, for ids that a spreadsheet has rounded


def quantities(rows: Rows, plan: Plan) -> list[str]:
    """The column in which a return would show, if there is one."""
    others = [name for name in rows.columns if name not in (*plan.tid, *plan.items) and plan.layout == "long"]
    named = words.named(words.QUANTITY, others) or words.named(words.AMOUNT, others)
    return [name for name in named if rows.always_has(name) and not is_nested(rows.columns[name])][:1]


def notes(rows: Rows, table: Table, lines: Table, plan: Plan) -> Iterator[str]:
    runner = rows.runner
    for name in quantities(rows, plan):
        ((n,),) = runner.rows("load/check.negative", table=table, column=name, is_text=is_text(rows.columns[name]))
        if n:
            yield (
                f"{name!r} is negative on {n:,} line{'s' * (n != 1)}, as for returns, which count as purchases. "
                f"--where {quote(f'{runner.sql.ident(name)} > 0')} drops them."
            )
    types = [rows.columns[name] for name in (*plan.tid, *plan.items)]
    if not any(is_text(kind) or is_nested(kind) for kind in types):
        return
    # Text is what spreadsheets save, so all of it is searched.
    ((tid, item),) = runner.rows("load/check.rounded", lines=lines, limit=None if rows.textual else SEARCHED_LINES)
    mend = "Export the column again as text, or choose another with"
    if tid:
        yield f"A spreadsheet has rounded ids such as {tid}, which may merge baskets. {mend} --tid."
    if item:
        yield f"A spreadsheet has rounded codes such as {item}, which may merge items. {mend} --item-column."
