import json
import subprocess
from pathlib import Path

import pytest

from bridge.base.redaction import HIDDEN, redact
from bridge.base.secret_names import is_secret_name, may_be_secret
from bridge.base.words import WORDS

SECRET = [
    *("newPassword", "user[pass1]", "APIKey", "csrftoken", "client_secret", "Neues Kennwort", "motDePasse"),
    *("CONTRASEÑA", "contrasena", "senha", "novaSenha", "Codice di verifica", "wachtwoord2", "haslo", "Hasło"),
    *("Новый пароль", "Код підтвердження", "ŞİFRE", "KART NUMARASI", "losenord", "新しいパスワード", "ﾊﾟｽﾜｰﾄﾞ"),
    *("PINコード", "确认密码", "새 비밀번호", "كلمة المرور", "पासवर्ड", "secretary_password"),
]
PLAIN = [
    *("author", "passenger", "keyword", "passport", "compass", "shipping", "footprint", "secretary", "desenhar"),
    *(
        "max_tokens",
        "boardingPass",
        "postal_code",
        "sortKey",
        "Mot-clé",
        "parola chiave",
        "パスポート",
        "секретарь",
        "",
    ),
]


@pytest.mark.parametrize("name", SECRET)
def test_a_secret_is_known_by_its_name_in_any_style_and_main_language(name):
    assert is_secret_name(name)
    assert redact({name: "x"}) == {name: HIDDEN}


@pytest.mark.parametrize("name", PLAIN)
def test_a_name_that_only_resembles_a_secret_is_kept(name):
    assert not may_be_secret(name)
    assert redact({name: "x"}) == {name: "x"}


@pytest.mark.parametrize("name", ["iban", "key", "card"])
def test_a_doubtful_name_is_hidden_in_the_log_but_not_from_the_person(name):
    assert redact({name: "x"}) == {name: HIDDEN}
    assert not is_secret_name(name)


def test_a_code_is_hidden_only_if_it_looks_like_a_one_time_code():
    given = [{"code": "246 810"}, {"código": 246810}, {"code": "print(1)"}]
    assert redact(given) == [{"code": HIDDEN}, {"código": HIDDEN}, {"code": "print(1)"}]


def test_the_page_reads_the_lists_as_python_does():
    listed = [phrase for phrases in WORDS["secret"].values() for phrase in phrases]
    names = [*SECRET, *PLAIN, *(style for each in listed for style in (each, each.upper(), f"my{each.title()}2"))]
    module = Path(__file__).parents[2] / "bridge/page/src/reading/isolated/secret-names.js"
    script = f"""import {{ isSecretName }} from {json.dumps(module.as_uri())};
        globalThis.WORDS = {json.dumps(WORDS)};
        console.log(JSON.stringify({json.dumps(names)}.filter((name) => isSecretName(name))));"""
    done = subprocess.run(
        ["node", "--input-type=module"], input=script, capture_output=True, encoding="utf-8", check=True
    )
    assert json.loads(done.stdout) == [name for name in names if is_secret_name(name)]
