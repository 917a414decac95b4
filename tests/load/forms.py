"""Write baskets in each layout and format. A form takes a folder and the baskets, and gives a source."""

import csv
import gzip
import io
import json
import zipfile
from xml.sax.saxutils import escape

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

OFFICE = "http://schemas.openxmlformats.org"


def long(baskets, header=("tid", "item")):
    return [header, *((tid, item) for tid, basket in enumerate(baskets, 1) for item in basket)]


def items_of(baskets):
    return sorted({item for basket in baskets for item in basket})


def wide(baskets, yes=1, no=0):
    items = items_of(baskets)
    return [items, *([yes if item in basket else no for item in items] for basket in baskets)]


def padded(baskets):
    width = max(map(len, baskets))
    return [[*basket, *[""] * (width - len(basket))] for basket in baskets]


def numbered(rows, name):
    return [[name, *rows[0]], *([tid, *row] for tid, row in enumerate(rows[1:], 1))]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def arrow(rows):
    return pa.table(dict(zip(rows[0], zip(*rows[1:], strict=True), strict=True)))


def workbook(**sheets):
    """The bytes of a bare .xlsx file. A sheet is its rows, or (rows, a merged range)."""

    def cell(value):
        if isinstance(value, str):
            text = escape(value, {"\r": "&#13;"})
            return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>' if value else "<c/>"
        return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"

    def relations(*targets):
        links = "".join(
            f'<Relationship Id="r{n}" Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{to}"/>'
            for n, (kind, to) in enumerate(targets)
        )
        return f"<Relationships>{links}</Relationships>"

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("_rels/.rels", relations(("officeDocument", "xl/workbook.xml")))
        parts = [("worksheet", f"worksheets/{n}.xml") for n in range(len(sheets))]
        book.writestr("xl/_rels/workbook.xml.rels", relations(*parts))
        names = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets))
        spaces = f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
        book.writestr("xl/workbook.xml", f"<workbook {spaces}><sheets>{names}</sheets></workbook>")
        for (_, part), sheet in zip(parts, sheets.values(), strict=True):
            rows, merged = sheet if isinstance(sheet, tuple) else (sheet, None)
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
            book.writestr(f"xl/{part}", f"<worksheet><sheetData>{data}</sheetData>{merges}</worksheet>")
    return content.getvalue()


def parquet(table):
    content = io.BytesIO()
    pq.write_table(table, content)
    return content.getvalue()


def arff(baskets, sparse):
    def quoted(name):
        return "'" + name.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"

    items, *rows = wide(baskets, "t", "?")
    levels = "{0, 1}" if sparse else "{ t}"
    lines = ["% baskets", "@relation shop", *(f"@attribute {quoted(i)} {levels}" for i in items), "@data"]
    for row in rows:
        places = ", ".join(f"{place} 1" for place, cell in enumerate(row) if cell == "t")
        lines.append(f"{{{places}}}" if sparse else ",".join(row))
    return "\n".join(lines)


def spmf(baskets):
    numbers = {item: str(n) for n, item in enumerate(items_of(baskets), 1)}
    names = [f"@ITEM={n}={item}" for item, n in numbers.items()]
    return "\n".join(["@CONVERTED_FROM_TEXT", *names, *(" ".join(map(numbers.get, b)) for b in baskets)])


def records(baskets):
    return [{"order_id": tid, "product": item} for tid, item in long(baskets)[1:]]


def listed(baskets):
    return [("tid", "items"), *enumerate(baskets, 1)]


def file(name, content):
    def form(folder, baskets):
        made = content(baskets)
        (folder / name).write_bytes(made.encode() if isinstance(made, str) else made)
        return folder / name

    return form


def connection(rows, path=":memory:"):
    database = duckdb.connect(path)
    database.from_arrow(arrow(rows)).create("transactions")
    return database


def database(layout):
    def form(folder, baskets):
        connection(layout(baskets), folder / "shop.duckdb").close()
        return folder / "shop.duckdb"

    return form


def glob(folder, baskets):
    header, *rows = long(baskets)
    (folder / "part1.csv").write_bytes(delimited([header, *rows[:9]]).encode())
    (folder / "part2.csv").write_bytes(delimited(row[::-1] for row in [header, *rows[9:]]).encode())
    return folder / "part*.csv"


def slots(baskets):
    rows = padded(baskets)
    return [[f"Item {n + 1}" for n in range(len(rows[0]))], *rows]


