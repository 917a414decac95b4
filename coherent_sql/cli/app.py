"""Assemble the commands, run one, and turn what goes wrong into a short message and an exit code."""

from collections.abc import Sequence
from copy import copy
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from coherent_sql.cli import console
from coherent_sql.cli.commands import COMMANDS, FAMILIES
from coherent_sql.cli.groups import expanded
from coherent_sql.errors import CoherentSqlError, OptionError
from coherent_sql.load.inputs import without_secrets


class _Command(TyperCommand):
    """Stops at two values for an option that takes one. Typer would keep the last, in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        listing = copy(self)
        listing.params = [copy(parameter) for parameter in self.params]
        single = [option for option in listing.params if isinstance(option, TyperOption) and not option.multiple]
        for option in single:
            option.multiple = True
        given = listing.make_parser(ctx).parse_args(list(args))[0]
        for option in single:
            if len(set(given.get(option.name or "", ()))) > 1:
                flags = " or ".join([*option.opts, *option.secondary_opts])
                raise OptionError(f"{flags} was given twice, and takes one value. Give it once.")
        return super().parse_args(ctx, args)


def run(arguments: Sequence[str]) -> int:
    try:
        with console.session():
            return int(build(arguments)(list(arguments), prog_name="coherent-sql", standalone_mode=False) or 0)
    except CoherentSqlError as error:
        console.note(f"Error: {_discreet(error, arguments)}")
        return error.exit_code
    except OSError as error:  # a full or missing temporary folder, say
        console.note(f"Error: {_discreet(error, arguments)}")
        return 2
    except typer.TyperException as error:
        message = _discreet(error.format_message(), arguments)
        console.note(message if message.startswith("Usage:") else f"Error: {message} See --help.")
        return 2


def _discreet(message: object, arguments: Sequence[str]) -> str:
    """A URL in the wrong place is quoted as a file's name, or as a surplus argument."""
    exposing = any(without_secrets(argument) != argument for argument in arguments)
    return without_secrets(str(message)) if exposing else str(message)


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """Only the command that the arguments name, if they name one: building all would slow each start."""
    named = [name for name in COMMANDS if name.split() == list(arguments[: name.count(" ") + 1])]
    root = _group("Mine coherent and classic rules from baskets, hide chosen ones, and prove they are hidden.")
    root.callback()(_root_options)
    groups = {"": root}
    for family, summary in FAMILIES.items():
        parent, _, name = family.rpartition(" ")
        groups[family] = _group(summary)
        groups[parent].add_typer(groups[family], name=name)
    for command in named or COMMANDS:
        family, _, name = command.rpartition(" ")
        module, function = COMMANDS[command].split(".")
        call = expanded(getattr(import_module(f"coherent_sql.cli.{module}"), function))
        groups[family].command(name, cls=_Command)(call)
    return root


def _group(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        console.result(f"coherent-sql {version('coherent-sql')}")
        raise typer.Exit


def _root_options(
    version: bool = typer.Option(False, "--version", callback=_show_version, is_eager=True, help="Print the version."),
) -> None:
    pass
