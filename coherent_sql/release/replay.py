"""Set a source beside the ledger: which baskets went out before, how, and what else the recipient holds."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from coherent_sql.audit.audit import Earlier
from coherent_sql.audit.named import Named
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import RuleRecount
from coherent_sql.audit.secrets import secrets
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError, InputError
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.history import History
from coherent_sql.hide.source import Source
from coherent_sql.mine.summary import counted
from coherent_sql.policy import Policy
from coherent_sql.release.header import Header, secret_keys
from coherent_sql.release.ledger import Ledger
from coherent_sql.syntax import Split

log = logging.getLogger("coherent_sql")


def with_ledger_names(source: Source, ledger: Ledger | None) -> Source:
    """The source, with ids for the items that only the ledger has."""
    if not (ledger and ledger.rows):
        return source
    inputs = {"names": source.names, "n_names": source.names.size, "ledger": ledger.rows, "spelling": source.spelling}
    return replace(source, names=source.runner.table("release/replay.names", **inputs))


class Replay:
    """Without a ledger, or with a new one, there is nothing to replay and `history` is None."""

    def __init__(self, ledger: Ledger | None, source: Source, policy: Policy, named: Named, treated: Table) -> None:
        """`treated` is (i): the items that are dealt afresh or withheld."""
        self.ledger, self.runner = ledger, source.runner
        self.header = ledger.header if ledger else Header()
        self.history: History | None = None
        self.late: Table | None = None
        """(t, i): the lines that corrections have added to baskets which went out."""
        self.n_repeated = self.n_corrected = self.n_left_out = 0
        if ledger and ledger.rows:
            self._check(policy, ledger)
            self.history = self._history(ledger.rows, source, policy, named, treated)
            log.info(
                "Using the private ledger %s, which holds %s. Baskets that go out as they did before: %s%s.",
                ledger.path,
                counted(len(self.header.releases), "release"),
                f"{self.n_repeated:,}",
                f", {self.n_corrected:,} with later corrections" if self.n_corrected else "",
            )

    def stored(self, source: Source, needed: Sequence[str]) -> Table | None:
        """(t, i, the fields): the values with which added lines went out, where the ledger has the `needed` columns."""
        if not (self.ledger and self.history and self.n_repeated and source.columns):
            return None
        tables = {"ledger": self.ledger.rows, "repeated": self.history.frozen, "spellings": self._spellings}
        return self.runner.table("release/replay.stored", columns=source.columns, needed=list(needed), **tables)

    def earlier(self, source: Recount, policy: Policy) -> list[Earlier]:
        """For each secret that is newer than the ledger, the baskets that went out with all of it."""
        if not (self.ledger and self.history):
            return []
        found, since = [], self.history.since
        for last in sorted(set(since.values()) - {0}):
            late = [secret for secret in secrets(policy) if since[secret.shown] == last]
            with self.runner.scope():
                went_out = self.runner.query("release/ledger.went_out", ledger=self.ledger.rows, last=last)
                data = Recount.read(self.runner, went_out, replace(source.spelling, escaped=False, exclude=()))
                data = replace(data, categories=source.categories)
                cells = RuleRecount(policy).cells(data, [Split(secret.names, ()) for secret in late])
            found += [Earlier(s.shown, c.n_both) for s, c in zip(late, cells, strict=True) if c.n_both]
        return found

    def notes(self) -> tuple[str, ...]:
        notes = []
        if self.n_left_out:
            notes.append(
                f"Left out: {counted(self.n_left_out, 'late line')} of treated items, in baskets that had gone out. "
                "There they would show their true company."
            )
        if old := sum(e["new"] for e in self.header.releases if e["method"] == "swap" and not e["guaranteed"]):
            notes.append(f"{counted(old, 'basket')} went out under the swap of 0.2.0, which can give a partner away.")
        return tuple(notes)

    def summary(self, n_baskets: int) -> dict[str, Any] | None:
        """For the audit of a release of so many baskets."""
        if not self.ledger:
            return None
        new = n_baskets - self.n_repeated
        return {
            "path": str(self.ledger.path),
            "releases": len(self.header.releases),
            "earlier_releases": self.header.releases,
            "repeated": self.n_repeated,
            "corrected": self.n_corrected,
            "left_out": self.n_left_out,
            "new": new,
            "pooled": self.header.baskets + new,
        }

    def _check(self, policy: Policy, ledger: Ledger) -> None:
        if self.header.treated and not policy.aim.unlinks:
            raise CannotHideError(
                f"The ledger {ledger.path} has {', '.join(self.header.treated)} as treated, and --method "
                f"{policy.method} would send their true baskets. Use swap or withhold, or --no-ledger for a trial."
            )
        keys = secret_keys(policy)
        if dropped := [secret for secret in self.header.secrets if secret not in keys]:
            stay = " Its treated items stay treated." * policy.aim.unlinks
            log.warning("The ledger has %s that this run does not name.%s", counted(len(dropped), "secret pair"), stay)

    def _history(self, ledger: Table, source: Source, policy: Policy, named: Named, treated: Table) -> History:
        runner = self.runner
        self._spellings = runner.table(
            "release/replay.spellings", ledger=ledger, names=source.names, spelling=source.spelling
        )
        with runner.scope() as keep:
            tables = {"ledger": ledger, "treated": treated}
            tables["lines"] = runner.table("release/replay.lines", ledger=ledger, spellings=self._spellings)
            recurring = self._settled(runner.table("release/replay.recurring", source=source, **tables), policy)
            tables["repeated"] = repeated = runner.table(
                "release/replay.repeated",
                recurring=recurring,
                first=source.n_baskets,
                unlinks=policy.aim.unlinks,
                **tables,
            )
            ((self.n_repeated, self.n_corrected, n_inserted),) = runner.rows("release/replay.counts", **tables)
            tables["source"] = source.lines
            for step in ("arrivals", "late", "late_treated", "removals", "going", "groups", "earlier_lines"):
                tables[step] = keep(runner.table(f"release/replay.{step}", **tables))
            added = keep(runner.table("hide/changes.net", done=tables["arrivals"], undone=source.lines))
            ((last_earlier,),) = runner.rows("hide/history.last_elsewhere", sent=tables["groups"])
            keep(repeated)
        self.late, self.n_left_out = tables["late"], tables["late_treated"].size or 0
        return History(
            replay=Changes(added, tables["removals"], n_inserted, moves=tables["arrivals"]),
            frozen=repeated,
            going=tables["going"],
            sent=tables["groups"],
            earlier=tables["earlier_lines"],
            last_earlier=last_earlier,
            since=self.header.since(policy, named.whole),
        )

    def _settled(self, recurring: Table, policy: Policy) -> Table:
        """The tids that mean baskets which went out. Where some hold other lines now, only the user can say."""
        ((n_recurring, n_differing, example),) = self.runner.rows("release/replay.differing", recurring=recurring)
        if not n_differing or policy.recurring == "corrected":
            return recurring
        if policy.recurring == "new":
            return self.runner.table("hide/changes.nothing", rows=recurring)
        raise InputError(
            f"Of the {counted(n_recurring, 'tid')} that went out before, {n_differing:,} now "
            f"{'holds' if n_differing == 1 else 'hold'} other lines, such as {example!r}. Give --recurring corrected "
            "if they are the same baskets, or --recurring new if the tids have started again."
        )
