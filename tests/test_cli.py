"""The commands: their output, their exit codes and their refusals."""

import csv
import io
import json
import re
import shlex
import shutil
from pathlib import Path

import duckdb
import pytest
from helpers import PAPER_ITEMSETS
from rich.cells import cell_len

from coherent_sql.cli.commands import COMMANDS, FAMILIES

SECRETS = [word for itemset in PAPER_ITEMSETS for word in ("--itemset", itemset)]
SIXTY_SEVENTY = ["--min-support", "0.6", "--min-confidence", "0.7"]


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_json_csv_and_table(cli, bakery):
    result = strict_json(cli("mine", bakery, "--format", "json").out)
    assert (result["baskets"], len(result["rules"])) == (25, 15)
    first = {"antecedent": ["Donuts"], "consequent": ["Juice"], "n_both": 9, "n_antecedent_only": 1, "scd": 7}
    assert result["rules"][0].items() >= first.items()
    rows = list(csv.DictReader(io.StringIO(cli("mine", bakery, "--format", "csv").out)))
    assert [json.loads(row["antecedent"]) for row in rows] == [rule["antecedent"] for rule in result["rules"]]
    shown = cli("mine", bakery, "--max-size", 4).out
    assert (shown.count("<=>"), "21 rules in 25 baskets. These are the first 20" in shown) == (20, True)
    itemsets = strict_json(cli("classic", "itemsets", bakery, "--min-count", 13, "--format", "json").out)["itemsets"]
    assert itemsets == [{"items": ["Bread"], "count": 13, "support": 0.52}]


def test_info_explain_and_levels(cli, bakery):
    assert strict_json(cli("info", bakery, "--format", "json").out).items() >= {"baskets": 25, "items": 16}.items()
    explained = cli("explain", bakery, "--itemset", "Bread,Cheese,Coffee", "--itemset", "Eggs,Tea").out
    assert (explained.count(" is coherent"), explained.count(" is not coherent"), explained.count("FAILS")) == (3, 1, 2)
    samples = strict_json(cli("explain", bakery, "--itemset", "Milk,Tea", "--format", "json").out)["splits"][0][
        "samples"
    ]
    assert (samples["both"], samples["consequent_only"]) == (["6", "8", "21"], ["3", "7"])
    assert "2 120 36 9 9" in " ".join(cli("mine", bakery, "--search", "levelwise").err.split())


def test_empty_results_say_why(cli, bakery):
    coherent = cli("mine", bakery, "--min-count", 10, "--format", "json")
    assert (coherent.code, strict_json(coherent.out)["rules"]) == (0, [])
    Path("weak.txt").write_text("a,b\na,b\na\na\nb\nb\nc\nc\nc\n")
    assert all(words in cli("mine", "weak.txt").err for words in ["classic rules", "nearest misses", "a <=> b"])
    assert "best count is 9 of 25" in cli("classic", "rules", bakery, "--min-count", 20, "--min-confidence", 1).err
    assert (
        "confidence at this support is 0.9."
        in cli("classic", "rules", bakery, "--min-count", 9, "--min-confidence", 1).err
    )
    assert "best count is 13" in cli("classic", "itemsets", bakery, "--min-support", 0.9).err


def test_load_and_into(cli, bakery):
    assert cli("load", bakery, "shop.duckdb").code == 0
    assert "--replace" in cli("load", bakery, "shop.duckdb").err
    assert cli("load", bakery, "shop.duckdb", "--replace").code == 0
    assert cli("mine", "shop.duckdb", "--into", "my rules").code == 0
    assert "--force" in cli("mine", "shop.duckdb", "--into", "my rules").err
    assert "other data" in cli("mine", "shop.duckdb", "--into", "transactions", "--force").err
    assert cli("mine", bakery, "--out", "shop.duckdb", "--top", 2).code == 0
    with duckdb.connect("shop.duckdb") as connection:
        sizes = [len(connection.table(name)) for name in ["transactions", '"my rules"', "coherent_rules"]]
    assert sizes == [97, 15, 2]


def test_hide_then_verify(cli, bakery):
    assert cli("hide", bakery, *SECRETS, "--dry-run", "--out", "release.csv").code == 0
    assert not list(Path().iterdir())
    hidden = cli("hide", bakery, *SECRETS, "--fewest-rows", "--out", "release.csv", "--report", "audit.json")
    assert (hidden.code, "lower bound 7, proven minimal" in hidden.out) == (0, True)
    rules = [*SECRETS, "--goal", "rule"]
    assert (cli("verify", "release.csv", *rules).code, cli("verify", bakery, *rules).code) == (0, 1)
    later = strict_json(cli("verify", "release.csv", *rules, "--original", bakery, "--format", "json").out)
    report = strict_json(Path("audit.json").read_text())
    for key in ["secrets", "rules_lost", "rules_created", "rows_added", "drift", "hiding_failure", "scope"]:
        assert later[key] == report[key]
    assert (later["hashes"]["release"], later["hashes"]["source"]) == (
        report["hashes"]["release"],
        report["hashes"]["source"],
    )