# These hold any item name.
EXACT = {
    "long csv": file("d.csv", lambda b: delimited(long(b))),
    "long tsv": file("d.tsv", lambda b: delimited(long(b), delimiter="\t")),
    "long semicolons": file("d.csv", lambda b: delimited(long(b, ("Invoice No", "Product")), delimiter=";")),
    "long gzip": file("d.csv.gz", lambda b: gzip.compress(delimited(long(b)).encode())),
    "long mixed line ends": file("d.csv", lambda b: "tid,item\n" + delimited(long(b)[1:])),
    "long parquet": file("d.parquet", lambda b: parquet(arrow(long(b)))),
    "long json": file("d.json", lambda b: json.dumps(records(b), indent=1)),
    "long json lines": file("d.jsonl", lambda b: "\n".join(map(json.dumps, records(b)))),
    "long json columns": file("d.json", lambda b: json.dumps(arrow(long(b)).to_pydict())),
    "long json by pandas": file("d.json", lambda b: arrow(long(b)).to_pandas().to_json()),
    "long xlsx": file("d.xlsx", lambda b: workbook(Sales=long(b))),
    "long database": database(long),
    "long glob": glob,
    "long connection": lambda _, b: connection(long(b)),
    "long relation": lambda _, b: connection(long(b)).table("transactions"),
    "long pandas": lambda _, b: pd.DataFrame(long(b)[1:], columns=["basket_id", "product_id"]),
    "long polars": lambda _, b: pl.from_arrow(arrow(long(b))),
    "long arrow": lambda _, b: arrow(long(b)),
    "quoted baskets": file("d.csv", lambda b: delimited(b, quoting=csv.QUOTE_ALL)),
    "padded with header": file("d.csv", lambda b: delimited(slots(b))),
    "json baskets": file("d.json", json.dumps),
    "json baskets by id": file("d.json", lambda b: json.dumps(dict(enumerate(b)))),
    "json orders": file(
        "d.json",
        lambda b: json.dumps({"orders": [{"id": t, "lines": [{"sku": i} for i in s]} for t, s in listed(b)[1:]]}),
    ),
    "parquet lists": file("d.parquet", lambda b: parquet(arrow(listed(b)))),
    "database lists": database(listed),
    "python lists": lambda _, b: b,
    "python sets": lambda _, b: map(set, b),
    "wide csv": file("d.csv", lambda b: delimited(wide(b))),
    "wide parquet": file("d.parquet", lambda b: parquet(arrow(wide(b, True, False)))),
    "dense arff": file("d.arff", lambda b: arff(b, sparse=False)),
    "sparse arff": file("d.arff", lambda b: arff(b, sparse=True)),
}

# These suit plain names.
PLAIN = {
    "long with title": file("d.csv", lambda b: "Sales, March\n\n" + delimited(long(b, ("TID", "Item")))),
    "long with bom": file("d.csv", lambda b: "\ufeff" + delimited(long(b), quoting=csv.QUOTE_ALL)),
    "long with gaps": file("d.csv", lambda b: delimited(long(b), lineterminator="\n\n") + ",\n"),
    "long with blanks": file("d.csv", lambda b: delimited(long(b)).replace(",", " , ")),
    "long with hint": file("d.csv", lambda b: "sep=;\r\n" + delimited(long(b), delimiter=";")),
    "long with index": file("d.csv", lambda b: delimited(numbered(long(b), ""))),
    "long with total": file("d.csv", lambda b: delimited([*long(b, ("Receipt", "SKU")), ("Total", 97)])),
    "long with footer": file("d.csv", lambda b: delimited(long(b)) + "Exported by the till\n"),
    "long twice": file("d.csv", lambda b: delimited(long(b)) * 2),
    "long spaces": file("d.txt", lambda b: delimited(long(b), delimiter=" ")),
    "long old mac": file("d.csv", lambda b: delimited(long(b), lineterminator="\r")),
    "long xlsx with title": file("d.xlsx", lambda b: workbook(S=[["March sales"], [], *long(b)], Empty=[])),
    "ragged": file("d.csv", delimited),
    "ragged semicolons": file("d.csv", lambda b: delimited(b, delimiter=";")),
    "ragged tabs": file("d.txt", lambda b: delimited(b, delimiter="\t")),
    "ragged spaces": file("d.dat", lambda b: delimited(b, delimiter=" ")),
    "ragged with ids": file("d.csv", lambda b: delimited([f"T{t}", *s] for t, s in listed(b)[1:])),
    "ragged with sizes": file("d.csv", lambda b: delimited([len(s), *s] for s in b)),
    "ragged under header": file("d.csv", lambda b: "tid,items\n" + delimited(numbered([[], *b], "")[1:])),
    "padded": file("d.csv", lambda b: delimited(padded(b))),
    "padded by pandas": file("d.csv", lambda b: pd.DataFrame(padded(b)).to_csv()),
    "padded xlsx": file("d.xlsx", lambda b: workbook(S=padded(b))),
    "id and list": file("d.csv", lambda b: delimited([("tid", "items"), *enumerate(map(", ".join, b))])),
    "id, tab and list": file("d.txt", lambda b: delimited(enumerate(map(",".join, b)), delimiter="\t")),
    "id and python list": file("d.csv", lambda b: delimited(listed(b))),
    "list alone": file("d.csv", lambda b: delimited([",".join(s)] for s in b)),
    "spmf": file("d.txt", spmf),
    "wide with index": file("d.csv", lambda b: delimited(numbered(wide(b, "TRUE", "FALSE"), ""))),
    "wide with ids": file("d.csv", lambda b: "Baskets\n" + delimited(numbered(wide(b, 1, ""), "Order ID"))),
    "wide xlsx": file("d.xlsx", lambda b: workbook(S=wide(b, True, False))),
    "wide database": database(wide),
    "wide pandas": lambda _, b: arrow(wide(b, 1.0, 0.0)).to_pandas(),
    "wide sparse pandas": lambda _, b: arrow(wide(b, True, False)).to_pandas().astype("Sparse[bool]"),
}
