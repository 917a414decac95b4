"""The small inputs that release 0.1.0 read wrongly. fixtures/faults/cases.json gives each one's right result."""

import json
import re
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import ROOT
from load.forms import wide
from scipy.sparse import csr_matrix

FOLDER = ROOT / "fixtures" / "faults"
CASES = json.loads((FOLDER / "cases.json").read_text())
# The cases that stop, and the options by which their messages say to go on.
MENDS = {
    "size_as_id_a.csv": ["--ignore", "Transaction"],
    "id_last_a.csv": ["--strip", r"^T\d+$"],
    "weak_column_a.csv": ["--item-column", "Item"],
    "weak_column_c.csv": ["--tid", "Name"],
    "id_once_a.csv": ["--fill-down"],
    "delimiter_a.dat": ["--delimiter", "::"],
    "where_text_a.csv": ["--where", "strptime(date, '%m/%d/%Y') >= '2026-01-01'"],
    "where_year_a.csv": ["--where", "strptime(day, '%d/%m/%y') < '2011-01-01'"],
    "spmf_utility_a.txt": None,
    "wrong_cause_c.txt": None,
}


def assert_right(info, right):
    found = {**info, "counts": {top["item"]: top["count"] for top in info["commonest"]}}
    assert {key: found[key] for key in right} == right


@pytest.mark.parametrize("case", [case for case in CASES if "args" in case], ids=lambda case: case["file"])
def test_files(case, cli, tmp_path):
    shutil.copy(FOLDER / case["file"], tmp_path)
    right, done = case.get("right", {"baskets": 12, "items": 6}), cli(*case["args"])
    if case["file"] in MENDS:
        mend = MENDS[case["file"]]
        assert (done.code, len(done.err.splitlines()) <= 2) == (2, True)
        assert re.search(case.get("stop_matches") or ("ISO" if "--where" in case["args"] else mend[0]), done.err)
        if not mend:
            return
        at = case["args"].index("--where") if "--where" in mend else len(case["args"])  # a new condition replaces it
        done = cli(*case["args"][:at], *mend, *case["args"][at + 2 :])
    assert done.code == right.get("exit", 0), done.err
    if "exit" not in right:
        assert_right(json.loads(done.out), right)


class TransactionEncoder:
    """Gives what mlxtend's does, which the tests need not install."""

    def fit_transform(self, baskets, sparse=False):
        return (csr_matrix if sparse else np.array)(wide(baskets, True, False)[1:])


@pytest.mark.parametrize("case", [case for case in CASES if "args" not in case], ids=lambda case: case["file"])
def test_python_objects(case, monkeypatch):
    monkeypatch.setitem(sys.modules, "mlxtend.preprocessing", SimpleNamespace(TransactionEncoder=TransactionEncoder))
    names = {}
    exec((FOLDER / f"{case['file']}.txt").read_text(), names)
    if "result" in case["right"]:
        assert names["result"] == case["right"]["result"]
    else:
        assert_right(names["result"].to_dict(), case["right"])
