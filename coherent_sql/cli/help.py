"""Lay out --help: commands and options in panels by purpose, the common ones first."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

COMMAND_PANELS = {
    "Find": "mine links explain score recommend",
    "Hide and check": "hide verify ledger",
    "Read data": "info load",
    "Other ways to work": "classic sql",
}

# An option stands in the first panel that names it, and in that panel's order.
FINDING = {
    "What to find": "--itemset --basket --all --min-support --min-count --min-confidence --min-lift --top --with "
    "--apart --max-size --by --baseline --changed --customer --min-customers",
    "Result": "--out --format --report --into --as-query --dialect --sort --families --value --p-values --force "
    "--replace --quiet",
    "Other searches": "--target --given --minimal --significant --near --negative --closed --maximal --search "
    "--by-cosine",
}
HIDING = {
    "Secrets": "--itemset --rule --item --policy --catalogue --min-support --min-count --min-confidence --match-case",
    "Release": "--out --carry --certificate --dry-run --keep-tids --emit-sql",
    "What to check": "--original --by",
    "Output": "--report --verbose --format --into --dialect --value --force --quiet",
    "Terms": "--method --goal --protect --keep --within --accept-totals --max-edits --max-size --seed",
    "A series of releases": "--ledger --new-ledger --recurring --no-ledger",
    "The papers' methods": "--margin --fewest-rows --max-rows",
}
READING = {
    "Which rows and items": "--table --tid --item-column --where --names --roll-up --catalogue --exclude --ignore-case",
    "How the source is read": "--layout --ignore --encoding --delimiter --decimal --sheet --separator --strip --header "
    "--fill-down",
    "Running": "--memory-limit --threads --max-candidates --strategy --depth --engine --master --show-sql --help",
}


def command_panel(name: str) -> str | None:
    return next((title for title, names in COMMAND_PANELS.items() if name in names.split()), None)


def in_panels(command: str, parameters: list[Any]) -> list[Any]:
    """Typer's parameters in the order of the help, each option marked with its panel."""
    panels = (HIDING if command in ("hide", "verify") else FINDING) | READING
    left = {parameter.opts[0]: parameter for parameter in parameters}
    placed = []
    for title, flags in panels.items():
        for option in (left.pop(flag) for flag in flags.split() if flag in left):
            option.rich_help_panel = title
            if option.is_flag:
                option.metavar = " "  # Typer would show <bool>, as if a switch took a value
            placed.append(option)
    return [*left.values(), *placed]


def captured(draw: Callable[[], None]) -> str:
    """Typer prints its panels itself, and would exit with 1 at a closed pipe. That code says a secret is exposed."""
    from rich.text import Text

    page = io.TextIOWrapper(io.BytesIO(), encoding=sys.stdout.encoding)
    with redirect_stdout(page):
        draw()
    page.seek(0)
    return "\n".join(line.rstrip() for line in Text.from_ansi(page.read()).plain.splitlines()).strip("\n")
