import base64
import json

import pytest

from tests.support.host import text, value
from tests.support.site import js

pytestmark = pytest.mark.anyio

PING = js("tool('ping', () => 'pong')")
# The page decodes the picture, and counts the pixels of two colours.
COLOURS = js("""tool('colours', async ({data}) => {
  const picture = await createImageBitmap(await (await fetch('data:image/jpeg;base64,' + data)).blob());
  const pen = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
  pen.drawImage(picture, 0, 0);
  const all = pen.getImageData(0, 0, picture.width, picture.height).data, seen = {red: 0, blue: 0};
  for (let n = 0; n < all.length; n += 4) {
    seen.red += all[n] > 200 && all[n + 1] < 60 && all[n + 2] < 60;
    seen.blue += all[n] < 60 && all[n + 1] < 60 && all[n + 2] > 200;
  }
  return {...seen, animations: document.getAnimations().length};
}, {inputSchema: {type: 'object', properties: {data: {type: 'string'}}}})""")


async def read(host, **arguments):
    return await host.call("webmcp_read_page", arguments)


@pytest.mark.core
async def test_shadow_trees_slots_and_frames_are_read_in_their_place(host, site):
    inner = "<form toolname=inner tooldescription=I>six</form>"
    site.page(f"five <iframe srcdoc='{inner}'></iframe>" + js("tool('outer', () => 1)"), "/framed")
    card = """<div><template shadowrootmode=open><style>b {color: red}</style>two <slot name=a></slot>
        <slot>unused</slot><p hidden>hidden</p></template><i>four</i><b slot=a>three</b><b slot=no>unslotted</b></div>"""
    closed = "<details><summary>seven</summary>folded <a href=/x>away</a></details><iframe hidden srcdoc=no></iframe>"
    await host.go(site.page(f"one {card}<iframe src=/framed></iframe>{closed}{PING}"))
    await host.until_tools("ping", "outer", "inner")  # A navigation waits only a second for a page's frames.
    assert value(await read(host)).partition("Text:\n")[2] == "one\ntwo three four\nfive\nsix\nseven"


async def test_links_add_their_addresses_and_change_nothing_else(host, site):
    page = """<h1>Orders</h1><p>See <a href=/orders/9>the <b>last</b></a>, or<br>none.</p>
        <table><tr><td>1<td><a href={other}/help>Help</a><tr><td>2<td>b</table><a hidden href=/no>No</a>"""
    await host.go(site.page(page + PING))
    plain, linked = value(await read(host)), value(await read(host, links=True))
    addresses = f" <{site.url}/orders/9>", f" <{site.other}/help>"
    assert f"the last{addresses[0]}, or" in linked and f"Help{addresses[1]}" in linked
    assert linked.replace(addresses[0], "").replace(addresses[1], "") == plain


async def test_nothing_of_another_origin_is_in_the_text_or_the_picture(host, site):
    site.page("<body style='background: red'>Theirs <a href=/theirs>Theirs</a>", "/red")
    site.page("<body style='background: blue'>Ours<iframe height=60 src={other}/red></iframe>", "/blue")
    site.redirect(f"{site.other}/red", "/to-red")
    frames = """<iframe src=/blue></iframe><iframe style='opacity: 1 !important' src={other}/red></iframe>
        <iframe src=/to-red></iframe><embed type=text/html src={other}/red><object data=/to-red></object>
        <span><template shadowrootmode=closed><iframe src={other}/red></iframe></template></span>"""
    await host.go(site.page(frames + COLOURS))
    result = await read(host, links=True, screenshot=True)
    assert "Ours" in text(result) and "heirs" not in text(result) and "not allowed: 6" in text(result)
    [picture] = [block for block in result.content if block.type == "image"]
    assert picture.mime_type == "image/jpeg" and base64.b64decode(picture.data).startswith(b"\xff\xd8")
    seen = json.loads(value(await host.call("colours", {"data": picture.data})))
    assert seen["red"] == seen["animations"] == 0 and seen["blue"] > 1000


async def test_a_frame_that_cannot_be_hidden_means_no_picture(host, site):
    style = "opacity: 1 !important; clip-path: none !important"
    await host.go(site.page(f"Ours<iframe style='{style}' src={{other}}/></iframe>{PING}"))
    result = await read(host, screenshot=True)
    assert {block.type for block in result.content} == {"text"} and "could not be hidden" in text(result)


async def test_sections_that_are_drawn_only_once_in_view_are_read(host, site):
    section = "<section style='content-visibility: auto; height: 3000px'>{}</section>"
    parts = ["one", "two", "<div>three <b>four</b><i hidden>no</i></div>", section.format("<div>five</div>")]
    never = "<div style='content-visibility: hidden'>no <b>no</b></div>"
    await host.go(site.page("".join(map(section.format, parts)) + never + PING))
    assert value(await read(host)).partition("Text:\n")[2] == "one\ntwo\nthree four\nfive"


async def test_fields_show_what_they_hold_unless_it_is_secret_or_hidden(host, site):
    fields = """<form><p>Name <input id=who value=old> Bio <textarea>Wrote</textarea> City <input name=matches>
        <p>Role <select><option>User<option selected>Admin<option>Guest</select> <input type=submit value=Save>
        <p><label><input type=checkbox checked hidden>On</label> <input type=radio>Off <input value=tabbridge></form>
        <input type=hidden value=s3cret><input hidden value=s3cret><input type=password value=s3cret>
        <input autocomplete=one-time-code value=s3cret><input name=cardNumber value=s3cret>
        <label>パスワード<input value=s3cret></label><input style='-webkit-text-security: disc' value=s3cret>
        <input value='4242 4242 4242 4242'><input name=code value=424242><iframe srcdoc='<input value=Framed>'></iframe>"""
    await host.go(site.page(fields + js("who.value = 'Ada'") + PING))
    page = value(await read(host))
    assert "Name [Ada] Bio [Wrote] City []" in page and "Role [Admin] (not chosen: User, Guest) Save" in page
    assert "[x] On ( ) Off" in page and "[Framed]" in page and page.count("[not shown]") == 7
    assert "s3cret" not in page and "4242" not in page.partition("Text:")[2] and "[tabbridge]" not in page
