"""What the body of a reply with status 200 says."""

import json

import pytest

from bridge.outcomes.replies import read
from bridge.outcomes.types import Reply

DENIED = [{"message": "Nicht berechtigt", "extensions": {"stack": "secret"}}]
RPC_ERROR = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32000, "message": "残高不足"}}
RPC_RESULT = {"jsonrpc": "2.0", "id": 2, "result": 7}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"data": None, "errors": DENIED}, Reply("Nicht berechtigt", True)),
        ({"data": {"save": None}, "errors": DENIED}, Reply("Nicht berechtigt", True)),
        ({"data": {"save": {"id": 7}}, "errors": DENIED}, Reply("Nicht berechtigt", False)),
        (RPC_ERROR, Reply("残高不足", True)),
        ([RPC_ERROR, RPC_ERROR], Reply("残高不足", True)),
        ([RPC_ERROR, RPC_RESULT], Reply("残高不足", False)),
        ({"success": False, "error": "Já existe"}, Reply("Já existe", True)),
        ({"ok": False, "message": "Trop tard"}, Reply("Trop tard", True)),
        ({"id": 7, "error": "Disk full"}, Reply("Disk full", False)),
        ({"data": {"save": True}, "errors": []}, Reply()),
        ({"success": True, "errors": ["an old one"]}, Reply()),
        ({"ok": 0, "error": None}, Reply()),
        ([{"job": 1, "ok": False}], Reply()),
        (RPC_RESULT, Reply()),
        ([], Reply()),
        (False, Reply()),
    ],
)
def test_errors_are_known_by_their_protocol_and_quoted(body, expected):
    assert read("application/json; charset=utf-8", json.dumps(body).encode()) == expected


def test_a_refusal_with_no_message_is_quoted_whole():
    assert "E42" in read("application/json", b'{"ok": false, "code": "E42"}').rejection


@pytest.mark.parametrize("kind", ["application/json", "text/html"])
@pytest.mark.parametrize("body", [b"", b'{"errors": [', b"\xff\xfe", b"[" * 100_000, b"<![x["], ids=range(5))
def test_a_body_that_cannot_be_read_says_nothing(kind, body):
    assert read(kind, body) == Reply()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<form><input name=email><input type=password name=senha></form>", True),
        ("<p hidden>Old<br></p><input TYPE=Password>", True),
        ("<form><input autocomplete='username webauthn'></form>", True),
        ("<form><input type=password></form><form><input type=password><input type=password></form>", True),
        ("<form><input autocomplete=username><input name=city></form>", False),
        ("<form><input type=password><input type=password></form>", False),
        ("<input type=password autocomplete=new-password>", False),
        ("<div aria-hidden=true><span><input type=password></span></div>", False),
        ("<span style='position: absolute; top: -2000px'><input type=password></span>", False),
        ("<dialog><input type=password></dialog><script>'<input type=password>'</script>", False),
    ],
)
def test_a_page_asks_to_sign_in_by_the_fields_that_it_shows(html, expected):
    assert read("text/html", html.encode()).asks_to_sign_in is expected
