"""Assemble the commands, run one, and turn what goes wrong into a short message and an exit code."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from coherent_sql.cli import console
from coherent_sql.cli.commands import COMMANDS, FAMILIES
from coherent_sql.cli.groups import expanded
from coherent_sql.cli.help import captured, command_panel, in_panels
from coherent_sql.errors import CoherentSqlError, OptionError
from coherent_sql.load.inputs import without_secrets


class _Family(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(captured(partial(super().format_help, ctx, formatter)))


class _Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        listing = copy(self)
        listing.params, listing.add_help_option = in_panels(self.name or "", self.get_params(ctx)), False
        formatter.write(captured(partial(TyperCommand.format_help, listing, ctx, formatter)))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Stop at two values for an option that takes one. Typer would keep the last, in silence."""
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
        console.error(f"Error: {_discreet(error, arguments)}")
        return error.exit_code
    except OSError as error:  # a full or missing temporary folder, say
        console.error(f"Error: {_discreet(error, arguments)}")
        return 2
    except typer.TyperException as error:
        message = _discreet(error.format_message(), arguments)
        console.error(message if message.lstrip().startswith("Usage:") else f"Error: {message} See --help.")
        return 2


def _discreet(message: object, arguments: Sequence[str]) -> str:
    """A URL in the wrong place is quoted as a file's name, or as a surplus argument."""
    exposing = any(without_secrets(argument) != argument for argument in arguments)
    return without_secrets(str(message)) if exposing else str(message)


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """Only the command that the arguments name, if they name one: building all would slow each start."""
    named = [name for name in COMMANDS if name.split() == list(arguments[: name.count(" ") + 1])]
    only_lists = " ".join(word for word in arguments if word not in ("--help", "--version")) in ("", *FAMILIES)
    root = _family("Find the strongest rules in baskets, hide chosen links, and check that they are hidden.")
    root.callback()(_root_options)
    families = {"": root}
    for family, summary in FAMILIES.items():
        parent, _, name = family.rpartition(" ")
        families[family] = _family(summary)
        families[parent].add_typer(families[family], name=name, rich_help_panel=command_panel(family))
    for command in named or COMMANDS:
        family, _, name = command.rpartition(" ")
        function, summary, example = COMMANDS[command]
        families[family].command(
            name,
            cls=_Command,
            short_help=summary,
            epilog=f"Example:\ncoherent-sql {command} {example}",
            rich_help_panel=command_panel(command),
        )((lambda: None) if only_lists else _imported(function))
    return root


def _imported(path: str) -> Callable[..., int | None]:
    module, function = path.split(".")
    return expanded(getattr(import_module(f"coherent_sql.cli.{module}"), function))


def _family(summary: str) -> typer.Typer:
    return typer.Typer(
        cls=_Family,
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode="rich",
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
