"""Further inputs of each kind that was once misread: each is read rightly, or stops with a mend that works."""
# ruff: noqa: E501

import bz2
import io
import lzma
import re
import zipfile
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from load.forms import arff, arrow, delimited, items_of, listed, long, numbered, padded, parquet, slots, wide
from scipy import sparse

from coherent_sql import CoherentSqlError, InputError, OptionError, open_baskets

B = [
    ["tea", "scone", "jam"], ["tea", "scone"], ["tea", "scone", "jam", "oat milk"], ["cocoa", "bun"],
    ["cocoa", "bun", "jam"], ["cocoa", "bun"], ["tea"], ["oat milk", "bun"], ["tea", "scone"], ["cocoa", "jam"],
    ["bun"], ["tea", "scone", "oat milk"],
]  # fmt: skip
RIGHT = sorted(map(sorted, B))
LONG = long(B, ("order_id", "product"))
FRAME = pd.DataFrame(LONG[1:], columns=LONG[0]).assign(qty=lambda frame: frame.index % 3 + 1)
PIVOT = {"index": "order_id", "columns": "product", "aggfunc": "sum"}


def cells(show):
    return delimited([("order_id", "items"), *((tid, show(basket)) for tid, basket in enumerate(B, 1))])


def filled(word):
    return [[cell or word for cell in row] for row in padded(B)]


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


READ = {
    **{f"flags {yes}/{no}": delimited(wide(B, yes, no)) for yes, no in [("yes", "no"), ("Y", "N"), ("x", ""), ("t", "?"), (1, "NA"), ("TRUE", "-")]},
    "yes and no, with ids": delimited(numbered(wide(B, "Yes", "No"), "Order ID"), delimiter="\t"),
    "tabs and an index": delimited(numbered(wide(B), ""), delimiter="\t"),
    "tabs, no id": delimited(wide(B), delimiter="\t"),
    "quantities": FRAME.pivot_table(values="qty", **PIVOT).to_csv(),
    "quantities with margins": FRAME.pivot_table(values="qty", margins=True, fill_value=0, **PIVOT).to_csv(),
    "flags with totals": pd.crosstab(FRAME["order_id"], FRAME["product"], margins=True, margins_name="Grand Total").to_csv(),
    "sets": cells(set),
    "frozen sets": cells(frozenset),
    "printed arrays": cells(np.array),
    "array reprs": cells(lambda basket: repr(np.array(basket, dtype=object))),
    "numpy strings": cells(lambda basket: list(np.array(basket))),
    "r vectors": cells(lambda basket: "c(" + ", ".join(f'"{item}"' for item in basket) + ")"),
    "bracketed semicolons": cells(lambda basket: f"[{'; '.join(basket)}]"),
    "ampersands": cells(" & ".join),
    "dashes": cells(" - ".join),
    "a heading over baskets": "Products bought\n" + delimited(B),
    "line breaks": cells("\n".join),
    "a list on each line": "".join(f"{basket}\n" for basket in B),
    "braces on each line": "items\n" + "".join(f"{{{','.join(basket)}}}\n" for basket in B),
    "a series by pandas": pd.Series(map(",".join, B)).to_csv(),
    "a series with no index": pd.Series(map(",".join, B)).to_csv(index=False),
    "a vector by R": delimited(numbered([["x"], *([",".join(basket)] for basket in B)], "")),
    "a second header": delimited([LONG[0], ("Bestellung", "Artikel"), *LONG[1:]]),
    "a rule and a count": delimited([LONG[0], ("---", "---"), *LONG[1:], ["(27 rows)"]]),
    "a total with a colon": delimited([*LONG, ("Sum:", "27 items")]),
    "padded with NA": delimited(filled("NA")),
    "padded with None, headed": delimited([["V1", "V2", "V3", "V4"], *filled("None")]),
    "tabs in ARFF": re.sub(r"(?<=[t?]),(?=[t?])", "\t", arff(B, sparse=False)),
    "zip": zipped(**{"in/sales.csv": delimited(LONG), "__MACOSX/in/._sales.csv": "x"}),
    "zipped parquet": zipped(sales=parquet(arrow(LONG))),
}  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_files_with_one_reading(name, baskets, save):
    assert baskets(save(READ[name], "data.txt")) == RIGHT


