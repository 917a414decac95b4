"""The table of commands, in the order of the help. Listing them imports none of them."""

from typing import NamedTuple


class Command(NamedTuple):
    function: str  # in a module of this folder; its docstring describes the command
    summary: str
    example: str  # what follows the command's name


CLASSIC = "--min-support 0.1 --min-confidence 0.6"
COMMANDS = {
    "mine": Command(
        "mining.mine", "Find the strongest rules, with no threshold to guess.", "sales.csv --out rules.csv"
    ),
    "links": Command("mining.links", "Find the pairs that go together beyond chance.", "sales.csv --with Tea"),
    "explain": Command("data.explain", "Show why an itemset is coherent or not.", "sales.csv --itemset Milk,Tea"),
    "score": Command("analysing.score", "Recount saved rules on other data, or by group.", "rules.csv sales.csv"),
    "recommend": Command("analysing.recommend", "Show what goes with a basket.", "sales.csv --basket Bread,Milk"),
    "hide": Command(
        "hiding.hide", "Write a release that hides chosen links.", "sales.csv --itemset Milk,Tea --out release.csv"
    ),
    "verify": Command("hiding.verify", "Check that a file hides its secrets.", "release.csv --itemset Milk,Tea"),
    "ledger": Command("hiding.ledger", "Show what was released under a ledger, and when.", "supplier.ledger"),
    "info": Command("data.info", "Show what a source holds, and how it is read.", "sales.csv"),
    "load": Command("data.load", "Put baskets into a .duckdb file.", "sales.csv shop.duckdb"),
    "classic rules": Command("mining.classic_rules", "Find rules by support and confidence.", f"sales.csv {CLASSIC}"),
    "classic itemsets": Command("mining.classic_itemsets", "Find frequent itemsets.", "sales.csv --min-support 0.2"),
    "classic hide": Command(
        "hiding.classic_hide",
        "Edit baskets until chosen rules fall below the thresholds.",
        f"sales.csv --rule 'Milk => Tea' \\\n    {CLASSIC} --out edited.csv",
    ),
    "classic verify": Command(
        "hiding.classic_verify",
        "Check that chosen rules are below the thresholds.",
        f"edited.csv --rule 'Milk => Tea' \\\n    {CLASSIC}",
    ),
    "sql mine": Command("scripts.mine", "Print the script for coherent rules.", "--table sales > mine.sql"),
    "sql explain": Command("scripts.explain", "Print the script for an SCD table.", "--itemset Milk,Tea > scd.sql"),
    "sql verify": Command("scripts.verify", "Print the script that checks secrets.", "--itemset Milk,Tea > verify.sql"),
    "sql classic rules": Command("scripts.classic_rules", "Print the script for classic rules.", CLASSIC),
    "sql classic itemsets": Command("scripts.classic_itemsets", "Print the script for itemsets.", "--min-support 0.2"),
    "sql classic verify": Command(
        "scripts.classic_verify",
        "Print the script that checks classic secrets.",
        f"--rule 'Milk => Tea' \\\n    {CLASSIC}",
    ),
}
FAMILIES = {
    "classic": "Mine, hide and verify by support and confidence.",
    "sql": "Print a command as a standalone SQL script.",
    "sql classic": "Print the scripts for support and confidence.",
}
