"""Print docs/commands.md from the commands' own help. `make docs` runs this."""

from typer.main import get_command

from coherent_sql.cli.app import build
from coherent_sql.cli.commands import COMMANDS
from coherent_sql.cli.help import in_panels

INTRO = """# Command reference

Each command prints its part of this page with `--help`. Results go to standard output. Notes and progress go to
standard error, and `--quiet` turns them off. Tables and sentences are fitted to the terminal, or to `COLUMNS` if that
is set; otherwise a pipe gets whole lines. An option that takes one value stops the command when it is given two.

| Exit code | Meaning |
|---|---|
| 0 | Done. An empty result is done too, and so is one whose reader closed the pipe. |
| 1 | Something is exposed, or cannot be hidden. |
| 2 | Bad usage or input, a refused search, or an output that could not be written. |
| 130 | Interrupted. |
"""


def described(name):
    """A command's heading and description, and its options in the order of the help."""
    command = get_command(build(name.split()))
    for word in name.split():
        command = command.commands[word]
    context = command.make_context(name, [], resilient_parsing=True)
    records = {p: p.get_help_record(context) for p in command.params if p.param_type_name == "option"}
    arguments = [p.metavar for p in command.params if p not in records]
    example = f"```sh\ncoherent-sql {name} {COMMANDS[name].example}\n```"
    text = f"### `{' '.join([name, *arguments])}`\n\n{command.help}\n\n{example}\n"
    return text, [records[p] for p in in_panels(command.name, list(records))]


def table(records):
    rows = ("| `{}` | {} |".format(*(text.replace("|", "\\|") for text in record)) for record in records)
    return "| Option | |\n|---|---|\n" + "\n".join(rows) + "\n"


def section(title, names, shared_title):
    """The options that all the commands share stand once, at the end. `ledger` reads no source, and shares none."""
    commands = {name: described(name) for name in names}
    lists = [records for name, (_, records) in commands.items() if name != "ledger"]
    shared = [record for record in lists[0] if all(record in records for records in lists)]
    own = (f"{text}\n{table(r for r in records if r not in shared)}" for text, records in commands.values())
    return "\n".join([f"## {title}\n", *own, f"### {shared_title}\n\n{table(shared)}"])


def reference():
    scripts = [name for name in COMMANDS if name.startswith("sql")]
    others = [name for name in COMMANDS if name not in scripts]
    return "\n".join(
        [
            INTRO,
            section("Commands", others, "Options of every command that reads a source"),
            section("Scripts", scripts, "Options of every script"),
        ]
    )


if __name__ == "__main__":
    print(reference(), end="")
