"""Text files: what they mean, and where the reader stops rather than guess."""

import gzip
import logging

import pytest
from load.forms import workbook

from coherent_sql import InputError, OptionError, open_baskets

TEA_JAM = [["jam", "tea"], ["tea"]]
RAGGED = "tea,jam\nmilk\njam,tea,milk\ntea\nmilk,jam\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tea\njam\ntea,jam\ntea,jam\n", [["jam"], ["jam", "tea"], ["jam", "tea"], ["tea"]]),
        ("tea,tea,jam\ntea,jam,\ntea,,\n", [["jam", "tea"], *TEA_JAM]),
        ("tea,jam\njam,tea\n", [["jam", "tea"]] * 2),
        ("tea,jam\n", [["jam", "tea"]]),
        ("tid,item\n20260101000100010001,a\n20260101000100010002,a\n", [["a"], ["a"]]),
        ("tid,item\n1,tea\n 1 , tea \n1,\u00e9\n1,e\u0301\n", [["tea", "\u00e9"]]),
        ("tid,item\n1,NA\n1,NULL\n2,#10\n2,env #10\n", [["#10", "env #10"], ["NA", "NULL"]]),
        ("#10,tea\nNA\ntea\n", [["#10", "tea"], ["NA"], ["tea"]]),
        ("tid,item\n1,tea\n7,\n", [[], ["tea"]]),
        ('tid,item\n1,"a,b"\n2,"c,d"\n', [["a,b"], ["c,d"]]),
        ('tid,item\n1,   "nuts, salted"\n1,12" pizza\n', [['12" pizza', "nuts, salted"]]),
        ("tid,item,note\n1,tea\n1,jam,x\n2,tea,,\n", TEA_JAM),
        ("Transaction,Items\n1,tea\n1,jam\n2,tea\n", TEA_JAM),
        ("order_id,products\n1,tea|jam\n2,tea\n", TEA_JAM),
        ("Transactions\ntid,item\n1,tea\n1,jam\n2,tea\n", TEA_JAM),
        ('"Invoice\nNo",Item\r\n1,tea\r\n1,jam\r\n2,tea\r\n', TEA_JAM),
        ("tid,item,2025,2026\n1,tea,3,4\n1,jam,5,6\n2,tea,7,8\n", TEA_JAM),
        ("T1: tea, jam\nT2: tea\n", TEA_JAM),
        ("1\ttea jam\n2\ttea\n", TEA_JAM),
        ("sep=,\n# Exported: today\ntea,jam\ntea\n", TEA_JAM),
        ("tea,a\0b\ntea\n", [["a\0b", "tea"], ["tea"]]),
        ("items\ntea,jam\ntea\n", TEA_JAM),
        ("id,item,item\n1,tea,jam\n2,tea,\n", TEA_JAM),
        ("tea,jam\n1,1\n0,0\n1,?\n", [[], *TEA_JAM]),
        ("tea,jam\n1,1\n,\n1,\n", [[], *TEA_JAM]),
        ("tea,jam\n1,1\n,\n1,0\n", TEA_JAM),
        ("who,tea,jam\nann,1,1\nbob,1,0\ncy,0,0\n", [[], *TEA_JAM]),
        ("# made by hand\n1 2  3\n2\t3\n@x\n", [["1", "2", "3"], ["2", "3"]]),
    ],
)
def test_one_sensible_reading(text, expected, baskets, save):
    assert baskets(save(text)) == expected


