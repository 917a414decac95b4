"""The `sql` commands."""

from typing import Annotated, Literal

from typer import Option

from coherent_sql.api.scripts import DEFAULT_DEPTH, Script, sql_script
from coherent_sql.cli.console import raw_result
from coherent_sql.cli.options import ItemsetOption, TableGroup, switch, text
from coherent_sql.cli.search_options import ClassicGroup, CoherentGroup, ItemsetsGroup, RulesGroup, SupportGroup
from coherent_sql.cli.secret_options import ClassicSecretsGroup, SecretsGroup
from coherent_sql.workspace.options import Engine


class ScriptGroup(TableGroup):
    into: Annotated[str | None, text("TABLE", "The table that the script makes, or replaces.")] = None
    dialect: Annotated[Engine, Option(help="The engine that will run the script.")] = "duckdb"
    strategy: Annotated[Literal["joins", "bitmaps"], Option(help="bitmaps suits dense data.")] = "joins"
    depth: Annotated[int, Option(metavar="N", help="Levels to unroll when there is no size limit.")] = DEFAULT_DEPTH

    def open(self) -> Script:
        return sql_script(**self.arguments())


class QueryGroup(ScriptGroup):
    as_query: Annotated[bool, switch("--as-query", "Print one SELECT instead, for a view or a dbt model.")] = False


def mine(search: CoherentGroup, rules: RulesGroup, script: QueryGroup) -> None:
    """Print `mine` as a script that makes the table coherent_rules."""
    raw_result(script.open().mine(**search.given(), **rules.given()))


def explain(itemsets: ItemsetOption, script: QueryGroup) -> None:
    """Print a script that makes scd_table: every split of the itemsets, with its SCD from each side."""
    raw_result(script.open().explain(*itemsets))


def verify(secrets: SecretsGroup, script: ScriptGroup) -> None:
    """Print `verify` as a script that makes the table verdict, then fails if anything is exposed."""
    raw_result(script.open().verify(**secrets.given()))


def classic_itemsets(support: SupportGroup, itemsets: ItemsetsGroup, script: QueryGroup) -> None:
    """Print `classic itemsets` as a script that makes the table classic_itemsets."""
    raw_result(script.open().classic_itemsets(**support.given(), **itemsets.given()))


def classic_rules(thresholds: ClassicGroup, rules: RulesGroup, script: QueryGroup) -> None:
    """Print `classic rules` as a script that makes the table classic_rules."""
    raw_result(script.open().classic_rules(**thresholds.given(), **rules.given()))


def classic_verify(secrets: ClassicSecretsGroup, script: ScriptGroup) -> None:
    """Print `classic verify` as a script that makes the table verdict, then fails if anything is exposed."""
    raw_result(script.open().classic_verify(**secrets.given()))
