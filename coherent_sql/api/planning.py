"""From a source and a policy to a release that is planned and audited, but not yet written."""

import logging
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from coherent_sql.api.terms import (
    Terms,
    absent_items,
    lacking,
    money_categories,
    shown_labels,
    source_hashes,
    source_name,
)
from coherent_sql.api.workspace import Workspace
from coherent_sql.audit.audit import Audit, Side, audit
from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.links import chance_notes
from coherent_sql.audit.usefulness import Money, item_money, money_drift
from coherent_sql.errors import OptionError
from coherent_sql.hide.job import Job
from coherent_sql.hide.planner import plan
from coherent_sql.mine.summary import counted
from coherent_sql.release.carry import Carried
from coherent_sql.release.ledger import Ledger, ledger_path
from coherent_sql.release.release import Release
from coherent_sql.release.replay import Replay
from coherent_sql.release.statements import SourceTable
from coherent_sql.syntax import Names

log = logging.getLogger("coherent_sql")

NO_SCRIPT = "No script can make this change to the source"


class Planning:
    def __init__(self, space: Workspace, terms: Terms) -> None:
        self.space = space
        self.data, self.reading = space.encode()
        self.terms = terms = terms.by_ids(space)
        self.policy = policy = terms.policy
        self.categories = named_categories(space.runner, space.loaded.catalogue, policy, space.spelling)
        self.carried = self._carried()
        self.hashes = source_hashes("source", space) | terms.hashes()
        self.ledger_files = list(filter(None, [ledger_path(policy)]))

    def run(self, seed: int) -> tuple[Release, Audit]:
        policy, carried = self.policy, self.carried
        replay = next((self._replay(path) for path in self.ledger_files), None)
        data = replay.data if replay else self.data
        absent = self._absent(replay)
        if replay:
            replay.check(policy, self.categories)
        groups = carried.groups(data, policy.within) if carried and policy.within else None
        job = Job(data, policy, seed, self.categories, replay.history if replay else None, groups)
        changes = plan(job)
        release = Release(job, changes, carried, replay)
        before = Side(self.data, lambda: job.source, job.before)
        after = Side(release.after, lambda: job.release(changes), job.found(changes))
        members = [item.name for name in policy.items for item in job.items(name) if item.is_member]
        report = replace(
            audit(before, after, policy, changes.mined, members, bool(changes.edits or changes.n_new)),
            lines_added=changes.added.size or 0,
            lines_removed=changes.removed.size or 0,
            lower_bound=changes.least_size,
            damage_bound=changes.least_damage,
            seed=seed,
            value=self._money(release),
            absent=absent,
            hashes=dict(self.hashes),
            files={"source": source_name(self.space)},
            ledger=replay.summary(changes) if replay else None,
        )
        labels = shown_labels(self.space, report.named_items())
        notes = (*changes.notes, *chance_notes(after.found.links, labels))
        return release, replace(report, labels=labels, notes=notes)

    @cached_property
    def source_table(self) -> SourceTable:
        """What a change script needs. It reads the table once more, for the columns and rows that the plan left out."""
        space, origin = self.space, self.space.loaded.origin
        if isinstance(origin, str):
            raise OptionError(f"{NO_SCRIPT}: {origin.rstrip('.')}.")
        read, others, tids = replace(space.settings.read, names=None, catalogue=None, fill_down=False), None, None
        if origin.others:
            whole = space.beside(space.source, replace(space.settings, read=replace(read, carry=origin.others)))
            advice = f"{NO_SCRIPT}, so write a release with --out."
            others = Carried.read(self.data, whole.loaded, origin.others, invents=self._invents, advice=advice)
        if origin.where:
            unfiltered = space.beside(space.source, replace(space.settings, read=replace(read, where=None, carry=())))
            tids = space.runner.table("release/script/tids", lines=unfiltered.loaded.lines)
        return SourceTable(origin, others, tids)

    @property
    def _invents(self) -> bool:
        return self.policy.aim.unit == "rows" or self.policy.method == "paper"

    def _carried(self) -> Carried | None:
        policy, loaded = self.policy, self.space.loaded
        if not loaded.carried:
            return None
        advice = "Leave it out of --carry."
        carried = Carried.read(
            self.data, loaded, policy.carry, invents=self._invents, advice=advice, value=policy.value
        )
        for column in carried.released:
            if column.name.lower() in ("tid", "item"):
                raise OptionError(f"A release has its own column {column.name!r}. {advice}")
        return carried

    def _replay(self, path: Path) -> Replay:
        replay = Replay(Ledger(path, self.space), self.data)
        if releases := len(replay.ledger.header.releases):
            corrected = f", {replay.n_corrected:,} with later corrections" if replay.n_corrected else ""
            log.info(
                "Using the private ledger %s, which holds %s. Baskets that go out as they did before: %s%s.",
                path,
                counted(releases, "release"),
                f"{replay.n_repeated:,}",
                corrected,
            )
        elif not self.policy.ledger and (others := replay.ledger.relatives(self.policy)):
            log.warning(
                "This set of secrets starts a new ledger, but some went out before under %s. A recipient of both "
                "releases can compare them. If the recipient is the same, give that file as --ledger.",
                others[0],
            )
        return replay

    def _absent(self, replay: Replay | None) -> Names:
        wanted = [name for name in self.policy.named_items if name not in (self.categories or ())]
        missing, known = lacking(self.space, self.data.names, wanted), set()
        if missing and replay:
            known = replay.ledger.header.items | set(missing).difference(
                lacking(self.space, replay.data.names, missing)
            )
        return absent_items(self.space, self.data.names, missing, known, "the data")

    def _money(self, release: Release) -> Money | None:
        if not (self.policy.value and self.carried):
            return None
        runner, column, spelling = self.space.runner, self.carried.column(self.policy.value), self.space.spelling
        with runner.scope():
            was = item_money(runner, self.space.loaded.lines, column.field, spelling, column.name)
            rows = release.unsorted_rows([replace(column, name="money_of_line")])
            now = item_money(runner, rows, "money_of_line", replace(spelling, escaped=False), column.name)
            return money_drift(runner, column.name, was, now, money_categories(self.space, self.categories))
