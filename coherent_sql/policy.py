"""What to hide and on what terms, from arguments or a TOML file."""

import hashlib
import json
from collections.abc import Iterable, Sized
from dataclasses import asdict, dataclass, fields, replace
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, get_args

from coherent_sql import syntax
from coherent_sql.errors import OptionError
from coherent_sql.mine.found import Criterion
from coherent_sql.syntax import LONGEST_SPLIT, ItemsetLike, Names, Number, RuleLike, Split

Method = Literal["optimal", "paper"]
Family = Literal["coherent", "classic"]

ONLY_FOR = {
    "coherent": ("fewest_rows", "max_rows"),
    "classic": ("items", "min_count", "min_support", "min_confidence", "max_edits"),
}


class PolicyOptions(TypedDict, total=False):
    """The keys of a policy file, which are also the keyword arguments of `hide` and `verify`."""

    itemsets: Iterable[ItemsetLike]
    rules: Iterable[RuleLike]
    items: Iterable[str]
    keep: Iterable[RuleLike | ItemsetLike]
    protect: Iterable[str]
    method: Method | None
    margin: Number | None
    seed: int | None
    fewest_rows: bool | None
    max_rows: int | None
    max_edits: int | None
    max_size: int | None
    min_count: int | None
    min_support: Number | None
    min_confidence: Number | None
    match_case: bool | None


@dataclass(frozen=True)
class Policy:
    itemsets: tuple[Names, ...] = ()
    rules: tuple[Split, ...] = ()
    items: Names = ()
    keep: tuple[Split | Names, ...] = ()
    protect: Names = ()
    method: Method = "optimal"
    margin: Fraction | None = None  # None draws one for each rule
    seed: int | None = None
    fewest_rows: bool = False
    max_rows: int | None = None
    max_edits: int | None = None
    max_size: int | None = None
    min_count: int | None = None
    min_support: Fraction | None = None
    min_confidence: Fraction | None = None
    match_case: bool = False

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Policy":
        import tomllib

        try:
            options: Any = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"), parse_float=str)
            return cls().extended(**options)
        except OSError as error:
            raise OptionError(f"Cannot read the policy {path}: {error.strerror}.") from error
        except ValueError as error:
            raise OptionError(f"In the policy {path}: {error}") from error

    def extended(self, /, **options: Unpack[PolicyOptions]) -> "Policy":
        """Lists are added to; any other option that is not None takes over."""
        changes: dict[str, Any] = {}
        for given, value in options.items():
            key = given.replace("-", "_")
            if key not in PolicyOptions.__annotations__:
                raise OptionError(f"{given!r} is unknown. The keys are {', '.join(PolicyOptions.__annotations__)}.")
            if value is not None:
                changes[key] = _parse(key, value, getattr(self, key))
        if changes.keys() & {"min_count", "min_support"}:
            changes = {"min_count": None, "min_support": None} | changes
        return replace(self, **changes)

    def check(self, family: Family) -> None:
        if not (self.itemsets or self.rules or self.items):
            ways = "--item, --itemset, --rule" if family == "classic" else "--itemset, --rule"
            raise OptionError(f"No secret is named. Give {ways} or --policy.")
        other = "classic" if family == "coherent" else "coherent"
        for key in ONLY_FOR[other]:
            if getattr(self, key) != getattr(Policy(), key):
                raise OptionError(f"The policy sets {key}, which is for {other} rules, but this command is {family}.")
        for names in self.secret_itemsets:
            if len(names) > LONGEST_SPLIT:
                raise OptionError(f"A secret may have up to {LONGEST_SPLIT} items, not {len(names)}.")
            if len(names) < 2 and family == "coherent":
                raise OptionError(f"The itemset {names[0]!r} has one item. Name two or more: --itemset A,B.")

    def criterion(self, family: Family) -> Criterion:
        """When a secret rule holds. Secret itemsets alone need no confidence."""
        if family == "coherent":
            return Criterion.coherent(1)
        unused = None if self.rules or self.items or any(isinstance(kept, Split) for kept in self.keep) else 1
        confidence = unused if self.min_confidence is None else self.min_confidence
        return Criterion.classic(self.min_count, self.min_support, confidence)

    def extra_items(self, secret: Sized) -> int:
        """How many more items a coherent rule may have and still count as giving the itemset away."""
        return max(1, (self.max_size or 0) - len(secret))

    @property
    def secret_itemsets(self) -> list[Names]:
        """The items of each secret itemset and rule."""
        return [*self.itemsets, *(rule.items for rule in self.rules)]

    @property
    def secret_items(self) -> list[str]:
        return list(dict.fromkeys([*(name for names in self.secret_itemsets for name in names), *self.items]))

    def as_dict(self) -> dict[str, Any]:
        """What differs from the defaults, as a policy file would hold it."""
        plain = json.loads(json.dumps(asdict(self), default=str))
        return {f.name: plain[f.name] for f in fields(self) if getattr(self, f.name) != f.default}

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.as_dict(), sort_keys=True).encode()).hexdigest()


def _parse(key: str, value: Any, current: Any) -> Any:
    option = "--" + key.replace("_", "-")
    if isinstance(current, tuple):
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise OptionError(f"{key} takes a list, such as [{value!r}].")
        try:
            return tuple(dict.fromkeys([*current, *(_entry(key, entry) for entry in value)]))
        except TypeError as error:
            raise OptionError(f"Each entry of {key} must be text or a list of names.") from error
    if key in ("margin", "min_support", "min_confidence"):
        return syntax.fraction(value, option)
    if key == "method":
        valid, wanted = value in get_args(Method), " or ".join(get_args(Method))
    elif isinstance(current, bool):
        valid, wanted = isinstance(value, bool), "true or false"
    else:
        least = {"max_size": 2, "min_count": 1}.get(key, 0)
        valid, wanted = type(value) is int and value >= least, f"a whole number of {least} or more"
    if not valid:
        raise OptionError(f"{option} takes {wanted}, not {value!r}.")
    return value


def _entry(key: str, entry: Any) -> str | Names | Split:
    if key in ("items", "protect"):
        if not isinstance(entry, str | int):
            raise TypeError(entry)
        return syntax.item(entry)
    if key == "rules" or (key == "keep" and syntax.is_rule(entry)):
        return syntax.rule(entry)
    return syntax.itemset(entry)