def test_classic_hide_then_verify(cli, clothing):
    secret = ["--item", "TSHIRT", "--item", "SHOES", *SIXTY_SEVENTY]
    hidden = cli("classic", "hide", clothing, *secret, "--margin", 0, "--out", "release.parquet", "--format", "json")
    assert strict_json(hidden.out)["edits"] == 1
    assert [cli("classic", "verify", file, *secret).code for file in ["release.parquet", clothing]] == [0, 1]


def test_what_cannot_be_hidden_exits_1_and_writes_nothing(cli, bakery):
    failed = cli(
        "hide", bakery, *SECRETS, "--max-rows", 2, "--out", "r.csv", "--emit-sql", "r.sql", "--report", "r.json"
    )
    assert (failed.code, "--max-rows" in failed.err, list(Path().iterdir())) == (1, True, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mine missing.csv", "no file missing.csv"),
        ("mine data.csv --max-size 1", "--max-size must be 2 or more"),
        ("mine data.csv --max-size many", "--max-size"),
        ("mine data.csv --min-count 0", "--min-count"),
        ("mine data.csv --memory-limit lots", "--memory-limit"),
        ("mine data.csv --threads 0", "--threads"),
        ("mine data.csv --no-such-option", "--no-such-option"),
        ("mine data.csv --target Tee", "Did you mean 'Tea'"),
        ("mine data.csv --out data.csv --force", "is the source"),
        ("mine data.csv --out ./link.csv --force", "is the source"),
        ("mine data.csv --out old.csv", "--force"),
        ("mine data.csv --out rules.txt", ".parquet"),
        ("mine data.csv --out nowhere/rules.csv", "does not exist"),
        ("mine data.csv --into rules", "--out"),
        ("load data.csv old.csv", ".duckdb"),
        ("explain data.csv --itemset Tea", "2 to 12 items"),
        ("classic rules data.csv --min-count 2", "--min-confidence"),
        ("classic rules data.csv --min-confidence 0.5", "--min-support"),
        ("classic itemsets data.csv --min-support 30", "fraction from 0 to 1"),
        ("hide data.csv --itemset Milk,Tea", "--out"),
        ("hide data.csv --out new.csv", "No secret"),
        ("hide data.csv --itemset Milk,Tee --out new.csv", "Did you mean 'Tea'"),
        ("hide data.csv --itemset Milk,Tea --out data.csv --force", "is the source"),
        ("hide data.csv --itemset Milk,Tea --out new.csv --emit-sql data.csv --force", "is the source"),
        ("hide data.csv --itemset Milk,Tea --out new.csv --emit-sql new.csv", "separate files"),
        ("verify data.csv --itemset Milk,Tee", "not in the release"),
        ("verify data.csv --policy missing.toml", "missing.toml"),
        ("sql mine --into transactions", "would replace"),
    ],
)
def test_bad_usage_is_one_clear_line(cli, bakery, arguments, message):
    shutil.copy(bakery, "data.csv")
    Path("link.csv").symlink_to("data.csv")
    Path("old.csv").write_text("old")
    failed = cli(*arguments.split())
    error = failed.err[failed.err.index("Error: ") :]
    assert (failed.code, failed.out, message in error, error.count("\n") <= 2) == (2, "", True, True)
    assert (Path("data.csv").read_bytes(), Path("old.csv").read_text()) == (bakery.read_bytes(), "old")
    assert len(list(Path().iterdir())) == 3


def test_items_stay_text_on_the_terminal(cli):
    Path("odd.csv").write_text('tid,item\n1,[red]x\n1,"\x1b[2Jy"\n2,[red]x\n2,"\x1b[2Jy"\n3,z\n')
    for command in (
        ["mine"],
        ["info"],
        ["verify", "--itemset", "[red]x,\x1b[2Jy"],
        ["explain", "--itemset", "[red]x,\x1b[2Jy"],
    ):
        shown = cli(command[0], "odd.csv", *command[1:], "--show-sql")
        assert ("[red]x" in shown.out, "\\x1b[2Jy" in shown.out, "\x1b" in shown.out + shown.err) == (True, True, False)
        assert " ms\n" in shown.err


def test_case_twins_and_keyless_lines_are_noted(cli):
    Path("lines.csv").write_text("tid,item\n1,85123A\n1,85123A\n2,85123a\n,tea\n3,\n")
    notes = cli("info", "lines.csv").err
    assert "5 lines = 2 kept + 1 repeats + 2 skipped (1 with no tid, 1 with no item)" in notes
    assert "--ignore-case" in notes


