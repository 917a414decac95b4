"""Set a source beside the ledger: which baskets went out before, how, and what else the recipient holds."""

import logging
from dataclasses import replace
from datetime import date
from typing import Any

from coherent_sql.audit.categories import Categories
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import findings
from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.job import History
from coherent_sql.mine.summary import counted
from coherent_sql.policy import Policy
from coherent_sql.release.columns import Column
from coherent_sql.release.ledger import Header, Ledger, secret_keys

log = logging.getLogger("coherent_sql")

# To be recognised by their items alone, this share of a batch's baskets of this length must recur, and this many.
BY_CONTENTS = {"share": 0.1, "shortest": 3, "fewest": 5}


class Replay:
    def __init__(self, ledger: Ledger, data: Encoded) -> None:
        self.ledger, self.runner = ledger, data.runner
        self.data = data
        """The source, with ids for the ledger's other items too."""
        self.history: History | None = None
        self.repeated: Table | None = None
        """(t, id, corrected): the baskets that go out again."""
        self.n_repeated = self.n_corrected = 0
        self.n_halves = 0  # lines that came from a basket which is not here
        if ledger.rows:
            self._match(ledger.rows)

    def check(self, policy: Policy, categories: Categories | None) -> None:
        """Refuse a policy that what went out has already broken."""
        header, rows = self.ledger.header, self.ledger.rows
        if not (rows and self.history):
            return
        last, terms = header.releases[-1], _terms(policy)
        if self.history.replay.edits and (last["method"] != terms["method"] or {*terms["within"]} - {*last["within"]}):
            options = " --within ".join([f"--method {last['method']}", *last["within"]])
            raise CannotHideError(
                f"{counted(self.n_repeated, 'basket')} went out before under {options}, and must go out the same "
                f"way again. Keep those options, or give --no-ledger for a trial. The ledger is {self.ledger.path}."
            )
        keys = secret_keys(policy)
        if dropped := [secret for secret in header.secrets if secret not in keys]:
            log.warning("The ledger has %s that this run does not hide.", counted(len(dropped), "secret pair"))
        if any(secret not in header.secrets for secret in keys):
            with self.runner.scope():
                went_out = self.runner.query("release/ledger/went_out", ledger=rows)
                spelling = replace(self.data.spelling, escaped=False)
                found = findings(Recount.read(self.runner, went_out, spelling, categories), policy)
            if not found.hidden:
                shown = {check.secret for check in found.holding} or {link.pair.secret for link in found.showing}
                raise CannotHideError(
                    f"{'; '.join(sorted(shown))} already shows in what went out under the ledger {self.ledger.path}, "
                    "and that cannot be taken back. Leave it out, or start another ledger for another recipient."
                )

    def stored(self, columns: list[Column]) -> Table | None:
        if not self.n_repeated:
            return None
        tables = {"ledger": self.ledger.rows, "repeated": self.repeated, "names": self.data.names}
        return self.runner.table("release/ledger/stored", columns=columns, spelling=self.data.spelling, **tables)

    def next_header(self, policy: Policy, changes: Changes, release: dict[str, Any]) -> Header:
        """The header once this release, described by its `name` and `sha256`, has gone out."""
        old, summary = self.ledger.header, self.summary(changes)
        entry = release | _terms(policy) | {"date": date.today().isoformat(), "new": summary["new"]}
        return replace(
            old,
            releases=[*old.releases, entry],
            baskets=summary["pooled"],
            secrets=old.secrets + [secret for secret in secret_keys(policy) if secret not in old.secrets],
            treated=list(dict.fromkeys([*old.treated, *changes.treated])),
        )

    def summary(self, changes: Changes) -> dict[str, Any]:
        repeated = (self.repeated.size or 0) if self.repeated else 0
        new = self.data.stats.n_baskets + changes.n_new - repeated
        return {
            "path": str(self.ledger.path),
            "releases": len(self.ledger.header.releases),
            "repeated": repeated,
            "corrected": self.n_corrected,
            "new": new,
            "pooled": self.ledger.header.baskets + new,
        }

    def _match(self, rows: Table) -> None:
        runner, data = self.runner, self.data
        first, spelling = data.stats.n_baskets, data.spelling
        names = runner.table(
            "release/ledger/names", names=data.names, n_names=data.names.size, ledger=rows, spelling=spelling
        )
        self.data = replace(data, names=names)
        with runner.scope() as keep:
            lines = runner.table("release/ledger/lines", ledger=rows, names=names, spelling=spelling)
            source = runner.store(data.lines)
            sides = {
                "past": runner.table("release/ledger/past", ledger=rows, lines=lines),
                "present": runner.table("release/ledger/present", baskets=data.baskets, lines=source),
            }
            matched = runner.table("release/ledger/same_tids", lines=lines, source=source, **sides)
            matched = runner.union(
                [matched, runner.table("release/ledger/same_contents", matched=matched, **sides, **BY_CONTENTS)]
            )
            self.repeated = repeated = keep(
                runner.table("release/ledger/repeated", ledger=rows, matched=matched, first=first)
            )
            ((self.n_repeated, self.n_corrected, n_inserted),) = runner.rows(
                "release/ledger/counts", repeated=repeated, first=first
            )
            moves = keep(runner.table("release/ledger/arrivals", lines=lines, repeated=repeated, source=source))
            ((self.n_halves,),) = runner.fetch(Table(f"(SELECT count(*) - count(origin) FROM {moves})"))
            added = keep(runner.table("hide/net_lines", done=moves, undone=source))
            removed = keep(
                runner.table("release/ledger/removals", lines=lines, repeated=repeated, arrivals=moves, source=source)
            )
            earlier = runner.table("release/ledger/earlier", ledger=rows, repeated=repeated)
            self.history = History(
                replay=Changes(added, removed, n_inserted, moves=moves),
                frozen=repeated,
                late=keep(runner.table("release/ledger/late_lines", lines=lines, repeated=repeated, source=source)),
                earlier=keep(runner.table("release/ledger/earlier_lines", lines=lines, earlier=earlier)),
                n_earlier=earlier.size or 0,
                treated=tuple(self.ledger.header.treated),
            )


def _terms(policy: Policy) -> dict[str, Any]:
    return {"goal": policy.aim.name, "method": policy.method, "within": list(policy.within)}
