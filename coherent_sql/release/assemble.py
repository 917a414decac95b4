"""Make a release from what a hider returns, and from the baskets that go out again."""

from dataclasses import replace

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.job import Job
from coherent_sql.hide.link.unlink import Unlinked
from coherent_sql.hide.luck import salt
from coherent_sql.hide.source import Source
from coherent_sql.release.contents import dealt, edited, joined
from coherent_sql.release.release import Release
from coherent_sql.release.replay import Replay


def from_deal(source: Source, new: Unlinked, other_rows: Table, replay: Replay) -> Release:
    runner, history = source.runner, replay.history
    contents, changes, going = dealt(new), new.changes, None
    if history and not history.frozen.empty:
        going, old = history.going, history.replay
        # A value that the ledger lacks stays empty: to borrow one, the source would have to be read again.
        repeated = edited(source, old, going, new.salt, None, replay.stored(source, needed=[]))
        contents = joined(runner, contents, repeated)
        added, removed = runner.union([changes.added, old.added]), runner.union([changes.removed, old.removed])
        moves = runner.union([moves for moves in (changes.moves, old.moves) if moves])
        changes = replace(changes, added=added, removed=removed, n_new=old.n_new, moves=moves)
    numbers = _shuffled(runner, new.baskets, new.salt, replay)
    return Release(source, contents, changes, numbers, going, new.salt, other_rows, new.groups, new.donors)


def from_changes(source: Source, job: Job, changes: Changes, replay: Replay) -> Release:
    runner, baskets = source.runner, job.baskets(changes)
    # Mixed with the private data, so that guessing a small seed undoes nothing.
    luck = salt(job.seed, runner.rows("hide/changes.digest", covers=job.data.covers))
    donors = None
    if changes.n_new:
        donors = runner.query(
            "release/invented.donors",
            added=changes.added,
            lines=job.lines,
            secret=sorted(job.named.ids(*job.policy.secret_items)),
            first=source.n_baskets,
            n_new=changes.n_new,
            salt=salt(luck, "donors"),
        )
        donors = runner.store(donors) if source.columns else donors
    stored = replay.stored(source, needed=[column.name for column in source.columns if column.released])
    contents = edited(source, changes, baskets, luck, donors, stored)
    going = job.history.going if job.history and not job.history.going.empty else None
    keys = runner.query("release/tids.keys", baskets=baskets, salt=f"{luck} ", known=going)
    return Release(source, contents, changes, _shuffled(runner, keys, luck, replay), going, luck)


def _shuffled(runner: AnyRunner, baskets: Table, luck: int, replay: Replay) -> Table:
    first = 1 + replay.header.baskets
    return runner.table("release/tids.shuffled", baskets=baskets, salt=salt(luck, "numbers"), first=first)
