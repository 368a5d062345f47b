import random

import pytest

from bridge.authoring.crawl.frontier import Frontier
from bridge.authoring.crawl.links import Skip, of_link
from bridge.base import limits
from bridge.browser import Link

SITE = "https://a.example"


def frontier(*paths, start="/"):
    made = Frontier(SITE + start, lambda url: url.startswith(f"{SITE}/"))
    made.add(each if isinstance(each, Link) else Link(SITE + each) for each in paths)
    return made


def order(made):
    return [url.removeprefix(SITE) for url in iter(made.take, None)]


@pytest.mark.parametrize(
    ("reason", "paths"),
    {
        Skip.DELETES: "/item/3/delete/ /deleteitem.php /cart/remove/2 /konto/l%C3%B6schen /rm3",
        Skip.ACTS: "/orders/3/cancel /?add-to-cart=5 /x?_wpnonce=1 /x?a=1&sesskey=2 /news/unsubscribe",
        Skip.DOWNLOAD: "/a.PDF /export.csv?all=1",
        None: "/ /delivery /models /blog/archive /cancellation-policy /design-outline /login /form /#/cart /v1.2 /a.html /books/add /posts/3/how-to-add /ofertas-del-mes",
    }.items(),
)
def test_an_address_alone_can_keep_a_crawl_off(reason, paths):
    assert {path: of_link(Link(SITE + path)) for path in paths.split()} == dict.fromkeys(paths.split(), reason)


def test_so_can_what_a_link_says_in_any_case_and_many_languages():
    gone = "Delete|Löschen|Supprimer|Usuń|Удалить|删除订单|削除する|삭제"
    for reason, texts in {Skip.DELETES: gone, None: "Orders|Sign in|Précédent|订单"}.items():
        assert [text for text in texts.split("|") if of_link(Link(f"{SITE}/x", text)) is not reason] == []


def test_so_can_its_markup():
    url = f"{SITE}/x"
    assert of_link(Link(url, styles="fa fa-trash")) is Skip.DELETES
    assert of_link(Link(url, styles="clear-both disabled:opacity-50", method="GET")) is None
    assert of_link(Link(url, method="delete")) is Skip.ACTS
    assert of_link(Link(url, rel="noopener NOFOLLOW")) is Skip.NOFOLLOW
    assert of_link(Link(url, attributes=("download",))) is Skip.DOWNLOAD
    for name in ("data-confirm", "data-turbo-confirm", "hx-delete", "data-hx-post"):
        assert of_link(Link(url, attributes=(name,))) is Skip.ACTS


def test_one_link_that_deletes_bans_its_address_but_a_cancel_or_a_method_does_not():
    bad = [Link(f"{SITE}/a", "Delete"), Link(f"{SITE}/b", "Cancel"), Link(f"{SITE}/c", "Delete", method="delete")]
    for seed in range(20):
        links = [*bad, "/a", "/b", "/c"]
        random.Random(seed).shuffle(links)
        made = frontier(*links)
        assert (sorted(order(made)), made.skipped) == (["/b", "/c"], {f"{SITE}/a": Skip.DELETES})
        assert made.refuses(f"{SITE}/a") is Skip.DELETES


@pytest.mark.parametrize("base", ["", "/en/shop", "/#"])
def test_pages_of_each_shape_come_before_a_second_of_any(base):
    many = [*(f"/product/{n}" for n in range(500)), *(f"/blog/{'x' * n}" for n in range(1, 50))]
    many += [f"/list?page={n}" for n in range(50)]
    few = ["/cart", "/about", "/help", "/account/settings", "/product/7/reviews"]
    paths = [base + each for each in many + few]
    random.Random(1).shuffle(paths)
    first = [each.removeprefix(base) for each in order(frontier(*paths, start=f"{base}/"))[: len(few) + 3]]
    assert set(few) < set(first)
    assert sorted(each[:5] for each in set(first) - set(few)) == ["/blog", "/list", "/prod"]


def test_a_page_is_visited_once_however_it_is_spelled():
    assert order(frontier("/index.html", "/#/", "/a?x=1&y=2", "/a?y=2&x=1&utm_source=z")) == ["/a?x=1&y=2"]


def test_a_flood_of_links_is_bounded_and_leaves_room_for_another_kind():
    made = frontier("/p/0")
    made.take()
    made.add(Link(f"{SITE}{path}") for path in [*(f"/p/{n}" for n in range(limits.CRAWL_LINKS + 50)), "/cart"])
    assert (len(made.left) <= limits.CRAWL_LINKS, made.take()) == (True, f"{SITE}/cart")
