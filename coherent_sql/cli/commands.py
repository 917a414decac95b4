"""The table of commands."""

# Each command, and the module and function that hold it.
COMMANDS = {
    "load": "data.load",
    "info": "data.info",
    "mine": "mining.mine",
    "links": "mining.links",
    "explain": "data.explain",
    "score": "analysing.score",
    "recommend": "analysing.recommend",
    "hide": "hiding.hide",
    "verify": "hiding.verify",
    "ledger": "hiding.ledger",
    "classic itemsets": "mining.classic_itemsets",
    "classic rules": "mining.classic_rules",
    "classic hide": "hiding.classic_hide",
    "classic verify": "hiding.classic_verify",
    "sql mine": "scripts.mine",
    "sql explain": "scripts.explain",
    "sql verify": "scripts.verify",
    "sql classic itemsets": "scripts.classic_itemsets",
    "sql classic rules": "scripts.classic_rules",
    "sql classic verify": "scripts.classic_verify",
}
FAMILIES = {
    "classic": "Mine, hide and verify by support and confidence.",
    "sql": "Print a command as a standalone SQL script.",
    "sql classic": "Scripts for support and confidence.",
}
