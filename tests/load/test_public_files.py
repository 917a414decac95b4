"""Public files as their users save them, with counts made by other means."""

import pytest

from coherent_sql import InputError, open_baskets


@pytest.mark.parametrize(
    ("name", "options", "n_baskets", "n_items"),
    [
        ("Groceries_dataset.csv", {"tid": ["Member_number", "Date"]}, 14_963, 167),
        ("BreadBasket_DMS.csv", {}, 9_531, 95),
        ("BreadBasket_DMS.csv", {"exclude": "NONE"}, 9_531, 94),
        ("groceries.csv", {}, 9_835, 169),
        ("groceries_padded.csv", {}, 9_835, 169),
        ("groceries_padded.csv", {"layout": "baskets"}, 9_835, 169),
        ("online_retail_days/*.csv", {}, 418, 1_866),
        ("online_retail_first50k.xlsx", {}, 2_338, 2_879),
        ("online_retail.parquet", {}, 25_900, 4_070),
        ("basket_analysis.csv", {}, 999, 16),
        ("basket_analysis.csv", {"layout": "wide"}, 999, 16),
        ("mushrooms.csv", {}, 8_124, 118),
        ("supermarket.arff", {}, 4_627, 124),
        ("zoo.csv", {"layout": "wide", "ignore": "animal_name"}, 101, 28),
        ("chess.dat", {}, 3_196, 75),
        ("mushroom.dat", {}, 8_124, 119),
        ("retail.dat", {}, 88_162, 16_470),
    ],
)
def test_counts(name, options, n_baskets, n_items, shared):
    info = open_baskets(shared / "data" / name, **options).info()
    assert (info.baskets, info.items) == (n_baskets, n_items)


def test_repeated_rows_are_counted(shared):
    source = open_baskets(shared / "data/Groceries_dataset.csv", tid=["Member_number", "Date"])
    assert source.info().reading.repeats == 759


@pytest.mark.parametrize(("name", "option"), [("Groceries_dataset.csv", "--tid"), ("zoo.csv", "--layout wide")])
def test_files_with_two_readings_stop(name, option, shared):
    with pytest.raises(InputError, match=option):
        open_baskets(shared / "data" / name).info()


def test_products_roll_up_to_their_categories(shared):
    lookup = f"{shared}/data/completejourney_products.parquet:product_category"
    info = open_baskets(shared / "data/completejourney_transactions.parquet", roll_up=lookup).info()
    assert (info.baskets, info.items) == (155_848, 302)
