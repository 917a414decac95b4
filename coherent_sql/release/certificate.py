"""The one paper meant for the recipient. Each claim is recounted from the written file and the source.

Which claims are tried depends on the method alone, and none names an item or counts a change. So the paper gives no
hint of which items were treated.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from coherent_sql.audit.audit import Audit
from coherent_sql.audit.recount import spellings
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.hide.tuning import SMALLEST_POOL
from coherent_sql.load.options import Loaded
from coherent_sql.release.release import Release

STATEMENT = (
    "This data was altered under its owner's confidentiality policy, then read back and checked against that policy. "
    "The file is the one that was checked if its SHA-256 hash is the one given here."
)
MOVED = (
    "For some items, do not rely on which baskets, customers, stores or days they fall in, or on what they are "
    "bought with. A single basket is no proof of a purchase, and its length may not be the true one."
)
INSERTED = "Some baskets have been added, so totals may be too high and a basket is no proof of a purchase."
LEFT_OUT = "Some lines or baskets have been left out, so totals may be too low and a basket may be incomplete."
INEXACT = "Some items' totals differ from the true ones."


class Differences(NamedTuple):
    source_baskets: int
    file_baskets: int
    inexact_items: int  # whose number of baskets differs
    untrue_lines: int  # in the file, and not in that basket of the source
    missing_lines: int  # the other way round


def certificate(audit: Audit, release: Release, numbers: Table, source: Loaded, file: Loaded) -> dict[str, Any]:
    """`numbers` is (t, tid): the tids that the baskets have in the `file`."""
    runner, spelling, policy = release.source.runner, release.source.spelling, audit.policy
    with runner.scope():
        tables = {
            "source": _rows(runner, source, spelling, [column.field for column in release.columns]),
            "file": _rows(runner, file, spelling, [f"c{k}" for k in range(len(release.columns))]),
        }
        (counts,) = runner.rows("release/certificate.lines", numbers=numbers, baskets=release.source.baskets, **tables)
        found, exact = Differences(*counts), []
        if found.file_baskets == found.source_baskets and policy.means.edit in ("move", "remove"):
            exact.append("The number of baskets is exact.")
        if policy.means.moves:
            exact += [] if found.inexact_items else ["The number of baskets that hold each item is exact."]
            exact += _exact_columns(release, policy.within, tables)
            limits = [MOVED] + [INEXACT] * bool(found.inexact_items)
        elif policy.means.edit == "insert":
            exact += [] if found.missing_lines else ["Every real basket is here, with all its lines."]
            limits = [INSERTED] + [LEFT_OUT] * bool(found.missing_lines)
        else:
            exact += [] if found.untrue_lines else ["Every line is a real purchase, in its own basket."]
            limits = [LEFT_OUT] + [MOVED] * bool(found.untrue_lines)
    return {
        "sha256": audit.hashes["release"],
        "date": audit.date,
        "baskets": found.file_baskets,
        "columns": ["tid", "item", *(column.name for column in release.columns)],
        "statement": STATEMENT,
        "exact": exact,
        "limits": limits,
    }


def _rows(runner: AnyRunner, loaded: Loaded, spelling: Spelling, fields: list[str]) -> Table:
    """With the items that --exclude left out, since the recipient cannot know of those."""
    names = spellings(runner, loaded.lines, replace(spelling, exclude=(), escaped=loaded.escaped))
    inputs = {"source": loaded.lines, "spellings": names, "fields": fields, "escaped": loaded.escaped}
    return runner.table("release/certificate.rows", **inputs)


def _exact_columns(release: Release, within: tuple[str, ...], tables: dict[str, Table]) -> list[str]:
    runner, own, claims = release.source.runner, [], []
    for k, column in enumerate(release.columns):
        if column.of_basket and column.name.lower() not in map(str.lower, within):
            continue
        ((largest_off,),) = runner.rows("release/certificate.column", field=f"c{k}", **tables)
        if not column.of_basket:
            own += [] if largest_off else [column.name]
        elif largest_off < SMALLEST_POOL:
            claims.append(
                f"Each item's number of lines is exact in each {column.name} that has {SMALLEST_POOL} baskets or more."
            )
    return [f"Each item has all its own values of {', '.join(own)}, so their totals are exact."] * bool(own) + claims
