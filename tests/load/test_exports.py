"""Data as shops export it, and options as people repeat them. fixtures/faults/exports.json gives the right results."""

import json
import logging
import re
import shutil
from decimal import Decimal

import duckdb
import pytest
from helpers import ROOT

from coherent_sql import InputError, OptionError, open_baskets, sql_script, syntax

FOLDER = ROOT / "fixtures" / "faults"
CASES = [case for case in json.loads((FOLDER / "exports.json").read_text()) if case["file"] != "comma_name_a.csv"]
STOPS = {"dot_thousands_a.csv": ["--decimal", ","], "line_number_a.csv": ["--item-column", "Material"]}
NOTES = {"returns_a.csv": ["--where", '"Quantity" > 0'], "rounded_items_a.csv": ["--item-column", "description"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_cases(case, cli, tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    right, done = case["right"], cli(*case["args"])
    if "exit" in right:
        assert (done.code, bool(re.search(case["stop_matches"], done.err.splitlines()[-1]))) == (2, True)
        return
    if mend := (STOPS | NOTES).get(case["file"]):
        assert (done.code, mend[0] in done.err) == (2 if case["file"] in STOPS else 0, True)
        done = cli(*case["args"], *mend)
        assert mend[0] not in done.err.replace("dropped by --where", "")
    found = json.loads(done.out)
    found |= found.get("rules", [{}])[0] | {"counts": {top["item"]: top["count"] for top in found.get("commonest", ())}}
    assert {key: found[key] for key in right} == right


@pytest.mark.parametrize(
    "twice",
    [
        ["mine", "--max-size", "2", "--max-size=3"],
        ["mine", "--target", "Tea", "--target", "Milk"],
        ["info", "--header", "--no-header"],
        ["classic", "rules", "--min-count", "2", "--min-count", "3"],
    ],
)
def test_two_values_for_one_option_stop(twice, cli, bakery):
    done = cli(*twice, bakery)
    assert (done.code, "was given twice" in done.err, done.out) == (2, True, "")


def test_repeats_that_lose_nothing_pass(cli, bakery):
    same = ["--format", "json", "--format=json", "--ignore-case", "--ignore-case"]
    done = cli("info", bakery, *same, "--where", "tid = 1 OR tid = 2 -- early", "--where", "tid <> 1;")
    assert json.loads(done.out)["baskets"] == 1


def priced(save, *prices):
    return save("bill\titem\tprice\n" + "".join(f"{n}\ttea\t{price}\n" for n, price in enumerate(prices)), "till.tsv")


def amounts(source, expression="price * 1", **options):
    with open_baskets(source, tid="bill", **options)._open(carry=(expression,)) as space:
        return [value for *_, value in sorted(space.runner.fetch(space.loaded.lines))]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["$3.00", "$1,204.50", "-$2", "$-2", "($4.10)", "'-$7", "$ .50"], "3 1204.5 -2 -2 -4.1 -7 0.5"),
        (["12,50", "1.204,50", "2.850", "3,00-", "\u22121"], "12.5 1204.5 2850 -3 -1"),
        (["1 204,50 \u20ac", "1\u202f000\u00a0\u20ac", "-2,5\u20ac"], "1204.5 1000 -2.5"),
        (["CHF 1'204.50", "3 CHF"], "1204.5 3"),
        (["Rs. 1,23,456.00", "Rs.100"], "123456 100"),
        (["R$ 1.234,56", "R$ 7"], "1234.56 7"),
        (["1,234,567", "1,234"], "1234567 1234"),
        (["2.850", "0.500"], "2.85 0.5"),
        (["1e3", "2.5E-1", "+4"], "1000 0.25 4"),
    ],
)
def test_every_option_reads_the_same_numbers(written, meant, save):
    source, numbers = priced(save, *written), list(map(Decimal, meant.split()))
    assert amounts(source) == numbers
    assert amounts(source, "TRY_CAST(price AS DOUBLE)") == amounts(source, "price::DOUBLE") == list(map(float, numbers))
    assert open_baskets(source, tid="bill", where=f"price = {numbers[1]}").info().baskets == 1
    both = save(source.read_text() + "".join(f"{n}\tjam\t\n" for n in range(len(written))), "both.tsv")
    (rule,) = open_baskets(both, fill_down=False).classic_rules(min_count=1, min_confidence=1, value="price", top=1)
    assert float(rule.value) == float(sum(numbers))


@pytest.mark.parametrize(
    ("written", "options", "cause"),
    [
        (["2.850", "12"], {}, "--decimal '.' if it parts decimals"),
        (["1,234", "12"], {}, "--decimal ',' if it parts decimals"),
        (["2.85", "2,85"], {}, "no --decimal fits"),
        (["2.85"], {"decimal": ","}, "cannot read"),
        (["$3", "\u00a34"], {}, "mixes the currencies"),
        (["0,00", "n/a"], {}, "holds 'n/a'"),
    ],
)
def test_doubtful_numbers_stop(written, options, cause, save):
    with pytest.raises((InputError, OptionError), match=cause):
        open_baskets(priced(save, *written), where="price <> 0", **options).info()


def test_decimal_settles_a_doubt_and_try_cast_says_what_it_drops(save, caplog):
    assert amounts(priced(save, "2.850"), decimal=",") == [2850]
    assert amounts(priced(save, "2.850"), decimal=".") == [Decimal("2.85")]
    source = priced(save, "$1,204.50", "free")
    assert amounts(source, "TRY_CAST(price AS DOUBLE)") == [1204.5, None]
    with caplog.at_level(logging.INFO):
        open_baskets(source, where="TRY_CAST(price AS DOUBLE) > 0").info()
    assert "as in 'free'" in caplog.text


