"""The calls of `Baskets` that hide and verify."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Unpack

from coherent_sql.api.options import Settings
from coherent_sql.api.workspace import Workspace
from coherent_sql.report.files import PathLike

# Mining does not pay for importing these: the methods below import their parts when called.
if TYPE_CHECKING:
    from coherent_sql.api.plan import Plan
    from coherent_sql.api.verifying import Verdict
    from coherent_sql.policy import Family, Policy, PolicyOptions


class Hiding(ABC):
    _source: object
    _settings: Settings

    def hide(self, policy: "Policy | PathLike | None" = None, **options: Unpack["PolicyOptions"]) -> "Plan":
        """Plan to hide coherent rules by inserting baskets. `options` add to the policy."""
        return self._hide("coherent", policy, options)

    def classic_hide(self, policy: "Policy | PathLike | None" = None, **options: Unpack["PolicyOptions"]) -> "Plan":
        """Plan to hide classic rules, itemsets or items by editing baskets."""
        return self._hide("classic", policy, options)

    def verify(
        self,
        policy: "Policy | PathLike | None" = None,
        *,
        original: "Hiding | None" = None,
        **options: Unpack["PolicyOptions"],
    ) -> "Verdict":
        """Recount these baskets as a release. With the `original`, also audit what changed."""
        return self._verify("coherent", policy, options, original)

    def classic_verify(
        self,
        policy: "Policy | PathLike | None" = None,
        *,
        original: "Hiding | None" = None,
        **options: Unpack["PolicyOptions"],
    ) -> "Verdict":
        """`verify`, for classic secrets."""
        return self._verify("classic", policy, options, original)

    def _hide(self, family: "Family", policy: "Policy | PathLike | None", options: "PolicyOptions") -> "Plan":
        from coherent_sql.api.plan import Plan
        from coherent_sql.api.terms import Terms

        terms = Terms.of(family, policy, options)
        with self._open(keep=True) as space:
            return Plan(space, terms)

    def _verify(
        self,
        family: "Family",
        policy: "Policy | PathLike | None",
        options: "PolicyOptions",
        original: "Hiding | None",
    ) -> "Verdict":
        from coherent_sql.api.terms import Terms
        from coherent_sql.api.verifying import verify

        terms = Terms.of(family, policy, options)
        with self._open() as space:
            return verify(space, terms, space.beside(original._source, original._settings) if original else None)

    @abstractmethod
    def _open(
        self, *, keep: bool = False, by: str | None = None, carry: tuple[str, ...] = ()
    ) -> AbstractContextManager[Workspace]: ...