def test_help_is_in_panels_and_cuts_nothing(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for name in ["", *FAMILIES, *COMMANDS]:
        shown = cli(*name.split(), "--help")
        assert (shown.code, re.search("…|[a-z]\\.\\.\\. ", shown.out)) == (0, None)
        assert max(map(len, shown.out.splitlines())) <= 80
        assert ("─ Options ─" in shown.out) == (name not in COMMANDS), "an option has no panel in cli/help.py"
    assert re.findall("─ (.+?) ─", cli("hide", "--help").out)[:3] == ["Arguments", "Secrets", "Release"]
    listed = cli("--help").out
    assert all(command.summary in listed for name, command in COMMANDS.items() if " " not in name)


def test_each_help_ends_with_an_example_that_runs(cli, bakery, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shutil.copy(bakery, "sales.csv")
    cli("hide", bakery, "--item", "Tea", "--out", "first.csv", "--ledger", "supplier.ledger", "--new-ledger")
    for name in COMMANDS:
        example = cli(*name.split(), "--help").out.partition("Example:\n")[2].replace("\\\n", "")
        program, *arguments = shlex.split(example.partition(" > ")[0])
        assert (program, example.count("\n"), cli(*arguments).code) == ("coherent-sql", 1, 0), example


def test_a_command_after_two_dashes_still_runs(cli, bakery):
    assert cli("--", "verify", bakery, "--itemset", "Milk,Tea").code == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "mine data.csv --search levelwise",
        "mine data.csv --min-count 20",
        "links data.csv --format json",
        "load data.csv shop.duckdb --replace",
        "hide data.csv --item Tea --seed 1 --out r.csv --report r.json --force",
        "verify data.csv --itemset Milk,Tea",
    ],
)
def test_quiet_keeps_only_the_result_and_the_exit_code(cli, bakery, arguments):
    Path("data.csv").write_text(bakery.read_text() + ",Tea\n")
    quiet, loud = cli(*arguments.split(), "--quiet"), cli(*arguments.split())
    assert (quiet.code, quiet.out, quiet.err, "Read as" in loud.err) == (loud.code, loud.out, "", True)


def test_quiet_keeps_errors_and_a_trace_that_was_asked_for(cli, bakery):
    assert cli("mine", bakery, "--with", "Tee", "--quiet").err.startswith("Error: ")
    traced = cli("info", bakery, "--quiet", "--show-sql").err
    assert (" ms\n" in traced, "Read as" in traced) == (True, False)


def test_hide_is_short_unless_verbose(cli, bakery):
    files = ["--out", "r.csv", "--certificate", "c.html", "--report", "a.html", "--ledger", "l", "--new-ledger"]
    short = cli("hide", bakery, *SECRETS, *files, "--seed", 1)
    assert (short.out + short.err).count("\n") <= 12
    assert all(words in short.out for words in ["HIDDEN", "Treated: ", " lines moved", "Other rules lost"])
    assert all(file in short.err for file in ["r.csv", "c.html", "a.html", "the ledger"])
    whole = cli("hide", bakery, *SECRETS, "--dry-run", "--seed", 1, "--verbose").out
    assert all(words in whole and words not in short.out for words in ["by chance", "Hash of", "Seed (private): 1"])


LONG_NAMES = {
    "Milk": "SET OF 3 HAND PAINTED REGENCY CAKE TINS WITH MATCHING LIDS AND PAPER DOILIES, LARGE AND EXTRA LARGE",
    "Tea": "有機栽培の煎茶ティーバッグ詰め合わせ" * 4,
    "Donuts": "GREEN REGENCY TEACUP AND SAUCER",
    "Juice": "ROSES REGENCY TEACUP AND SAUCER",
}


@pytest.mark.parametrize("width", [40, 80, 120])
@pytest.mark.parametrize(
    "arguments",
    [
        "info",
        "mine --p-values --value price",
        "mine --families",
        "links --with Donuts",
        "classic rules --top 9 --by quarter(day)",
        "classic itemsets --min-count 4",
        "recommend --basket Milk --basket Donuts",
        "explain --itemset Milk,Tea",
        "verify --itemset Milk,Tea --itemset Donuts,Juice",
        "hide --itemset Milk,Tea --seed 1 --dry-run --verbose",
    ],
)
def test_output_fits_the_width_and_loses_nothing(cli, bakery, monkeypatch, arguments, width):
    with open("names.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("item", "name"), *LONG_NAMES.items()])
    command = [*arguments.split(), bakery.with_name("bakery_sales.csv"), "--names", "names.csv:name"]
    monkeypatch.delenv("COLUMNS", raising=False)
    piped = cli(*command).out
    monkeypatch.setenv("COLUMNS", str(width))
    fitted = cli(*command).out
    assert any(name in piped for name in LONG_NAMES.values())
    assert max(map(cell_len, fitted.splitlines())) <= width
    assert "".join(fitted.split()) == "".join(piped.split())