def test_a_script_reads_numbers_as_it_was_told():
    def value(price, **options):
        connection = duckdb.connect()
        lines = f"VALUES (1, 'tea', {price}), (1, 'jam', {price}), (2, 'ale', NULL)"
        connection.execute(f"CREATE TABLE transactions AS FROM ({lines}) t(tid, item, price)")
        connection.execute(sql_script(**options).mine(value="price", min_count=1, max_size=2))
        return float(connection.execute("SELECT value FROM coherent_rules").fetchall()[0][0])

    assert (value("'$1,204.50'"), value("'2.850'", decimal=","), value("2.125")) == (2409, 5700, 4.25)
    for doubtful in ("'2.850'", "'2,85'"):
        with pytest.raises(duckdb.Error, match="--decimal"):
            value(doubtful)


def orders(save, cell, n=12):
    """Orders of three lines. `cell` gives the column `note` from the order's number and the line's."""
    lines = [f"{k},{item},{cell(k, at)}\n" for k in range(n) for at, item in enumerate(["tea", "jam", f"bun {k % 2}"])]
    return save("Order,Product,note\n" + "".join(lines))


def test_a_column_that_few_orders_fill_on_their_first_line(save, keyed):
    source = orders(save, lambda k, at: "void" * (at == 0 and k % 2))
    assert keyed(source, where="note IS NULL") == {str(k): ["bun 0", "jam", "tea"] for k in range(0, 12, 2)}
    assert len(keyed(source, where="note IS NULL", fill_down=False)) == 12


@pytest.mark.parametrize(
    "cell", [lambda k, at: "x" * (at == 0 and k == 3), lambda k, at: "x" * (at == 2)], ids=["once", "last line"]
)
def test_weaker_signs_of_an_orders_column_are_asked_about(cell, save, baskets):
    source = orders(save, cell)
    with pytest.raises(InputError, match="--fill-down"):
        baskets(source, where="note = 'x'")
    assert set(map(len, baskets(source, where="note = 'x'", fill_down=True))) == {3}
    assert set(map(len, baskets(source, where="note = 'x'", fill_down=False))) == {1}


def test_a_lines_own_column_keeps_its_gaps(save, baskets):
    source = orders(save, lambda k, at: "gift" * (k % 4 == at))
    assert set(map(len, baskets(source, where="note = 'gift'"))) == {1}


@pytest.mark.parametrize("value", ["total", "total * 2"])
def test_an_orders_total_is_not_added_up_for_each_line(value):
    with pytest.raises(OptionError, match="whole basket"):
        open_baskets(FOLDER / "first_line_carry_a.csv").mine(value=value)


@pytest.mark.parametrize(("returned", "n"), [("-1", 1), ("(2)", 1), ("3-", 1), ("-0,5", 1), ("-", 0), ("-0", 0)])
def test_returns_are_counted(returned, n, save, caplog):
    with caplog.at_level(logging.INFO):
        open_baskets(save(f"bill;item;Qty\n1;tea;1\n1;jam;0,5\n2;tea;{returned}\n")).info()
    assert caplog.text.count("'Qty' is negative on 1 line,") == n


def test_a_rounded_code_is_found_far_down(save, caplog):
    with caplog.at_level(logging.INFO):
        open_baskets(save("bill,sku\n" + "1,tea\n2,jam\n" * 60_000 + "3,5E+12\n")).info()
    assert "rounded codes such as 5E+12" in caplog.text


@pytest.mark.parametrize("numbers", [("0", "1", "2"), ("000010", "000020", "000030"), ("1", "2", "3")])
@pytest.mark.parametrize("where", [None, "Material <> 'M7'"])
def test_line_numbers_are_no_items(numbers, where, save):
    lines = [f"{k},{number},M{k + at}\n" for k in range(12) for at, number in enumerate(numbers[: 1 + k % 3])]
    with pytest.raises(InputError, match="--item-column, among Material"):
        open_baskets(save("Order,Item No,Material\n" + "".join(lines)), where=where).info()


@pytest.mark.parametrize(
    "text",
    [
        "tea\tjam\ndiscrete\tdiscrete\n\tclass\n1\t1\n1\t\n\t1\n",
        "tea,jam\n<lgl>,<lgl>\nTRUE,TRUE\nTRUE,FALSE\nFALSE,TRUE\n",
        "bill,item\nint,varchar(20)\n1,tea\n1,jam\n2,tea\n3,jam\n",
        "bill,item\n----,----\n1,tea\n1,jam\n2,tea\n3,jam\n",
    ],
)
def test_a_row_of_types_is_no_basket(text, save, baskets):
    layout = "wide" if text.startswith("tea") else None
    assert baskets(save(text), layout=layout) == [["jam"], ["jam", "tea"], ["tea"]]


def test_pieces_of_an_item_point_to_its_quotes():
    known = ["tea", "nuts", "nuts, salted", "Long Walk, The"]
    assert """'"Long Walk, The"'""" in syntax.comma_hint(["Long Walk", "The"], known)
    assert """'"nuts, salted"'""" in syntax.comma_hint(["salted"], known)
    assert syntax.comma_hint(["The"], known) == ""
