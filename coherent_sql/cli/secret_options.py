"""The options that say what is secret, and on what terms. Names match the API's keyword arguments."""

from typing import Annotated, Any, Literal

from typer import Option

from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import switch, text
from coherent_sql.cli.search_options import ConfidenceGroup
from coherent_sql.errors import OptionError
from coherent_sql.goals import Method
from coherent_sql.policy import Recurring


class _Secrets(Group):
    itemsets: Annotated[
        list[str] | None, text("A,B", "A secret itemset, as one CSV record. May be repeated.", "--itemset")
    ] = None
    rules: Annotated[list[str] | None, text("'A,B => C'", "A secret rule. May be repeated.", "--rule")] = None
    items: Annotated[
        list[str] | None, text("ITEM", "An item that must go with nothing. May be repeated.", "--item")
    ] = None
    policy: Annotated[str | None, text("FILE", "A TOML file of these options; the command line adds to it.")] = None
    max_size: Annotated[int | None, text("N", "The longest rules that count as giving a secret away.")] = None
    match_case: Annotated[
        bool | None, switch("--match-case", "Take names exactly as typed, apart from twins in case or spaces.")
    ] = None


class SecretsGroup(_Secrets):
    goal: Annotated[
        Literal["link", "rule"] | None, Option(help="Hidden means no link, by default, or only no coherent rule.")
    ] = None


class LinkSecretsGroup(SecretsGroup):
    accept_totals: Annotated[
        bool | None, switch("--accept-totals", "Go on where totals by group, release or price single out a partner.")
    ] = None


class ClassicSecretsGroup(ConfidenceGroup, _Secrets):
    pass


class ValueGroup(Group):
    value: Annotated[str | None, text("COLUMN", "The money of a line, for the audit's drift by item and category.")] = (
        None
    )


class TermsGroup(ValueGroup):
    margin: Annotated[str | None, text("FRACTION", "How far past a rule's boundary; a random 2-10% by default.")] = None
    seed: Annotated[int | None, text("N", "Repeat a run. Keep it private.")] = None
    keep: Annotated[list[str] | None, text("RULE", "A rule or itemset that must survive. May be repeated.")] = None
    protect: Annotated[list[str] | None, text("ITEM", "An item never to move, add or remove. May be repeated.")] = None
    max_edits: Annotated[int | None, text("N", "The most lines to change; a moved line counts twice.")] = None
    carry: Annotated[list[str] | None, text("COLUMN", "A further column for the release. May be repeated.")] = None
    ledger: Annotated[str | None, text("FILE", "The private record of what went to one recipient.")] = None
    new_ledger: Annotated[bool | None, switch("--new-ledger", "Start the ledger if it does not exist.")] = None
    no_ledger: Annotated[bool, switch("--no-ledger", "For a trial: set the policy's ledger aside.")] = False
    recurring: Annotated[
        Recurring | None, Option(help="What the baskets are whose tids went out before, with other lines.")
    ] = None

    def options(self) -> dict[str, Any]:
        if self.no_ledger and self.ledger:
            raise OptionError("Give either --ledger or --no-ledger.")
        return self.given("no_ledger") | ({"ledger": False} if self.no_ledger else {})


class HidingGroup(TermsGroup):
    method: Annotated[
        Method | None, text("NAME", "swap (the default) and withhold hide the link; optimal and paper insert baskets.")
    ] = None
    within: Annotated[
        list[str] | None, text("COLUMN", "Move lines only among baskets alike in this. May be repeated.")
    ] = None
    fewest_rows: Annotated[bool | None, switch("--fewest-rows", "Insert any combination of items, with no margin.")] = (
        None
    )
    max_rows: Annotated[int | None, text("N", "The most baskets to insert.")] = None


class ClassicHidingGroup(TermsGroup):
    method: Annotated[Literal["optimal", "paper"] | None, Option(help="optimal by default; paper is the baseline.")] = (
        None
    )
