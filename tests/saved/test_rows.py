import random

import pytest

from bridge.saved import rows
from bridge.saved.examples import Examples
from bridge.saved.recording import CannotSave, Item, PageList, Piece
from tests.saved.jobs import ORIGIN


def table(headers, *records, path="table tbody tr"):
    items = [Item(each, [Piece(cell, "td", n) for n, cell in enumerate(each, 1)]) for each in records]
    return PageList(path, headers, items)


def cards(*records, salt="a", path="main div.{}"):
    items = [Item((), [Piece(name, f"h3.{salt}"), Piece(price, f"div.{salt} b")]) for name, price in records]
    return PageList(path.format(salt), (), items)


def learn(columns, *lists):
    return rows.learn(columns, lists, ORIGIN, Examples({}))


LEDGER = table(["Payee", "Amount"], ["Bakery", "4.20"], ["Rent", "900"])
BY_HEADERS = learn({"payee": "Bakery", "amount": 4.2}, cards(("Tea", "2")), LEDGER)


@pytest.mark.parametrize("seed", range(6))
def test_columns_follow_their_headers(seed):
    record = {"Payee ▲": "Garage", "Amount": "55.10", "Date": "Monday"}
    headers = random.Random(seed).sample(list(record), 3)
    later = table(headers, [record[each] for each in headers], ["Nothing more"], path="div.new table tbody tr")
    assert rows.read(BY_HEADERS, [later], ORIGIN).rows == [{"payee": "Garage", "amount": "55.10"}]


def test_no_rows_is_an_answer_and_a_lost_column_is_not():
    assert rows.read(BY_HEADERS, [table(["Payee", "Amount"])], ORIGIN) == rows.Found([])
    assert rows.read(BY_HEADERS, [], ORIGIN) == rows.Found([], has_list=False)
    with pytest.raises(rows.ListChanged):
        rows.read(BY_HEADERS, [table(["Payee", "Balance"], ["Garage", "1"], path="table.new tbody tr")], ORIGIN)


def test_cards_outlast_new_classes_unless_another_list_could_pass_for_them():
    shop, offers, later = cards(("Tea", "2")), cards(("Jam", "1"), salt="offer"), cards(("Rice", "3"), salt="b")
    assert rows.read(learn({"name": "Tea", "price": 2}, shop), [later], ORIGIN).rows == [{"name": "Rice", "price": "3"}]
    assert rows.read(learn({"name": "Tea"}, shop, offers), [offers], ORIGIN).rows == []


@pytest.mark.parametrize(
    ("columns", "lists", "said"),
    [
        ({"payee": "Bake"}, [LEDGER], 'The nearest row has .."?Bakery'),
        ({"payee": "Bakery", "amount": 900}, [LEDGER], "no row"),
        ({"payee": "Bakery"}, [LEDGER, cards(("Bakery", "1"))], "two lists"),
        ({"paid": "7"}, [table(["Due", "Paid"], ["7", "7"])], "twice"),
    ],
)
def test_columns_that_mean_nothing_or_two_things_say_so(columns, lists, said):
    with pytest.raises(CannotSave, match=said):
        learn(columns, *lists)