@pytest.mark.parametrize(
    ("text", "named", "options", "expected"),
    [
        ("1,tea\n1,jam\n2,tea\n", "--layout long", {"layout": "long"}, TEA_JAM),
        ("1 5\n1 7\n2 5\n", "--layout long", {"layout": "long"}, [["5"], ["5", "7"]]),
        ("1 5\n1 7\n", "--layout baskets", {"layout": "baskets"}, [["1", "5"], ["1", "7"]]),
        ("x,1,tea\nx,1,jam\ny,2,tea\n", "column1", {"tid": "column2", "item_column": "column3"}, TEA_JAM),
        ("who,what\nann,tea\nann,jam\nbob,tea\n", "--tid", {"tid": "who"}, TEA_JAM),
        ("order,invoice,item\n1,1,tea\n2,1,jam\n3,2,tea\n", "order or invoice", {"tid": "invoice"}, TEA_JAM),
        ("Shop,Bill,Item\nA,1,tea\nA,1,jam\nB,1,tea\n", "--tid 'Shop'", {"tid": ["Shop", "Bill"]}, TEA_JAM),
        ("bill,sku,ean\n1,tea,a\n1,jam,b\n2,tea,a\n", "--item-column", {"item_column": "SKU"}, TEA_JAM),
        ("size,sex\nM,M\nL,\n", "--layout wide", {"layout": "wide"}, [["sex=M", "size=M"], ["size=L"]]),
        ("tea,jam\n1,2\n1,0\n", "--layout wide", {"layout": "wide"}, [["jam=0", "tea"], ["jam=2", "tea"]]),
        ("tea jam\ntea\n", "--delimiter", {"delimiter": "space"}, TEA_JAM),
        ("a,b;c\nd;e,f;g,h\n", "--delimiter", {"delimiter": ";"}, [["a,b", "c"], ["d", "e,f", "g,h"]]),
        ('tid,items\n1,"tea,jam"\n1,"tea,jam"\n2,tea\n', "--layout baskets", {"layout": "baskets"}, TEA_JAM),
        ("9,tea,jam\n9,tea\n8,tea\n8,jam\n8,jam\n", "column1", {"tid": "column1"}, [["jam", "tea"]] * 2),
        ("1 9 8\n2 9\n3 9\n4 9\n5 9\n", "column1", {"ignore": "column1"}, [["8", "9"], *[["9"]] * 4]),
    ],
)
def test_two_readings_stop_until_an_option_settles_it(text, named, options, expected, baskets, save):
    with pytest.raises(InputError, match=named) as stop:
        baskets(save(text))
    assert len(str(stop.value).splitlines()) <= 2
    assert baskets(save(text), **options) == expected


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "d.csv", "is empty"),
        ("\n \n", "d.csv", "is empty"),
        ("tid,item\n", "d.csv", "no rows"),
        ("tid,item\n1,nuts, salted\n", "d.csv", "Line 2 .* 3 cells"),
        ('tid,item\n1,"tea\n2,jam\n', "d.csv", "Line 2 .* never closes"),
        ("tid,item\n1,café\n".encode("cp1252"), "d.csv", "--encoding"),
        (("tid,item,x\n" + "1,a,b\n" * 20_000 + "1,a,é\n").encode("cp1252"), "d.csv", "--encoding"),
        ((RAGGED * 5_000 + "café\n").encode("cp1252"), "d.csv", "--encoding"),
        ("tid,item\n1,tea\n".encode("utf-16"), "d.csv", "--encoding"),
        ("tid,item\n1,tea\n".encode("utf-16-le"), "d.csv", "--encoding"),
        ('[["café"]]'.encode("cp1252"), "d.json", "--encoding"),
        ("a,b\n" + "1,0\n" * 20_000 + "2,0\n", "d.csv", "'a' holds '2'"),
        ("a,b,c,d,e\n" + "1,0,1,0,1\n" * 30 + "maybe,0,1,0,1\n", "d.csv", "'a' holds 'maybe'"),
        ("tid\n1\n2\n", "d.csv", "holds the item"),
        ('[{"tid": 1, "item": {"n": "tea"}}]', "d.json", "nested"),
        ("1 2 -1 3 -1 -2\n", "d.txt", "sequences"),
        (gzip.compress(RAGGED.encode() * 99)[:-20], "d.gz", "damaged gzip"),
        ("PAR1 and no more", "d.parquet", "Cannot read"),
        ("PK\3\4 and no more", "d.xlsx", "damaged"),
        ("no database", "d.duckdb", "damaged"),
        ('[{"tid": 1,', "d.json", "Cannot read"),
        ("[]", "d.json", "no records"),
        ('[[1, "tea"], [1, "jam"]]', "d.json", "--layout long"),
        ("@relation r\n@attribute a {t}\n@data\nt,t\n", "d.arff", "Line 4"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_bad_files_name_the_cause(content, name, cause, save):
    with pytest.raises(InputError, match=cause):
        open_baskets(save(content, name)).info()


def test_missing_sources_name_the_cause(tmp_path, bakery):
    for source, cause in [(tmp_path / "x.csv", "no file"), (tmp_path / "*.csv", "matches"), (tmp_path, "folder")]:
        with pytest.raises(InputError, match=cause):
            open_baskets(source).info()
    with pytest.raises(InputError, match=r"no column 'itme'.*Did you mean 'item'"):
        open_baskets(bakery, item_column="itme").info()


def test_ids_stay_text_past_any_sample(baskets, save):
    assert baskets(save("tid,item\n" + "1,42\n" * 30_000 + "1,0042\n1,42.4\n")) == [["0042", "42", "42.4"]]


def test_case_is_kept_with_a_note(save, caplog):
    source = save("tid,item\n1,85123A\n2,85123a\n")
    with caplog.at_level(logging.INFO):
        assert open_baskets(source).info().items == 2
    assert "--ignore-case" in caplog.text
    assert open_baskets(source, ignore_case=True).info().items == 1


def test_every_line_is_accounted_for(save):
    text = "March\n\nBill,Item,Qty\n1,tea,1\n1,tea,2\n\n,jam,1\n,,\n2,jam,-1\nBill,Item,Qty\n3,jam,1\nTotal,,4\n"
    reading = open_baskets(save(text), where="Qty > 0").info().reading
    assert (reading.lines, reading.kept, reading.repeats) == (text.count("\n") - 1, 2, 1)
    assert reading.skipped == {
        "title lines": 1,
        "blank lines": 3,
        "repeated headers": 1,
        "totals and remarks": 1,
        "dropped by --where": 1,
        "with no tid": 1,
    }


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "UTF8"])
def test_a_stated_encoding(encoding, baskets, save):
    assert baskets(save("tid,item\n1,café\n".encode(encoding)), encoding=encoding) == [["café"]]


