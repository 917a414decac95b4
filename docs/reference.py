"""Print docs/commands.md from the commands' own help. `make docs` runs this."""

from collections import Counter

from typer.main import get_command

from coherent_sql.cli.app import COMMANDS, build

INTRO = """# Command reference

Each command prints this with `--help`. Results go to standard output; notes and progress go to standard error.

| Exit code | Meaning |
|---|---|
| 0 | Done. An empty result is done too, and so is one whose reader closed the pipe. |
| 1 | Something is exposed, or cannot be hidden. |
| 2 | Bad usage or input, a refused search, or an output that could not be written. |
| 130 | Interrupted. |
"""


def options(name):
    command = get_command(build(name.split()))
    for word in name.split():
        command = command.commands[word]
    context = command.make_context(name, [], resilient_parsing=True)
    records = [p.get_help_record(context) for p in command.params if p.param_type_name == "option"]
    usage = " ".join([name, *command.collect_usage_pieces(context)])
    return usage, command.help, records


def table(records):
    rows = ("| `{}` | {} |".format(*(text.replace("|", "\\|") for text in record)) for record in records)
    return "| Option | |\n|---|---|\n" + "\n".join(rows) + "\n"


def reference():
    commands = {name: options(name) for name in COMMANDS}
    families = {
        "Options of every command that reads a source": [name for name in COMMANDS if not name.startswith("sql")],
        "Options of every `sql` command": [name for name in COMMANDS if name.startswith("sql")],
    }
    parts = [INTRO]
    for title, names in families.items():
        uses = Counter(record for name in names for record in commands[name][2])
        common = [record for record, n in uses.items() if n == len(names)]
        parts.append(f"## {title}\n\n{table(common)}")
        for name in names:
            usage, summary, records = commands[name]
            parts.append(f"### `{usage}`\n\n{summary}\n\n{table(r for r in records if r not in common)}")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
