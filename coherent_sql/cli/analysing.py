"""score and recommend."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from coherent_sql.api.baskets import DEFAULT_TOP
from coherent_sql.cli.options import Source, SourceGroup, switch, text
from coherent_sql.cli.output import SHOWN, OutputGroup
from coherent_sql.errors import OptionError
from coherent_sql.report.rule_files import rule_file


def score(
    rules: Annotated[
        str, Argument(metavar="RULES", help="A file of rules as --out writes it, FILE.duckdb:TABLE, or 'A,B => C'.")
    ],
    source: Source,
    *,
    by: Annotated[str | None, text("COLUMN", "Count in each group of this column or expression, and compare.")] = None,
    baseline: Annotated[str | None, text("GROUP", "Compare with this group; by default, with all the others.")] = None,
    changed: Annotated[bool, switch("--changed", "Only rules with a change beyond chance.")] = False,
    value: Annotated[
        str | None, text("COLUMN", "Add the total of this column or expression in each rule's baskets.")
    ] = None,
    customer: Annotated[str | None, text("COLUMN", "Count the different customers behind each rule.")] = None,
    output: OutputGroup,
    reading: SourceGroup,
) -> None:
    """Recount saved rules on other data, or in each group of --by."""
    baskets = reading.open(source)
    output.check(baskets, also_read=[rule_file(rules)[0]])
    with baskets.score(rules, by=by, baseline=baseline, changed=changed, value=value, customer=customer) as scores:
        output.deliver(scores)


def recommend(
    source: Source,
    *,
    basket: Annotated[
        list[str] | None, text("A,B", "What is in the basket, as one CSV record. May be repeated.")
    ] = None,
    every_item: Annotated[bool, switch("--all", "List every item's partners instead.")] = False,
    top: Annotated[int, Option(metavar="N", help="How many, for each basket or item.")] = DEFAULT_TOP,
    by_cosine: Annotated[bool, switch("--by-cosine", "Rank by cosine alone, as the audit's recipient does.")] = False,
    output: OutputGroup,
    reading: SourceGroup,
) -> None:
    """Show what else goes with a basket, and the rule behind each item."""
    if bool(basket) == every_item:
        raise OptionError("Give either --basket A,B or --all.")
    baskets = reading.open(source)
    output.check(baskets)
    ranking = partial(baskets.recommend, *basket) if basket else baskets.partners
    with ranking(top=top, by_cosine=by_cosine) as found:
        output.deliver(found, len(found) if basket else SHOWN)