def test_an_unknown_encoding(bakery):
    with pytest.raises(OptionError, match="--encoding"):
        open_baskets(bakery, encoding="klingon").info()


@pytest.mark.parametrize("name", ["d[1].csv", "item=x/d.csv", "it's*.csv"])
def test_a_path_is_only_a_path(name, baskets, save):
    save("tid,item\n1,decoy\n", "d1.csv")
    save("tid,item\n1,decoy\n", "it's2.csv")
    assert baskets(save("tid,item\n1,tea\n", name)) == [["tea"]]


def test_composite_keys_never_collide(save):
    source = save("a,b,item\nx|y,z,1\nx,y|z,1\nx^,y,1\nx,^y,1\nx^|y,z,1\nx,,1\n")
    info = open_baskets(source, tid=["a", "b"]).info()
    assert (info.baskets, info.reading.skipped) == (5, {"with no tid": 1})


def test_a_huge_first_basket_is_no_header(save):
    info = open_baskets(save(",".join(f"i{n}" for n in range(100_000)) + "\n" + RAGGED * 9)).info()
    assert (info.baskets, info.items) == (46, 100_003)


def test_a_glob_notes_ids_that_its_files_share(baskets, save, caplog):
    save("tid,item\n1,tea\n1,jam\n", "a.csv")
    pattern = save("tid,item\n1,tea\n", "b.csv").with_name("*.csv")
    with caplog.at_level(logging.INFO):
        assert baskets(pattern) == [["jam", "tea"]]
    assert "--tid filename" in caplog.text
    assert baskets(pattern, tid=["filename", "tid"]) == TEA_JAM
    save("bill,item\n1,tea\n", "c.csv")
    with pytest.raises(InputError, match=r"c\.csv has no column 'tid'"):
        baskets(pattern)


def test_a_glob_of_basket_files_keeps_their_baskets_apart(save):
    save(RAGGED, "a.csv")
    assert open_baskets(save(RAGGED, "b.csv").with_name("*.csv")).info().baskets == 10


def test_workbooks(keyed, save):
    sales = [["tid", "item"], [1, 42], ["", "42"], ["", 4.5], [2, "'=x"]]
    book = save(workbook(Notes=[["hello"]], Sales=(sales, "A2:A4")), "d.xlsx")
    assert keyed(book, sheet="sales") == {"1": ["4.5", "42"], "2": ["'=x"]}
    with pytest.raises(InputError, match=r"Notes, Sales.*--sheet"):
        keyed(book)
    with pytest.raises(InputError, match="no sheet 'x'"):
        keyed(book, sheet="x")
