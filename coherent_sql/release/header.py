"""A ledger's header: the releases that it records, and since when each secret has been one."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from coherent_sql.audit.secrets import Secret, secrets
from coherent_sql.policy import Policy

VERSION = 2

Entry = dict[str, Any]
"""One release: its name, sha256, date, source, table, where, goal, method, within, new and repeated baskets, secrets,
treated names, and whether it was `guaranteed`."""


@dataclass(frozen=True)
class Header:
    version: int = VERSION
    private: str = "PRIVATE: this ledger names the secrets and undoes the hiding. Never hand it over."
    token: str = ""  # new with each write
    releases: list[Entry] = field(default_factory=list)
    baskets: int = 0  # the highest number given out
    secrets: list[list[str]] = field(default_factory=list)  # see `secret_keys`
    treated: dict[str, list[str]] = field(default_factory=dict)  # each name, with the items that it has stood for
    draft: str | None = None  # of the release that this write goes with

    @classmethod
    def parse(cls, stored: dict[str, Any]) -> "Header":
        """Format 1 has the secrets and the treated names for the whole ledger only."""
        if stored["version"] > 1:
            return cls(**stored)
        names = stored["treated"]
        releases = [
            {"secrets": stored["secrets"], "treated": names * (entry["goal"] == "link"), "guaranteed": False} | entry
            for entry in stored["releases"]
        ]
        return replace(cls(**stored), releases=releases, treated={name: [] for name in names})

    @property
    def items(self) -> set[str]:
        return {name for secret in self.secrets for name in secret}

    def since(self, policy: Policy, whole: Callable[[str], str]) -> dict[str, int]:
        """For each secret, the last basket that went out without hiding it. `whole` gives the unit of a name."""

        def hides(entry: Entry, secret: Secret) -> bool:
            treated = set(map(whole, entry["treated"]))
            if all(treated.intersection(map(whole, ends)) for ends in secret.ends):
                return True
            return not policy.aim.unlinks and all(key in entry["secrets"] for key in _keys(secret))

        last = list(zip(self.releases, accumulate(entry["new"] for entry in self.releases), strict=True))
        return {
            secret.shown: max(
                (number for entry, number in last if entry["new"] and not hides(entry, secret)), default=0
            )
            for secret in secrets(policy)
        }

    def to_json(self) -> str:
        return json.dumps(vars(self) | {"version": VERSION})


def secret_keys(policy: Policy) -> list[list[str]]:
    """Each secret pair or item, so that it does not matter how a secret was typed, or whether as a rule."""
    return sorted(map(list, {tuple(key) for secret in secrets(policy) for key in _keys(secret)}))


def _keys(secret: Secret) -> list[list[str]]:
    return [sorted(ends) for ends in secret.ends]
