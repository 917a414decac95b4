"""The calls of `Baskets` that hide and verify."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from coherent_sql.api.options import Settings
from coherent_sql.api.workspace import Workspace
from coherent_sql.report.files import PathLike

# Mining does not pay for importing these: the methods below import their parts when called.
if TYPE_CHECKING:
    from coherent_sql.api.plan import Plan
    from coherent_sql.api.verifying import Verdict
    from coherent_sql.goals import Family
    from coherent_sql.policy import Policy, PolicyOptions


class Hiding(ABC):
    _source: object
    _settings: Settings

    def hide(
        self, policy: "Policy | PathLike | None" = None, *, for_script: bool = False, **options: Unpack["PolicyOptions"]
    ) -> "Plan":
        """Plan to hide links, or with the goal "rule" to break coherent rules. `options` add to the policy.

        With `for_script`, a source that no change script can edit is refused now, before any planning.
        """
        return self._hide("coherent", policy, options, for_script)

    def classic_hide(
        self, policy: "Policy | PathLike | None" = None, *, for_script: bool = False, **options: Unpack["PolicyOptions"]
    ) -> "Plan":
        """Plan to hide classic rules, itemsets or items by editing baskets."""
        return self._hide("classic", policy, options, for_script)

    def verify(
        self,
        policy: "Policy | PathLike | None" = None,
        *,
        original: "Hiding | None" = None,
        by: str | None = None,
        **options: Unpack["PolicyOptions"],
    ) -> "Verdict":
        """Recount these baskets as a release, and each slice `by` a column. With the `original`, audit the change."""
        return self._verify("coherent", policy, options, original, by)

    def classic_verify(
        self,
        policy: "Policy | PathLike | None" = None,
        *,
        original: "Hiding | None" = None,
        by: str | None = None,
        **options: Unpack["PolicyOptions"],
    ) -> "Verdict":
        """`verify`, for classic secrets."""
        return self._verify("classic", policy, options, original, by)

    def _hide(
        self, family: "Family", given: "Policy | PathLike | None", options: "PolicyOptions", for_script: bool
    ) -> "Plan":
        from coherent_sql.api.plan import Plan
        from coherent_sql.api.terms import Terms

        terms = Terms.of(family, given, options)
        policy = terms.policy
        columns = dict.fromkeys(filter(None, [*policy.carry, *policy.within, policy.value]))
        with self._open(keep=True, carry=tuple(columns)) as space:
            return Plan(terms.reading(space), terms, for_script=for_script)

    def _verify(
        self,
        family: "Family",
        given: "Policy | PathLike | None",
        options: "PolicyOptions",
        original: "Hiding | None",
        by: str | None,
    ) -> "Verdict":
        from coherent_sql.api.terms import Terms
        from coherent_sql.api.verifying import verify

        terms = Terms.of(family, given, options)
        # Money can be compared only if the release carries it: it was asked for here, or the policy says it does.
        value = terms.policy.value
        money = (value,) if original and value and (options.get("value") or value in terms.policy.carry) else ()
        with self._open(by=by, carry=money) as space:
            source = None
            if original:
                settings = replace(original._settings, read=replace(original._settings.read, carry=money))
                source = terms.reading(space.beside(original._source, settings))
            return verify(terms.reading(space), terms, source)

    @abstractmethod
    def _open(
        self, *, keep: bool = False, by: str | None = None, carry: tuple[str, ...] = ()
    ) -> AbstractContextManager[Workspace]: ...
