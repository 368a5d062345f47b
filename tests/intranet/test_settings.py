import json

import pytest
from cryptography.hazmat.primitives.serialization import Encoding

from bridge.base.errors import UsageError
from bridge.base.url_credentials import Login
from bridge.browser.launch import flags, user_data
from bridge.config import intranet
from bridge.config.settings import load
from bridge.outcomes import load_failures
from tests.support.host import run


def checked(**given):
    intranet.check(settings := load(given, {}))
    return settings


def test_a_login_in_a_url_survives_the_layers_and_goes_when_the_url_is_overridden():
    variables = {"TABBRIDGE_URLS": "https://dev:s%3Acret@a.test/x?to=me@b", "TABBRIDGE_PROXY": "me:s%3Acret@p.test:80"}
    settings = load({}, variables)
    assert (settings.urls, settings.proxy) == (["https://a.test/x?to=me@b"], "http://p.test:80")
    assert intranet.site_logins(settings, settings) == {"https://a.test": Login("dev", "s:cret")}
    assert intranet.proxy_login(settings) == Login("me", "s:cret")
    assert "cret" not in f"{settings!r} {settings.model_dump_json()} {flags.plain(settings)}"
    other = load({"urls": ["https://b.test"]}, variables)
    assert intranet.site_logins(other, other) == {}


def test_a_principal_with_its_own_urls_has_neither_the_top_urls_login_nor_another_principals():
    principals = {"ann": {"urls": ["https://ann:a@b.test"]}, "bob": {}}
    settings = checked(urls=["https://dev:d@a.test"], principals=principals)
    origins = {name: list(intranet.site_logins(settings, each)) for name, each in settings.principals.items()}
    assert origins == {"ann": ["https://b.test"], "bob": ["https://a.test"]}


@pytest.mark.parametrize(
    "given",
    [
        {"urls": ["https://dev:se/cret@a.test"]},
        {"urls": ["dev:secret@a.test"]},
        {"urls": "https://dev:secret@a.test"},
        {"allow_origins": ["https://dev:secret@a.test/path"]},
        {"proxy": "ftp://dev:secret@a.test"},
        {"proxy": "http://dev:se#cret@a.test"},
        {"proxy": "socks5://dev:secret@a.test:1080"},
    ],
)
def test_a_wrong_url_is_refused_without_its_password(given):
    with pytest.raises(UsageError) as refusal:
        checked(**given)
    assert "cret" not in str(refusal.value)


def test_a_password_file_may_have_a_bom_crlf_comments_and_any_character(tmp_path):
    (file := tmp_path / "logins").write_bytes("\ufeff# ours\r\n\r\nA.test:443/\tdev:a: #ö@ \r\n".encode())
    settings = checked(basic_auth_file=file)
    assert intranet.site_logins(settings, settings) == {"https://a.test": Login("dev", "a: #ö@")}


@pytest.mark.parametrize(
    ("setting", "content", "cause"),
    [
        ("basic_auth_file", b"dev:secret", "line 1 of"),
        ("basic_auth_file", b"\nhttps://a.test secret", "line 2 of"),
        ("basic_auth_file", b"https://*.a.test dev:secret", "for one origin"),
        ("basic_auth_file", b"a.test dev:secret\na.test dev:secret2", "second login"),
        ("basic_auth_file", "a.test dev:secret".encode("utf-16"), "not UTF-8"),
        ("basic_auth_file", b"", "is empty"),
        ("proxy_auth_file", b"secret", "one line, user:password"),
        ("ca_file", b"-----BEGIN PRIVATE KEY-----\nsecret\n-----END PRIVATE KEY-----", "no readable certificate"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause_and_without_its_content(tmp_path, setting, content, cause):
    (file := tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError, match=cause) as refusal:
        checked(proxy="p.test:1", **{setting: file})
    assert "secret" not in str(refusal.value)


def test_an_authority_may_be_der_or_a_bundle(net, tmp_path):
    der, file = net.ca.certificate.public_bytes(Encoding.DER), tmp_path / "ca"
    bundle = b"\xef\xbb\xbf" + (net.ca.file.read_bytes() + b"subject=ours\n").replace(b"\n", b"\r\n") * 2
    for content, expected in {der: [der], bundle: [der, der]}.items():
        file.write_bytes(content)
        assert intranet.authorities(checked(ca_file=file)) == expected


def test_a_profile_stops_trusting_an_authority_that_is_no_longer_named(tmp_path):
    user_data.keep_session_cookies(tmp_path)
    for authorities, expected in (([b"a"], ["YQ=="]), ([], [])):
        user_data.trust(tmp_path, authorities)
        saved = json.loads((tmp_path / "Default" / "Preferences").read_text())
        assert saved.pop("certificates") == {"ca_certificates": expected}
        assert saved == {"session": {"restore_on_startup": 1}, "credentials_enable_service": False}


def test_only_named_plain_origins_count_as_secure_and_a_url_cannot_smuggle_in_more():
    settings = checked(urls=["http://localhost:1", "https://a.test"], principals={"ann": {"urls": ["http://wiki:81"]}})
    named = intranet.plain_origins(settings, "http://*.b.test", "http://x,c.test")
    assert flags.as_secure(named) == ["--unsafely-treat-insecure-origin-as-secure=http://wiki:81"]


def test_a_code_that_we_do_not_know_is_put_in_words_and_other_text_is_kept():
    assert load_failures.cause("net::ERR_SOMETHING_NEW") == "the browser could not load it (something new)"
    assert load_failures.cause_and_way_on("net::ERR_CONNECTION_TIMED_OUT") == load_failures.SILENT
    assert "such as an error page" in load_failures.cause("net::ERR_BLOCKED_BY_ORB")
    assert load_failures.cause("the tab was lost") == "the tab was lost"


def test_install_warns_of_a_password_that_it_writes_and_does_not_show_it(home, tmp_path):
    words = ("https://dev:secret@a.test", "--proxy", "me:secret@p.test:80", "--file", file := tmp_path / "mcp.json")
    done = run(home, "install", "cursor", *words)
    assert "--basic-auth-file" in done.stderr
    assert "secret" not in done.stdout + done.stderr
    assert "https://dev:secret@a.test/" in file.read_text()
