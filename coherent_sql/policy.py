"""What to hide and on what terms, from arguments or a TOML file."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sized
from dataclasses import asdict, dataclass, fields, replace
from fractions import Fraction
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict, Unpack, get_args

from coherent_sql import syntax
from coherent_sql.errors import OptionError
from coherent_sql.goals import GOALS, Family, Goal, Means, Method
from coherent_sql.mine.found import Criterion
from coherent_sql.syntax import LONGEST_SPLIT, ItemsetLike, Names, Number, RuleLike, Split

# The options that only some goals have. Naming one, or a method, selects the goal.
_SPECIAL = sorted({key for goal in GOALS.values() for key in goal.options})
_COLUMNS = ("within", "carry")

Recurring = Literal["corrected", "new"]
"""What a basket is whose tid went out before, with other lines."""

_CHOICES = {"method": get_args(Method), "goal": tuple(GOALS), "recurring": get_args(Recurring)}


class MinedRule(Protocol):
    """A rule from a search, which can be given as a secret as it is."""

    @property
    def antecedent(self) -> Names: ...
    @property
    def consequent(self) -> Names: ...


class PolicyOptions(TypedDict, total=False):
    """The keys of a policy file, which are also the keyword arguments of `hide` and `verify`."""

    itemsets: Iterable[ItemsetLike | MinedRule]
    rules: Iterable[RuleLike | MinedRule]
    items: Iterable[str | int]
    keep: Iterable[RuleLike | ItemsetLike | MinedRule]
    protect: Iterable[str | int]
    goal: Literal["link", "rule"] | None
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
    within: str | Iterable[str]
    carry: str | Iterable[str]
    value: str | None
    catalogue: str | PathLike[str] | None
    accept_totals: bool | None
    ledger: str | PathLike[str] | Literal[False] | None
    new_ledger: bool | None
    recurring: Recurring | None


@dataclass(frozen=True)
class Policy:
    itemsets: tuple[Names, ...] = ()
    rules: tuple[Split, ...] = ()
    items: Names = ()
    keep: tuple[Split | Names, ...] = ()
    protect: Names = ()
    method: Method | None = None  # `settled` fills in this and the goal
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
    goal: str | None = None
    within: Names = ()
    carry: Names = ()
    value: str | None = None
    catalogue: str | None = None
    ledger: str | Literal[False] | None = None  # False sets aside one that a policy file names
    accept_totals: bool = False
    new_ledger: bool = False
    recurring: Recurring | None = None

    def __post_init__(self) -> None:
        """Take each value as people type it, so that `Policy(itemsets=["Milk,Tea"])` works."""
        for field in fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, field.default if value is None else _parse(field.name, value))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Policy":
        """A ledger or catalogue that the file names is looked for beside it."""
        import tomllib

        try:
            options: Any = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"), parse_float=str)
            policy = cls().extended(**options)
        except OSError as error:
            raise OptionError(f"Cannot read the policy {path}: {error.strerror}.") from error
        except ValueError as error:
            raise OptionError(f"In the policy {path}: {error}") from error
        folder = Path(path).parent
        if policy.catalogue and (folder / policy.catalogue).is_file():  # otherwise it is a table
            policy = replace(policy, catalogue=str(folder / policy.catalogue))
        return replace(policy, ledger=str(folder / policy.ledger)) if policy.ledger else policy

    def extended(self, /, **options: Unpack[PolicyOptions]) -> "Policy":
        """Lists are added to; any other option that is not None takes over."""
        changes: dict[str, Any] = {}
        for given, value in options.items():
            key = given.replace("-", "_")
            if key not in PolicyOptions.__annotations__:
                raise OptionError(f"{given!r} is unknown. The keys are {', '.join(PolicyOptions.__annotations__)}.")
            if value is not None:
                current, new = getattr(self, key), _parse(key, value)
                changes[key] = current + new if isinstance(current, tuple) else new
        if changes.keys() & {"min_count", "min_support"}:
            changes = {"min_count": None, "min_support": None} | changes
        return replace(self, **changes)

    def settled(self, family: Family) -> "Policy":
        """The policy as a command of this family applies it: checked, and with its goal and method filled in."""
        if not (self.itemsets or self.rules or self.items):
            raise OptionError("No secret is named. Give --itemset, --rule, --item or --policy.")
        goal = self._chosen_goal(family)
        for names in self.secret_itemsets:
            if len(names) > LONGEST_SPLIT:
                raise OptionError(f"A secret may have up to {LONGEST_SPLIT} items, not {len(names)}.")
            if len(names) < 2 and goal.symmetric:
                raise OptionError(f"The itemset {names[0]!r} has one item. Name two or more, or give it as --item.")
        policy = replace(self, goal=goal.name, method=self.method or next(iter(goal.methods)))
        if self.ledger and policy.means.baseline:
            raise OptionError("--method paper takes no --ledger: its changes can be spotted in any one release.")
        if self.ledger is None and (self.new_ledger or self.recurring):
            raise OptionError(f"{'--new-ledger' if self.new_ledger else '--recurring'} needs --ledger FILE.")
        policy.criterion()  # a missing threshold is reported before any data is read
        return policy

    @property
    def aim(self) -> Goal:
        """The goal of a settled policy."""
        return GOALS[str(self.goal)]

    @property
    def means(self) -> Means:
        """What the method of a settled policy does."""
        assert self.method
        return self.aim.methods[self.method]

    def criterion(self) -> Criterion:
        """When a secret rule holds. Secret itemsets alone need no confidence."""
        if self.aim.symmetric:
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

    @property
    def named_items(self) -> list[str]:
        """The secret items, then those of `keep` and `protect`."""
        kept = [name for entry in self.keep for name in (entry.items if isinstance(entry, Split) else entry)]
        return list(dict.fromkeys([*self.secret_items, *kept, *self.protect]))

    def renamed(self, rename: Callable[[Names], Names]) -> "Policy":
        """With every item under another name, such as its id for its label."""

        def entries(given: Iterable[Split | Names]) -> Any:
            return [Split(*map(rename, entry)) if isinstance(entry, Split) else rename(entry) for entry in given]

        lists = {key: entries(getattr(self, key)) for key in ("itemsets", "rules", "keep")}
        return replace(self, items=rename(self.items), protect=rename(self.protect), **lists)

    def without(self, absent: Iterable[str]) -> "Policy":
        """Less all that names one of these items. A secret with an absent item has nothing to show."""
        gone = set(absent)
        return replace(
            self,
            itemsets=tuple(names for names in self.itemsets if gone.isdisjoint(names)),
            rules=tuple(rule for rule in self.rules if gone.isdisjoint(rule.items)),
            items=tuple(name for name in self.items if name not in gone),
            keep=tuple(e for e in self.keep if gone.isdisjoint(e.items if isinstance(e, Split) else e)),
            protect=tuple(name for name in self.protect if name not in gone),
        )

    def as_dict(self) -> dict[str, Any]:
        """What differs from the defaults, as a policy file would hold it."""
        plain = json.loads(json.dumps(asdict(self), default=str))
        return {f.name: plain[f.name] for f in fields(self) if getattr(self, f.name) != f.default}

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.as_dict(), sort_keys=True).encode()).hexdigest()

    def _chosen_goal(self, family: Family) -> Goal:
        """The first goal of the family that has the method and every option given."""
        goals = [goal for goal in GOALS.values() if goal.family == family]
        terms = {f"--goal {self.goal}": [GOALS[self.goal]]} if self.goal else {}
        if self.method:
            terms[f"--method {self.method}"] = [goal for goal in GOALS.values() if self.method in goal.methods]
        for key in _SPECIAL:
            if getattr(self, key) is not getattr(Policy, key) and getattr(self, key) != ():
                terms[_option(key)] = [goal for goal in GOALS.values() if key in goal.options]
        fitting, chooser = goals, None
        for term, its_goals in terms.items():
            usable = [goal for goal in its_goals if goal in goals]
            if not usable:
                raise OptionError(f"{term} is for {its_goals[0].family} rules, but this command is {family}.")
            remaining = [goal for goal in fitting if goal in usable]
            if not remaining:
                raise OptionError(
                    f"{term} belongs to the goal {usable[0].name}, but {chooser} selects the goal {fitting[0].name}. "
                    "Leave one of them out."
                )
            if remaining != fitting:
                fitting, chooser = remaining, term
        return fitting[0]


def _option(key: str) -> str:
    return "--item" if key == "items" else "--" + key.replace("_", "-")


def _parse(key: str, value: Any) -> Any:
    default = getattr(Policy, key)
    if isinstance(default, tuple):
        return _entries(key, [value] if key in _COLUMNS and isinstance(value, str) else value)
    if key in ("margin", "min_support", "min_confidence"):
        return syntax.fraction(value, _option(key))
    if key in _CHOICES:
        *some, last = (choice for choice in _CHOICES[key] if choice != "classic")  # that goal has its own commands
        valid, wanted = value in _CHOICES[key], f"{', '.join(some)} or {last}"
    elif key in ("value", "catalogue", "ledger"):
        value = fspath(value) if isinstance(value, PathLike) else value
        valid, wanted = (isinstance(value, str) and value != "") or (key == "ledger" and value is False), "a name"
    elif isinstance(default, bool):
        valid, wanted = isinstance(value, bool), "true or false"
    else:
        least = {"max_size": 2, "min_count": 1}.get(key, 0)
        value = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
        valid, wanted = type(value) is int and value >= least, f"a whole number of {least} or more"
    if not valid:
        raise OptionError(f"{_option(key)} takes {wanted}, not {value!r}.")
    return value


def _entries(key: str, given: Any) -> tuple[Any, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise OptionError(f"{key} takes a list, such as [{given!r}].")
    try:
        return tuple(dict.fromkeys(_entry(key, entry) for entry in given))
    except TypeError as error:
        raise OptionError(f"Each entry of {key} must be text or a list of names.") from error


def _entry(key: str, entry: Any) -> str | Names | Split:
    if key in ("items", "protect", *_COLUMNS):
        if not isinstance(entry, str | Integral):
            raise TypeError(entry)
        return str(entry) if key in _COLUMNS else syntax.item(str(entry))
    if hasattr(entry, "antecedent"):  # a mined rule
        if getattr(entry, "negative", False):
            raise OptionError(f"{entry} is a negative rule. Only items that go together can be hidden or kept.")
        split = syntax.rule((entry.antecedent, entry.consequent))
        return split.items if key == "itemsets" else split
    if hasattr(entry, "support"):  # a mined itemset
        entry = entry.items
    if key == "rules" or (key == "keep" and syntax.is_rule(entry)):
        return syntax.rule(entry)
    return syntax.itemset(entry)
