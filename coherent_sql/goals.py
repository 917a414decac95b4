"""The goals and their methods. All that differs between them stands here, and other code asks for these traits."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["swap", "withhold", "optimal", "paper"]
Family = Literal["coherent", "classic"]


@dataclass(frozen=True)
class Means:
    """What a method does to the baskets."""

    edit: Literal["move", "withhold", "insert", "remove"]
    invents: bool = False  # some lines that go out were never sold
    baseline: bool = False  # it is the paper's, with no margin and no disguise

    @property
    def moves(self) -> bool:
        return self.edit == "move"


@dataclass(frozen=True)
class Goal:
    name: str
    family: Family  # the kind of rule that must not hold, and whose loss is damage
    arrow: str
    methods: dict[Method, Means]  # the default first
    options: frozenset[str]  # of those that only some goals have
    limits: tuple[str, ...]  # what a recipient can still do
    unlinks: bool = False  # a link exposes a secret, as a rule does
    unit: Literal["rows", "edits"] = "edits"  # of a plan's size

    @property
    def symmetric(self) -> bool:
        """Whether X => Y and Y => X are one rule."""
        return self.arrow == "<=>"


_NOT_ANONYMOUS = "Shoppers are not made anonymous: real baskets can still be recognised."

LINK = Goal(
    "link",
    "coherent",
    "<=>",
    {"swap": Means("move"), "withhold": Means("withhold")},
    frozenset({"items", "within", "accept_totals", "max_edits"}),
    (
        "A recipient may tell which items were treated, and may guess a link from names, prices, sibling products, "
        "sales curves or older true data.",
        _NOT_ANONYMOUS,
    ),
    unlinks=True,
)
RULE = Goal(
    "rule",
    "coherent",
    "<=>",
    {"optimal": Means("insert", invents=True), "paper": Means("insert", invents=True, baseline=True)},
    frozenset({"fewest_rows", "max_rows", "margin"}),
    ("Inserted baskets cannot lower a joint count, so a miner that uses other measures sees it.", _NOT_ANONYMOUS),
    unit="rows",
)
CLASSIC = Goal(
    "classic",
    "classic",
    "=>",
    {"optimal": Means("remove"), "paper": Means("remove", invents=True, baseline=True)},
    frozenset({"items", "min_count", "min_support", "min_confidence", "max_edits", "margin"}),
    ("A rule is below these thresholds only: a recipient who mines with lower ones can find it.", _NOT_ANONYMOUS),
)

GOALS = {goal.name: goal for goal in (LINK, RULE, CLASSIC)}