def with_column(name, values):
    return delimited([(*LONG[0], name), *((*row, value) for row, value in zip(LONG[1:], values, strict=True))])


STOPPED = {
    "sizes beside flags": (delimited([n, *row] for n, row in zip(["Order", *map(len, B)], wide(B), strict=True)), {"ignore": "Order"}),
    "sizes before lists": (delimited([("Basket", "items"), *([len(b), *b] for b in B)]), {"ignore": "Basket"}),
    "an id a line": (with_column("Item ID", range(27)), {"item_column": "product"}),
    "line numbers": (with_column("Item No", [n + 1 for b in B for n in range(len(b))]), {"item_column": "product"}),
    "a code with gaps": (with_column("EAN", [len(item) * (item != "jam") or "" for _, item in LONG[1:]]), {"item_column": "product"}),
    "a key a line": (with_column("Transaction ID", range(27)).replace("order_id", "who"), {"tid": "who"}),
    "each id once": (delimited([("tid", "item"), *(("" if n else t, i) for t, b in listed(B)[1:] for n, i in enumerate(b))]), {"fill_down": True}),
    "a date last": (delimited([*b, f"2026-01-{n:02}"] for n, b in enumerate(B, 1)), {"strip": r"^\d+\-\d+\-\d+$"}),
    "a number last": (delimited([*b, n] for n, b in enumerate(B, 1)), {"strip": r"^\d+$"}),
    "a size last": (delimited([*b, len(b)] for b in B), {"strip": r"^\d+$"}),
    "slashes": (cells("/".join), {"separator": "/"}),
    "arrows": ("".join("->".join(b) + "\n" for b in B).replace("oat milk", "oat\xa0milk"), {"delimiter": "->"}),
    "quantities before": (cells(lambda b: ", ".join(f"{len(i)} x {i}" for i in b)), {"strip": r"^\d+ ?[x\xd7*] |^\d+ "}),
    "quantities after": (cells(lambda b: "; ".join(f"{i} ({len(b)})" for i in b)), {"strip": r" ?\(x?[\d.]+\)$"}),
    "unquoted lists": ("".join(f"T{n},{b}\n" for n, b in enumerate(B)), {"strip": r"^[\[({\x22\x27 ]+|[\])}\x22\x27 ]+$"}),
    "a header over lists": (delimited([["purchases"], *([",".join(b)] for b in B)]), {"header": True}),
}  # fmt: skip


@pytest.mark.parametrize("name", STOPPED)
def test_a_stop_names_an_option_that_works(name, baskets, save):
    text, options = STOPPED[name]
    ((option, value),) = options.items()
    with pytest.raises(InputError, match=f"--{option.replace('_', '-')}") as stop:
        baskets(save(text))
    assert len(str(stop.value).splitlines()) <= 2
    assert value is True or value in str(stop.value)
    assert sorted(sorted(item.replace("\xa0", " ") for item in b) for b in baskets(save(text), **options)) == RIGHT


@pytest.mark.parametrize("delimiter", ["::", "~|~", "\xa6"])
def test_a_long_delimiter(delimiter, baskets, save):
    text = f'tid,item\n1,"a{delimiter}b"\n1,c\n'.replace(",", delimiter)
    assert baskets(save(text), delimiter=delimiter) == [[f"a{delimiter}b", "c"]]


def test_rows_of_flags_are_no_baskets(baskets):
    names, *rows = wide(B)
    with pytest.raises(InputError, match="--layout wide"):
        baskets(rows)
    assert baskets(rows, item_names=names) == RIGHT
    assert len(baskets(rows, layout="wide")) == 12


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_matrix, sparse.coo_array, sparse.csc_array])
def test_matrices(matrix, baskets):
    names, *rows = wide([*B, []], 2, 0)
    assert baskets(matrix(rows), item_names=np.array(names)) == [[], *RIGHT]
    assert baskets(matrix([[1, 0], [1, 1]])) == [["0"], ["0", "1"]]
    with pytest.raises(OptionError, match="6 columns"):
        baskets(matrix(rows), item_names=names[1:])


