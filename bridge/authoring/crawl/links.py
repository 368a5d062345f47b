"""Which of a page's links a crawl may follow. In doubt it keeps off: a missed page costs less than a lost record."""

import re
import unicodedata
from enum import StrEnum
from urllib.parse import unquote_plus, urlsplit

from bridge.browser import Link


class Skip(StrEnum):
    SIGNS_OUT = "may sign out"
    DELETES = "may delete"
    ACTS = "may change something"
    NOFOLLOW = "marked nofollow"
    DOWNLOAD = "not a page"
    ELSEWHERE = "on another origin"
    SIGN_IN = "needs a sign-in"


def _plain(text: str) -> str:
    """Lower-case words with one space between them, and no accents."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return re.sub(r"[\W_]+", " ", "".join(c for c in letters if not unicodedata.combining(c)))


def _any_of(words: str, parts: str = "") -> re.Pattern[str]:
    """`parts` count inside a word too: URLs run words together, and so do some scripts."""
    whole = "|".join(_plain(each) for each in words.split())
    return re.compile("|".join([rf"(?<![^\W\d])(?:{whole})(?![^\W\d])", *map(_plain, parts.split())]))


_SIGNS_OUT = _any_of(
    """log-out log-off sign-out sign-off log-me-out sign-me-out end-session endsession disconnect exit quit slo
    switch-user switch-account abmelden abmeldung ausloggen déconnexion déconnecter cerrar-sesión cerrar-la-sesión
    desconectar desconexión salir sair terminar-sessão encerrar-sessão esci disconnetti uitloggen afmelden logga-ut
    logg-ut log-ud kirjaudu-ulos wyloguj odhlásit kijelentkezés deconectare çıkış oturumu-kapat keluar đăng-xuất
    выйти выход вийти вихід αποσύνδεση""",  # noqa: RUF001
    "logout logoff signout signoff 退出 登出 注销 註銷 ログアウト サインアウト 로그아웃 خروج התנתק ออกจากระบบ लॉग-आउट",
)
_DELETES = _any_of(
    """del rm trash purge erase wipe discard löschen loeschen entfernen supprimer suppression effacer retirer eliminar
    borrar quitar excluir apagar elimina rimuovi cancella verwijder verwijderen radera ta-bort slet slett poista usuń
    smazat odstranit törlés șterge sil kaldır hapus xóa удалить удаление видалити διαγραφή""",  # noqa: RUF001
    "delete remove destroy 删除 刪除 移除 削除 삭제 حذف מחק",
)
_ACTS = _any_of(
    """cancel unsubscribe revoke deactivate disable terminate close-account reset clear empty unlink unfollow leave
    approve reject accept decline toggle vote upvote downvote add-to-cart addtocart mark-read mark-as-read impersonate
    add-to-basket add-to-bag add-to-wishlist add-to-favorites add-to-favourites buy-now mark-as mark-all
    kündigen stornieren abbestellen annuler désabonner résilier cancelar annulla opzeggen отменить отписаться""",
    "取消 解約 退会",
)
# These name ordinary pages too, so they count only as a whole, in a link that is about one record.
_VERBS = re.compile(
    r"(un|re)?(add|buy|pay|done|complete|finish|close|like|follow|star|favou?rite|pin|join|archive|restore"
    r"|publish|activate|enable|ban|block|lock|send|confirm|duplicate|increase|decrease|increment|decrement)|reopen"
)
_MARKS = re.compile(r"[×✕✖✗✘❌✓✔✅☑+−\ufe0f ]+")  # noqa: RUF001
_ID = re.compile(r"\d+|[\da-f-]{24,}")
_BIN = "🗑"
# Between two words, "del" is Spanish or Italian.
_OF_THE = re.compile(r"(?<=[^\W\d_][ -])del(?=[ -][^\W\d_])", re.IGNORECASE)
# A link that carries an anti-forgery token is one that changes something.
_CSRF_TOKEN = re.compile(r"[?&;][^=&]*(csrf|xsrf|nonce|sesskey|token|_method)[^=&]*=", re.IGNORECASE)
_SCRIPTED = re.compile(r"(data-)?((turbo-)?confirm|hx-(delete|post|put|patch|confirm))|data-remote|wire:confirm")
_FILE = re.compile(
    r"\.(pdf|zip|t?gz|bz2|xz|7z|rar|tar|dmg|exe|msi|pkg|deb|rpm|apk|iso|csv|tsv|xlsx?|docx?|pptx?|od[tsp]|rtf|epub|ics"
    r"|vcf|txt|xml|json|rss|atom|css|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|m4a|mov|avi|webm|wav|ogg|woff2?)$",
    re.IGNORECASE,
)


def of_url(url: str) -> Skip | None:
    """Why the URL alone is a reason to skip the link, if it is."""
    parts = urlsplit(url)
    address, of_record = unquote_plus(f"{parts.path} {parts.query} {parts.fragment}"), _is_of_a_record(url)
    words = _plain(address if of_record else _OF_THE.sub("", address))
    if danger := _danger(words):
        return danger
    if _ACTS.search(words) or _CSRF_TOKEN.search(url) or (of_record and any(map(_VERBS.fullmatch, _pieces(url)))):
        return Skip.ACTS
    return Skip.DOWNLOAD if _FILE.search(parts.path) else None


def of_link(link: Link) -> Skip | None:
    words = _plain(_OF_THE.sub("", link.words).replace(_BIN, " trash "))
    if link.method.lower() not in ("", "get") or any(map(_SCRIPTED.fullmatch, link.attributes)):
        # A script sends something else than a GET, so the address may well be an ordinary page's too.
        return Skip.SIGNS_OUT if Skip.SIGNS_OUT in (_danger(words), of_url(link.url)) else Skip.ACTS
    if reason := _danger(f"{words} {_plain(link.styles)}") or of_url(link.url):
        return reason
    if "download" in link.attributes:
        return Skip.DOWNLOAD
    is_a_button = _VERBS.fullmatch(words.strip()) or _MARKS.fullmatch(link.words.strip())
    if _ACTS.search(words) or (is_a_button and _is_of_a_record(link.url)):
        return Skip.ACTS
    return Skip.NOFOLLOW if "nofollow" in link.rel.lower().split() else None


def _pieces(url: str) -> list[str]:
    """The segments of its path and route, without an extension, and the keys and values of its query."""
    parts = urlsplit(url.lower())
    return re.split(r"[/?&=.]", f"{parts.path}?{parts.query}/{parts.fragment}")


def _is_of_a_record(url: str) -> bool:
    return any(map(_ID.fullmatch, _pieces(url)))


def _danger(words: str) -> Skip | None:
    return Skip.SIGNS_OUT if _SIGNS_OUT.search(words) else Skip.DELETES if _DELETES.search(words) else None
