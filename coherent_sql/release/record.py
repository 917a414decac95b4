"""Add a release to its ledger."""

from collections.abc import Callable
from pathlib import Path

from coherent_sql.engine.runner import Table
from coherent_sql.release.release import Release


def record(
    release: Release, numbers: Table, described: dict[str, str], draft: Path | None, publish: Callable[[], None]
) -> None:
    """`publish` hands the release over. The ledger changes only if it does."""
    replay, job, contents = release.replay, release.job, release.contents
    assert replay
    header = replay.next_header(job.policy, release.changes, described)

    def rows(header_text: str) -> Table:
        return job.runner.query(
            "release/ledger/record",
            header=header_text,
            batch=len(header.releases),
            numbers=numbers,
            baskets=release.after.baskets,
            lines=job.lines,
            names=job.data.names,
            outgoing=contents.outgoing,
            arrivals=contents.arrivals,
            incoming=contents.incoming_rows(release.after.baskets),
            columns=[column.name for column in release.columns],
            donors=contents.donors,
            ledger=replay.ledger.rows,
            repeated=replay.repeated,
            late=replay.history.late if replay.history else None,
        )

    replay.ledger.record(header, rows, draft, publish)