ODD_COLUMNS = {
    "complex": 1j, "period": pd.Period("2026-01"), "half": np.float16(1), "object": object(), "bytes": b"\xff",
    "band": pd.cut(FRAME["qty"], 2), "mixed": ([[1], {"a": {2}}, Fraction(1, 3)] * 9), "none": None,
}  # fmt: skip
FRAMES = {
    "unused columns": FRAME.assign(**ODD_COLUMNS),
    "unused arrow columns": arrow(LONG).append_column("half", pa.array(np.zeros(27, "f2"))),
    "unused polars columns": pl.from_arrow(arrow(LONG)).with_columns(big=pl.lit(1, pl.Int128), none=None),
    **{f"cells of {kind.__name__}": pd.DataFrame({"items": list(map(kind, B))}) for kind in (set, tuple, np.array, pd.Series)},
    "arrow lists in pandas": arrow(listed(B)).to_pandas(types_mapper=pd.ArrowDtype),
    "unstacked": FRAME.groupby(["order_id", "product"]).sum().unstack(),
    "pivot with margins": FRAME.pivot_table(values="qty", margins=True, **PIVOT),
    "padded with nan": pd.DataFrame(filled("nan")),
    "padded array": np.array(filled("nan")),
    "counted": [dict.fromkeys(basket, len(basket)) for basket in B],
    "a series of arrays": FRAME.groupby("order_id")["product"].unique(),
    "a polars series": pl.Series(B),
}  # fmt: skip


@pytest.mark.parametrize("name", FRAMES)
def test_python_cells_are_taken_by_type(name, baskets):
    assert baskets(FRAMES[name]) == RIGHT


@pytest.mark.parametrize(
    "form", [delimited, lambda rows: parquet(arrow(rows)), arrow, lambda rows: arrow(rows).to_pandas()]
)
def test_columns_that_differ_in_case_keep_their_names(form, baskets, save):
    source = form([["Ab", "ab", "AB"], [1, 0, 0], [0, 1, 1]])
    source = save(source, "data") if isinstance(source, str | bytes) else source
    assert baskets(source) == [["AB", "ab"], ["Ab"]]
    assert baskets(source, ignore="ab") == [["AB"], ["Ab"]]


def test_a_pivot_with_another_column_stops(baskets, save):
    source = save(FRAME.pivot_table(values="qty", fill_value=0, **PIVOT).assign(country="UK").to_csv())
    with pytest.raises(InputError, match=r"'country' holds 'UK'.*--ignore"):
        baskets(source, layout="wide")
    assert baskets(source, layout="wide", ignore="country") == RIGHT


def test_numbers_in_a_wide_table(baskets, save):
    ages = save("age,children\n30,0\n41,2\n30,1\n")
    assert baskets(ages, layout="wide")[0] == ["age=30", "children=0"]
    assert baskets(ages, layout="quantities")[0] == ["age"]
    codes = save("a,b\n0,2\n2,0\n")
    assert (baskets(codes, layout="wide"), baskets(codes, layout="attributes")[0]) == ([["a"], ["b"]], ["a=0", "b=2"])


@pytest.mark.parametrize(("text", "n_items"), [("a,x\nb,x\nc,y\n", 5), ("1.5,7\n2.5,7\n", 3), ("id7,u\nid9,v\n", 4)])
def test_a_wide_table_without_a_header_keeps_its_first_row(text, n_items, save):
    info = open_baskets(save(text), layout="attributes").info()
    assert (info.baskets, info.items) == (text.count("\n"), n_items)


