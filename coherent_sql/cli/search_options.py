"""The options that say what to mine. Names match the API's keyword arguments."""

from typing import Annotated, Any, get_args

from typer import Option

from coherent_sql.api.searches import Search
from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import switch, text
from coherent_sql.mine.request import DEFAULT_MIN_COUNT, Measure


class SupportGroup(Group):
    min_support: Annotated[str | None, text("FRACTION", "The least share of baskets, e.g. 0.01.")] = None
    min_count: Annotated[int | None, text("N", "The fewest baskets, in place of --min-support.")] = None


class ConfidenceGroup(SupportGroup):
    min_confidence: Annotated[str | None, text("FRACTION", "The least confidence, e.g. 0.5.")] = None


class ClassicGroup(ConfidenceGroup):
    min_lift: Annotated[str | None, text("NUMBER", "The least lift, e.g. 2.")] = None
    left: Annotated[str | None, text("ITEM[,ITEM]", "Only rules whose left side holds these.", "--given")] = None

    def given(self, *but: str) -> dict[str, Any]:
        return {"given" if name == "left" else name: value for name, value in super().given(*but).items()}


class ScopeGroup(Group):
    max_size: Annotated[
        int | None, text("N", "The most items, both sides together; 3 for a plain `mine`, else no limit.")
    ] = None
    containing: Annotated[
        list[str] | None,
        text("ITEM[,ITEM]", "Only what contains these items. Repeat for alternatives.", "--with"),
    ] = None
    top: Annotated[
        int | None, text("N", "Find only the best N (of each group). Classic rules then need no thresholds.")
    ] = None
    by: Annotated[str | None, text("COLUMN", "Mine each value of this column apart, with its own N.")] = None


class CustomerGroup(Group):
    customer: Annotated[str | None, text("COLUMN", "Count the different customers behind each rule.")] = None
    min_customers: Annotated[int | None, text("N", "The fewest customers, with --customer; 2 by default.")] = None


class ItemsetsGroup(ScopeGroup):
    closed: Annotated[bool, switch("--closed", "Only itemsets with no superset of the same count.")] = False
    maximal: Annotated[bool, switch("--maximal", "Only itemsets with no frequent superset.")] = False


class RulesGroup(CustomerGroup, ScopeGroup):
    target: Annotated[str | None, text("ITEM[,ITEM]", "Only rules with this consequent, of any size.")] = None
    minimal: Annotated[bool, switch("--minimal", "Drop rules that a shorter rule already states.")] = False
    sort: Annotated[Measure | None, text("MEASURE", f"Order by one of {', '.join(get_args(Measure))}.")] = None
    p_values: Annotated[bool, switch("--p-values", "Add the one-sided Fisher p-value.")] = False
    significant: Annotated[float | None, text("ALPHA", "Only rules significant in the whole search space.")] = None
    value: Annotated[
        str | None, text("COLUMN", "Add the total of this column or expression in each rule's baskets.")
    ] = None


class PairsGroup(Group):
    apart: Annotated[bool, switch("--apart", "List the pairs that avoid each other instead.")] = False
    containing: Annotated[
        list[str] | None,
        text("ITEM[,ITEM]", "Only the pairs with this item, or this one pair. May be repeated.", "--with"),
    ] = None
    top: Annotated[int | None, text("N", "Only the strongest N (of each group).")] = None
    by: Annotated[str | None, text("COLUMN", "Test each value of this column apart, with its own N.")] = None


class CoherentGroup(Group):
    search: Annotated[Search, text("NAME", "complete, the default, or levelwise: the paper's Algorithm 1.")] = (
        "complete"
    )
    min_count: Annotated[int, Option(metavar="N", help="The fewest baskets a rule rests on.")] = DEFAULT_MIN_COUNT
    negative: Annotated[bool, switch("--negative", "Mine rules X <=> not Y instead.")] = False
    near: Annotated[int | None, text("N", "List the N pairs that miss coherence most narrowly instead.")] = None
