"""An item can be given by its label, and what is printed for it reads back as that item."""

import pytest

from coherent_sql import OptionError
from coherent_sql.workspace.labels import Labels

CATALOGUE = {"1": "Tea", "2": "Mug", "3": "Mug", "4": "1", "5": None, "6 [x]": "Mug", "7": "Cafe\u0301", "8": "8"}


def test_a_label_or_an_id_gives_the_id():
    typed = ["Tea", "1", "Mug [3]", "5", "Café", "Tee", "Tea [2]"]
    assert Labels(CATALOGUE).ids(typed) == ("1", "3", "5", "7", "Tee", "Tea [2]")
    assert Labels(CATALOGUE, ignore_case=True).ids(["TEA", "mug [2]"]) == ("1", "2")


def test_an_ambiguous_label_lists_the_ids():
    with pytest.raises(OptionError, match=r"3 items have the label 'Mug'.* 2, 3, 6 \[x\]"):
        Labels(CATALOGUE).ids(["Mug"])


def test_what_is_shown_reads_back():
    labels = Labels(CATALOGUE)
    shown = labels.shown(CATALOGUE)
    assert shown[:6] == ("Tea", "Mug [2]", "Mug [3]", "1 [4]", "5", "Mug [6 [x]]")
    assert labels.ids(shown) == tuple(CATALOGUE)
