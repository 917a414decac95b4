"""Add a release to its ledger."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from coherent_sql.audit.audit import Audit
from coherent_sql.engine.runner import Table
from coherent_sql.release.header import Entry, Header, secret_keys
from coherent_sql.release.release import Release
from coherent_sql.release.replay import Replay


def record(
    release: Release, audit: Audit, replay: Replay, described: Entry, draft: Path | None, publish: Callable[[], None]
) -> None:
    """`publish` hands the release over. The ledger changes only if it does."""
    assert replay.ledger
    ledger, source = replay.ledger, release.source
    header = _next_header(ledger.header, audit, described)

    def rows(header_text: str) -> Table:
        return source.runner.query(
            "release/ledger.record",
            header=header_text,
            batch=len(header.releases),
            numbers=release.numbers,
            source=source,
            contents=release.contents,
            cells=release.contents.cells(source, list(source.columns)),
            columns=[column.name for column in source.columns],
            groups=release.groups,
            ledger=ledger.rows,
            repeated=replay.history and replay.history.frozen,
            late=replay.late,
        )

    ledger.record(header, rows, draft, publish)


def _next_header(old: Header, audit: Audit, described: Entry) -> Header:
    assert audit.ledger
    policy, keys = audit.policy, secret_keys(audit.policy)
    treated = dict(old.treated)
    for unit in audit.treated:
        treated[unit.name] = sorted({*treated.get(unit.name, ()), *(item.name for item in unit.items)})
    entry = described | {key: audit.files.get(key) for key in ("source", "table", "where")}
    entry |= {"date": audit.date, "goal": policy.aim.name, "method": policy.method, "within": list(policy.within)}
    entry |= {key: audit.ledger[key] for key in ("new", "repeated")}
    entry |= {"secrets": keys, "treated": list(treated), "guaranteed": policy.aim.unlinks}
    secrets = old.secrets + [key for key in keys if key not in old.secrets]
    return replace(
        old, releases=[*old.releases, entry], baskets=audit.ledger["pooled"], secrets=secrets, treated=treated
    )
