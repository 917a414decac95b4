"""The options that say what is secret, and on what terms. Names match the API's keyword arguments."""

from typing import Annotated

from coherent_sql.cli.groups import Group
from coherent_sql.cli.options import text
from coherent_sql.cli.search_options import ConfidenceGroup


class SecretsGroup(Group):
    itemsets: Annotated[
        list[str] | None, text("A,B", "A secret itemset, as one CSV record. May be repeated.", "--itemset")
    ] = None
    rules: Annotated[list[str] | None, text("'A,B => C'", "A secret rule. May be repeated.", "--rule")] = None
    policy: Annotated[str | None, text("FILE", "A TOML file of these options; the command line adds to it.")] = None
    max_size: Annotated[int | None, text("N", "The longest rules that count as giving a secret away.")] = None


class ClassicSecretsGroup(ConfidenceGroup, SecretsGroup):
    items: Annotated[list[str] | None, text("ITEM", "No rule may have this item. May be repeated.", "--item")] = None
