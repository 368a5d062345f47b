"""Forms as Turbo, htmx, React and Vue really send them."""

import re
import time

import pytest

from tests.outcomes.frameworks import (
    COMPLAINT,
    CONFIRMATION,
    Htmx2,
    Htmx4,
    React,
    ReactEffect,
    ReactLazy,
    ReactTransition,
    Turbo,
    Vue,
    javascript,
)
from tests.support.host import text, value

pytestmark = pytest.mark.anyio

GUEST = {"guest": "ann"}
FRAMEWORKS = [Turbo, Htmx2, Htmx4, React, Vue]
each_framework = pytest.mark.parametrize("framework", FRAMEWORKS)
each_way_to_send = pytest.mark.parametrize("framework", [*FRAMEWORKS, ReactEffect, ReactTransition])


async def book(host, app):
    await host.go(app.url)
    await host.until_tools("book")
    result = await host.call("book", GUEST)
    await app.let_timers_run()
    return result


def names_the_request(result, app, status):
    return re.search(rf"POST {app.root}/book\b.*\b({status})\b", text(result))


def not_run(result):
    return result.is_error and value(result).startswith("Not run")


@each_way_to_send
async def test_a_booking_is_ok_and_shows_its_request_and_the_new_page(host, site, framework):
    app = framework(site)
    result = await book(host, app)
    assert app.acted_on == [GUEST], text(result)
    assert not result.is_error and CONFIRMATION in text(result), text(result)
    assert names_the_request(result, app, app.success), text(result)


@each_way_to_send
async def test_a_refused_booking_is_an_error_with_its_status_and_the_pages_complaint(host, site, framework):
    app = framework(site, "invalid")
    result = await book(host, app)
    assert [each.values for each in app.arrivals] == [GUEST], text(result)
    assert (COMPLAINT in text(await host.call("webmcp_read_page"))) == app.shows_complaint
    assert result.is_error and not not_run(result) and "may have" not in value(result), text(result)
    assert names_the_request(result, app, 422), text(result)
    assert COMPLAINT in text(result) or not app.shows_complaint, text(result)


@each_framework
async def test_a_booking_that_meets_an_expired_sign_in_is_no_success(host, site, framework):
    app = framework(site, "expired")
    result = await book(host, app)
    assert [each.values for each in app.arrivals] == [GUEST], text(result)
    assert "Sign in" in text(await host.call("webmcp_read_page"))
    assert result.is_error and not not_run(result), text(result)


async def test_a_route_change_waits_for_its_lazy_chunk_and_names_the_chunks_tool(host, site):
    def slow_chunk(request):
        time.sleep(1.5)
        javascript("""export default function Reports() {
            React.useEffect(() => {tool('export_report', () => 'exported')}, []);
            return 'Reports';
        }""")(request)

    app = ReactLazy(site)
    app.page("reports.js", slow_chunk)
    await host.go(app.url)
    await host.until_tools("open_reports")
    result = await host.call("open_reports")
    await host.until_tools("open_reports", "export_report")
    assert not result.is_error and value(result) == "opened" and "export_report" in text(result), text(result)