@pytest.mark.parametrize(
    ("content", "name", "what"),
    [
        (bz2.compress(b"tea"), "d.csv.bz2", "bzip2"),
        (lzma.compress(b"tea"), "d.csv", "xz"),
        (b"\x28\xb5\x2f\xfd\0", "d.zst", "zstd"),
        (zipped(a="x", b="y"), "d.zip", "archive of 2 files"),
        (delimited([wide(B)[0], *numbered(wide(B), "")[1:]]), "d.csv", "row names"),
        ("@CONVERTED\n1 2:3.5:1.5 2\n", "d.txt", "utility"),
        ("1 2 -1 3 -1 -2 SUtility:9\n", "d.txt", "utility"),
    ],
    ids=lambda value: repr(value)[:16],
)
def test_other_formats_are_named(content, name, what, save):
    with pytest.raises(InputError, match=what):
        open_baskets(save(content, name)).info()


VALUES = "bill,item,n,day,at,local\n1,a,0.1,2026-1-9,9:05,9/1/26\n2,b,0.2,2026-01-10,10:00,10/1/26\n3,c,10,,,\n"


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("n + 0.2 = 0.3", "a"),
        ("n > '9'", "c"),
        ("bill > '1.6'", "bc"),
        ("day < '2026-01-10'", "a"),
        ("\"at\" >= '9:30'", "b"),
        ("local = '9/1/26' OR item > 'b';", "ac"),
        ("strftime(day, '%d') = '09'", "a"),
    ],
)
def test_where_is_exact(where, kept, baskets, save):
    assert "".join(items_of(baskets(save(VALUES), where=where))) == kept


@pytest.mark.parametrize(
    "where", ["local > '2026-01-09'", "local::DATE > '2026-01-09'", "year(local) = 2026", "day > '1/2/26'"]
)
def test_where_never_guesses_a_date(where, baskets, save):
    with pytest.raises(CoherentSqlError, match="ISO date"):
        baskets(save(VALUES), where=where)


@pytest.mark.parametrize(
    "odd",
    [
        [["a"]],
        [[f"only {n}"] for n in range(30)],
        [[f"T{n}", "tea", "jam"] for n in range(30)],
        [["0", "1"], ["0"], ["NA"]] * 9,
        [["(a)", "[b", "'c'", "2 x d", "e:1"]] * 9,
        [["tea"], *[[]] * 20],
    ],
)
def test_the_check_passes_any_release_and_any_list(odd, baskets, save):
    lines = [(tid, item, "x") for tid, basket in enumerate(odd) for item in basket or [""]]
    for source in (odd, save(delimited([("tid", "item", "product_id"), *lines]))):
        assert baskets(source) == sorted(map(sorted, odd))


def test_the_check_looks_past_the_first_lines():
    by_item = pd.DataFrame({"order": [*range(1500)] * 2, "sku": ["tea"] * 1500 + ["jam"] * 1500, "qty": 1})
    assert open_baskets(by_item).info().baskets == 1500


def test_slots_still_read_beside_a_size(baskets, save):
    assert baskets(save(delimited([n, *row] for n, row in zip(["Size", *map(len, B)], slots(B), strict=True)))) == RIGHT


def test_escaped_formulas_read_back(baskets, save, tmp_path):
    names = ["=1", "'=1", "a;=1", "a;'=1", 'a; "@b', "a\t+b", "a\n-b", "-;=x", "\uff1d1", "'\uff0b1", "-5", "a;b"]
    with open_baskets([names, names])._open() as space:
        space.write_release(space.loaded.lines, tmp_path / "new.csv")
    assert baskets(tmp_path / "new.csv") == [sorted(names)] * 2
    assert not re.search('[,;\t\n][ "]*([=@+\uff1d\uff0b]|-[^5])', (tmp_path / "new.csv").read_text())
    written_by_0_1 = "tid,item\n1,a;'=1\n1,'\uff1d1\n1,a;=1\n1,''=1\n"
    assert baskets(save(written_by_0_1)) == [sorted(["a;'=1", "'\uff1d1", "a;=1", "'=1"])]
