"""The terms of one hide or verify call: its policy, and what the policy's names mean in the data."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from coherent_sql.audit.audit import Audit
from coherent_sql.audit.categories import Categories, catalogue_values, describing_columns
from coherent_sql.audit.recount import Recount, fingerprint
from coherent_sql.audit.siblings import siblings
from coherent_sql.audit.treated import Unit
from coherent_sql.counting.lookup import unknown_items
from coherent_sql.engine.runner import Table
from coherent_sql.errors import UnknownItemError
from coherent_sql.goals import Family
from coherent_sql.policy import Policy, PolicyOptions
from coherent_sql.report.files import PathLike, sha256
from coherent_sql.syntax import Names, show_itemset
from coherent_sql.workspace.workspace import Workspace

log = logging.getLogger("coherent_sql")


@dataclass(frozen=True)
class Terms:
    policy: Policy
    file: Path | None = None
    file_hash: str | None = None

    @classmethod
    def of(cls, family: Family, given: Policy | PathLike | None, options: PolicyOptions) -> "Terms":
        if given is None or isinstance(given, Policy):
            return cls((given or Policy()).extended(**options).settled(family))
        policy = Policy.read(given).extended(**options).settled(family)
        return cls(policy, Path(given), sha256(given) if Path(given).is_file() else None)

    @property
    def files(self) -> list[Path]:
        return [self.file] if self.file else []

    def hashes(self) -> dict[str, str]:
        return {"policy": self.policy.digest()} | ({"policy_file": self.file_hash} if self.file_hash else {})

    def reading(self, space: Workspace) -> Workspace:
        """The source with the policy's catalogue, unless the caller gave one."""
        read = space.settings.read
        if read.catalogue or not self.policy.catalogue:
            return space
        return space.beside(space.source, replace(space.settings, read=replace(read, catalogue=self.policy.catalogue)))

    def by_ids(self, *spaces: Workspace) -> "Terms":
        """With items that were given by their labels under their ids."""
        policy = self.policy
        for space in spaces:
            policy = policy.renamed(space.labels.ids)
        return replace(self, policy=policy)


def source_hashes(role: str, space: Workspace) -> dict[str, str]:
    """SHA-256 of each file that was read; for a source that is no file, a fingerprint of its baskets."""
    hashes, own = space.hashes(), [*space.files, Path("-")]
    single = sum(path in own for path in hashes) == 1
    named = {role if single and path in own else f"{role} {path}": digest for path, digest in hashes.items()}
    if any(path in own for path in hashes):
        return named
    ((digest,),) = space.runner.fetch(fingerprint(space.runner, space.loaded.lines, space.spelling))
    return {role: f"baskets:{digest}"} | named


def described(space: Workspace) -> dict[str, str]:
    """The source by name, with the table and the filter that picked its rows."""
    read = space.settings.read.for_source()
    name = ", ".join(map(str, space.files)) or space.loaded.description
    return {key: text for key, text in {"source": name, "table": read.table, "where": read.where}.items() if text}


def lacking(space: Workspace, names: Table, wanted: Iterable[str]) -> list[str]:
    """The wanted names that a table with a column `name` lacks."""
    if not (asked := list(wanted)):
        return []
    rows = space.runner.rows("counting/lookup.absent", names=names, wanted=asked, spelling=space.spelling, loud=False)
    return [name for name in asked if (name,) in rows]


def absent_items(
    space: Workspace, names: Table, missing: list[str], known: Collection[str], place: str, advice: str = ""
) -> Names:
    """Of the `missing` names, those that are no misspelling: the catalogue has them, or they are `known` otherwise."""
    keys = set(map(space.spelling.key, known))
    unknown = [name for name in missing if space.spelling.key(name) not in keys]
    if unknown and (catalogue := space.loaded.catalogue):
        unknown = lacking(space, catalogue_values(space.runner, catalogue, [catalogue.key], space.spelling), unknown)
    if unknown:
        if not space.loaded.catalogue and any("=" in name for name in unknown):
            advice = " A category needs --catalogue."
        near = [name for (name,) in space.runner.rows("counting/lookup.all_names", names=names)]
        raise UnknownItemError(
            f"{unknown_items(unknown, list(dict.fromkeys(near + space.labels.known)), place)}{advice}"
        )
    if missing:
        log.info("Absent from %s: %s.", place, show_itemset(missing))
    return tuple(missing)


def money_categories(space: Workspace, categories: Categories | None) -> Table | None:
    """(name, category) for the catalogue's columns that the secrets name, or else for all of them."""
    catalogue = space.loaded.catalogue
    if not catalogue:
        return None
    columns = dict.fromkeys(categories.columns.values() if categories else describing_columns(catalogue))
    return catalogue_values(space.runner, catalogue, columns, space.spelling) if columns else None


def with_context(report: Audit, release: Recount, treated: list[Unit], *spaces: Workspace) -> Audit:
    """The audit with what the lookups of these sources add: sibling products, and the items' labels."""
    report = replace(report, treated=treated)
    if treated and (catalogue := next(filter(None, (space.loaded.catalogue for space in spaces)), None)):
        partners = report.source.partners if report.source else []
        report = replace(report, siblings=siblings(release, catalogue, report.policy, treated, partners))
    ids = sorted(report.named_items())
    labels = {name: spelt for name, spelt in release.spelt(ids).items() if spelt != name}  # money is summed by key
    for space in reversed(spaces):
        labels |= {name: label for name, label in zip(ids, space.labels.shown(ids), strict=True) if label != name}
    return replace(report, labels=labels)
