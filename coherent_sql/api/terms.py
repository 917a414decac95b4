"""The terms of one hide or verify call."""

from dataclasses import dataclass
from pathlib import Path

from coherent_sql.api.workspace import Workspace
from coherent_sql.audit.recount import fingerprint
from coherent_sql.policy import Family, Policy, PolicyOptions
from coherent_sql.report.files import PathLike, sha256


@dataclass(frozen=True)
class Terms:
    family: Family
    policy: Policy
    files: list[Path]  # the policy's, if it came from one

    @classmethod
    def of(cls, family: Family, given: Policy | PathLike | None, options: PolicyOptions) -> "Terms":
        if given is None or isinstance(given, Policy):
            policy, files = given or Policy(), []
        else:
            policy, files = Policy.read(given), [Path(given)]
        policy = policy.extended(**options)
        if family == "coherent" and not policy.goal:
            policy = policy.extended(goal="rule")
        policy = policy.settled(family)
        return cls(family, policy, files)

    def hashes(self) -> dict[str, str]:
        return {"policy": self.policy.digest()} | file_hashes("policy_file", self.files)


def file_hashes(role: str, files: list[Path]) -> dict[str, str]:
    return {role if len(files) == 1 else f"{role} {file}": sha256(file) for file in files if file.is_file()}


def source_hashes(role: str, space: Workspace) -> dict[str, str]:
    """SHA-256 of each file; for a source that is no file, a fingerprint of its baskets."""
    if hashes := file_hashes(role, space.files):
        return hashes
    ((digest,),) = space.runner.fetch(fingerprint(space.runner, space.loaded.lines, space.spelling))
    return {role: f"baskets:{digest}"}
