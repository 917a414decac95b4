"""The release path up to the audit: read, replay, hide, audit. `api/plan.py` then writes and records."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from coherent_sql.audit.audit import Audit
from coherent_sql.audit.categories import named_categories
from coherent_sql.audit.compare import Side, audit
from coherent_sql.audit.damage import damage, damage_around, with_members
from coherent_sql.audit.findings import findings
from coherent_sql.audit.money import Money, item_money, money_drift
from coherent_sql.audit.named import Named
from coherent_sql.audit.terms import Terms, absent_items, described, money_categories, source_hashes, with_context
from coherent_sql.audit.treated import cheaper_choice, treated_units
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide import planner
from coherent_sql.hide.job import Job
from coherent_sql.hide.link.disclosures import disclosures, refusal
from coherent_sql.hide.link.unlink import unlink
from coherent_sql.hide.loop import as_changed
from coherent_sql.hide.source import Column, Source
from coherent_sql.load.numbers import carried_numbers
from coherent_sql.release.assemble import from_changes, from_deal
from coherent_sql.release.columns import named_column, with_kinds
from coherent_sql.release.ledger import Ledger
from coherent_sql.release.release import Release
from coherent_sql.release.replay import Replay, with_ledger_names
from coherent_sql.release.statements import SourceTable
from coherent_sql.syntax import Names
from coherent_sql.workspace.workspace import Reading, Workspace

NO_SCRIPT = "No script can make this change to the source"


class Planning:
    def __init__(self, space: Workspace, terms: Terms) -> None:
        self.space, runner = space, space.runner

        # Read.
        path = terms.policy.ledger
        self.ledger = ledger = Ledger(Path(path), space, may_be_new=terms.policy.new_ledger) if path else None
        earlier = ledger.header.treated if ledger else {}
        source, self._encoded, self.reading = _read(space, for_miners=not terms.policy.aim.unlinks)
        source = with_ledger_names(source, ledger)
        terms = terms.by_ids(space)
        self.policy = policy = terms.policy
        self.hashes = source_hashes("source", space) | terms.hashes()
        data, unknown = source.recount(), [name for name, items in earlier.items() if not items]
        self.categories = named_categories(runner, space.loaded.catalogue, policy, data.spelling, data.names, unknown)
        self.data = replace(data, categories=self.categories)
        self.named = Named(self.data, [*policy.named_items, *earlier, *(i for old in earlier.values() for i in old)])
        self.absent = self._check_names()
        self.treated = treated_units(self.named, policy, earlier) if policy.aim.unlinks else []
        self.treated_ids = [item.i for unit in self.treated for item in unit.items]
        self._treated = runner.values("treated", {"i": "int"}, [(i,) for i in self.treated_ids])
        self.source = self._with_kinds(source, policy.carry, "Leave it out of --carry.", policy.value)
        self.within = self._check_columns()

        # Replay.
        self.replay = Replay(ledger, self.source, policy, self.named, self._treated)

    def run(self, seed: int) -> tuple[Release, Audit]:
        """Hide, and audit."""
        policy, replay, history = self.policy, self.replay, self.replay.history
        before = Side(self.data, findings(self.data, policy))
        release, after, report = self._unlink(before, seed) if policy.aim.unlinks else self._edit(before, seed)
        changes, cause = release.changes, planner.FROM_LEDGER if replay.n_repeated else ""
        planner.check_terms(policy, self.named, changes, before.data, after.data, cause)
        late = {secret for secret, last in history.since.items() if last} if history else set()
        report = replace(
            report,
            earlier=replay.earlier(self.data, policy),
            excused=report.excused | (late & after.found.failing),
            changed=bool(changes.edits or changes.n_new),
            value=self._money(release),
            absent=self.absent,
            hashes=dict(self.hashes),
            files=described(self.space),
            notes=(*changes.notes, *report.notes, *replay.notes()),
            seed=seed,
            lower_bound=changes.least_size,
            damage_bound=changes.least_damage,
            ledger=replay.summary(after.data.n_baskets),
        )
        report = with_context(report, after.data, self.treated, self.space)
        if report.totals and not policy.accept_totals:
            raise refusal(report)
        if not report.hidden:
            raise CannotHideError(f"The recount found a secret still exposed, so the plan was dropped.{cause}")
        return release, report

    def _unlink(self, before: Side, seed: int) -> tuple[Release, Side, Audit]:
        """The goal `link`. Only the treated items change, so the audit looks only around those."""
        source, policy, history = self.source, self.policy, self.replay.history
        new = unlink(source, self.data, self.named, policy, self.treated, self.within, history, seed)
        release = from_deal(source, new, self._other(source), self.replay)
        # The source's partners say where the treated lines were, so they are looked at only once the deal stands.
        after = Side(new.release.data, new.release.found.listing(new.release.data, policy, before.found.watched))
        totals, excused = disclosures(new, release.contents.rows, policy, before.found.partners, history)
        changed = {*self.treated_ids, *release.changes.items(source.runner)}
        report = audit(policy, after, before, changed)
        moved = (release.changes.removed.size or 0) - report.lines.removed
        note = cheaper_choice(self.named, policy, self.replay.header.treated)
        report = replace(
            report,
            totals=totals,
            excused=excused,
            damage=damage_around(before.data, after.data, with_members(policy, self.named), changed),
            lines=report.lines._replace(moved=moved),
            notes=(note,) if note else (),
        )
        return release, after, report

    def _edit(self, before: Side, seed: int) -> tuple[Release, Side, Audit]:
        """The goals `rule` and `classic`, whose hiders insert baskets or remove lines."""
        assert self._encoded
        source, policy = self.source, self.policy
        data = replace(self._encoded, names=source.names)
        job = Job(data, source.lines, before.data, self.named, policy, seed, self.replay.history)
        changes = planner.plan(job)
        recount = job.release(changes)
        after = before if recount is before.data else Side(recount, findings(recount, policy, before.found.watched))
        report = audit(policy, after, before)
        report = replace(
            report,
            damage=damage(self._encoded, as_changed(data, changes), with_members(policy, self.named), changes.mined),
            lines=report.lines._replace(added=changes.added.size or 0, removed=changes.removed.size or 0),
        )
        return from_changes(source, job, changes, self.replay), after, report

    @cached_property
    def source_table(self) -> SourceTable:
        """What a change script needs. It reads the table once more, for the columns and rows that the plan left out."""
        space, origin = self.space, self.space.loaded.origin
        if isinstance(origin, str):
            raise OptionError(f"{NO_SCRIPT}: {origin.rstrip('.')}.")
        read = replace(space.settings.read, names=None, catalogue=None, fill_down=False)
        source, tids = replace(self.source, rows=self.source.distinct, columns=()), None
        if origin.others:
            whole = space.beside(space.source, replace(space.settings, read=replace(read, carry=origin.others)))
            advice = f"{NO_SCRIPT}, so write a release with --out."
            source = self._with_kinds(source.with_columns(whole.loaded), origin.others, advice)
        if origin.where:
            unfiltered = space.beside(space.source, replace(space.settings, read=replace(read, where=None, carry=())))
            tids = space.runner.table("release/script.tids", lines=unfiltered.loaded.lines)
        return SourceTable(origin, source, tids)

    def _other(self, source: Source) -> Table:
        return source.runner.query(
            "hide/link/cut.rows", rows=source.rows, units=self._treated, treated=False, frozen=None
        )

    def _with_kinds(self, source: Source, released: Names, advice: str, value: str | None = None) -> Source:
        invents = self.policy.means.invents
        return with_kinds(source, self._other(source), released, invents=invents, advice=advice, value=value)

    def _check_names(self) -> Names:
        """Stop at a misspelt or doubtful name, and give those that are rightly absent."""
        policy, data = self.policy, self.data
        for names in policy.secret_itemsets:
            if len(set(map(data.spelling.key, names))) < len(names):
                raise OptionError(f"With --ignore-case, the secret {','.join(names)} names an item twice.")
        plain = [name for name in policy.named_items if not self.named.is_category(name)]
        missing = [name for name in plain if not any(item.n for item in self.named.items(name))]
        known = {name for name in missing if self.named.items(name)} | (
            self.ledger.header.items if self.ledger else set()
        )
        absent = absent_items(self.space, data.names, missing, known, "the data")
        if not policy.match_case:
            data.refuse_twins(policy.secret_items, with_case=True)
        return absent

    def _check_columns(self) -> list[Column]:
        """Stop at a column that cannot serve as asked, and give those of --within."""
        for column in self.source.columns:
            if column.released and column.name.lower() in ("tid", "item"):
                raise OptionError(f"A release has its own column {column.name!r}. Leave it out of --carry.")
        within = [named_column(self.source, name) for name in self.policy.within]
        for column in within:
            if not column.of_basket:
                raise OptionError(f"--within needs a column of the basket, and {column.name!r} varies inside baskets.")
        return within

    def _money(self, release: Release) -> Money | None:
        if not self.policy.value:
            return None
        runner, loaded, spelling = self.space.runner, self.space.loaded, self.data.spelling
        column = named_column(self.source, self.policy.value)
        with runner.scope():
            number = carried_numbers(runner, loaded, column.name)
            was = item_money(runner, loaded.lines, column.field, number, spelling, column.name)
            rows = release.unsorted_rows([replace(column, name=column.field)])
            now = item_money(runner, rows, column.field, number, replace(spelling, escaped=False), column.name)
            return money_drift(runner, column.name, was, now, money_categories(self.space, self.categories))


def _read(space: Workspace, *, for_miners: bool) -> tuple[Source, Encoded | None, Reading]:
    if for_miners:
        data, reading = space.encode()
        return Source.of(data, space.loaded), data, reading
    source = Source.read(space.runner, replace(space.loaded, lines=space.counted_lines), space.spelling)
    ((with_item, distinct),) = space.runner.rows("hide/source.counts", names=source.names, lines=source.lines)
    return source, None, space.reading(source.rows.size or 0, int(with_item), distinct)
