"""mine, links, classic rules and classic itemsets."""

from typing import Annotated

from coherent_sql.api.results import Rules
from coherent_sql.cli import console
from coherent_sql.cli.options import Source, SourceGroup, switch, text
from coherent_sql.cli.output import SHOWN, OutputGroup, show
from coherent_sql.cli.search_options import (
    ClassicGroup,
    CoherentGroup,
    CustomerGroup,
    ItemsetsGroup,
    PairsGroup,
    RulesGroup,
    SupportGroup,
)
from coherent_sql.errors import LimitError
from coherent_sql.mine.summary import counted
from coherent_sql.report.text import table


class RulesOutputGroup(OutputGroup):
    families: Annotated[
        bool, switch("--families", "Group the rules into product families, each with its strongest rule.")
    ] = False
    report: Annotated[
        str | None, text("FILE.html", "Also write an offline page to search, sort and plot the rules.")
    ] = None

    @property
    def only_shows_rules(self) -> bool:
        return self.format in (None, "table") and not (self.out or self.into or self.report or self.families)

    def deliver_rules(self, rules: Rules, top: int | None) -> None:
        found = rules.families(top) if self.families else rules
        self.deliver(found, len(found) if top else SHOWN)
        if rules.has_near_misses:
            _show_near_misses(rules)
        if self.report:
            rules.write_report(self.report, force=self.force)


def mine(
    source: Source, search: CoherentGroup, rules: RulesGroup, output: RulesOutputGroup, reading: SourceGroup
) -> None:
    """Find coherent rules: X <=> Y where min(both, neither) > max(X only, Y only)."""
    baskets = reading.open(source)
    output.check(baskets, output.report)
    options = rules.given("top") if output.families else rules.given()  # --top then counts families
    with baskets.mine(**search.given(), **options) as found:
        if found.levels:
            console.note(table(found.levels[0]._fields, found.levels, console.note_width()) + "\n")
        output.deliver_rules(found, rules.top or search.near)


def links(
    source: Source, pairs: PairsGroup, customers: CustomerGroup, output: RulesOutputGroup, reading: SourceGroup
) -> None:
    """Find the pairs that go together beyond chance, or with --apart those that avoid each other."""
    baskets = reading.open(source)
    output.check(baskets, output.report)
    options = pairs.given("top") if output.families else pairs.given()
    with baskets.links(**options, **customers.given()) as found:
        output.deliver_rules(found, pairs.top)


def classic_rules(
    source: Source, thresholds: ClassicGroup, rules: RulesGroup, output: RulesOutputGroup, reading: SourceGroup
) -> None:
    """Find rules X => Y that meet a support and a confidence, or with --top alone the best by leverage."""
    baskets = reading.open(source)
    output.check(baskets, output.report)
    # --top counts families, unless it stands in for a threshold: then it must count the rules.
    given = thresholds.given().keys()
    bounded = given & {"min_count", "min_support"} and given & {"min_confidence", "min_lift"}
    options = rules.given("top") if output.families and bounded else rules.given()
    # On the terminal a rule shares its row with its mirror, so it may take twice as many to fill the rows.
    n_rows = rules.top if output.only_shows_rules and rules.top and rules.top > 0 else None
    if n_rows:
        options["top"] = 2 * n_rows
    with baskets.classic_rules(**thresholds.given(), **options) as found:
        if found and n_rows:
            glance, scope = found.best_rows(n_rows)
            show(glance, f"{counted(len(glance.listing.rows), 'rule')} in {counted(found.baskets, 'basket')}.", scope)
        else:
            output.deliver_rules(found, rules.top)


def classic_itemsets(
    source: Source, support: SupportGroup, itemsets: ItemsetsGroup, output: OutputGroup, reading: SourceGroup
) -> None:
    """Find the itemsets that meet a support."""
    baskets = reading.open(source)
    output.check(baskets)
    with baskets.classic_itemsets(**support.given(), **itemsets.given()) as found:
        output.deliver(found, len(found) if itemsets.top else SHOWN)


def _show_near_misses(found: Rules) -> None:
    try:
        near = found.near_misses()
    except LimitError:
        console.note("There are too many pairs to list the nearest misses; try --near 5 with a higher --min-count.")
        return
    if near:
        misses = table(*found.listing(near), console.note_width())
        console.note(f"\nThe nearest misses; closeness would have to pass 1:\n{misses}")
