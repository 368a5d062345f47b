"""Choosing a model, and where keys may go."""

import pytest

from bridge.authoring.agent.providers import choose
from bridge.base.errors import UsageError

KEYS = {"OPENAI_API_KEY": "o", "ANTHROPIC_API_KEY": "a\n", "GOOGLE_API_KEY": "g"}
OLLAMA = "http://127.0.0.1:11434/v1"


@pytest.mark.parametrize(
    ("spelled", "url", "more", "chosen"),
    [
        ("openai:gpt-5", None, {}, ("responses", "gpt-5", None, "o")),
        (" OpenAI/gpt-5 ", None, {}, ("responses", "gpt-5", None, "o")),
        ("GPT-5", None, {}, ("responses", "gpt-5", None, "o")),
        ("o3", None, {"OPENAI_BASE_URL": ""}, ("responses", "o3", None, "o")),
        ("openai:ft:gpt-4o:acme", None, {}, ("responses", "ft:gpt-4o:acme", None, "o")),
        ("openai-chat:gpt-4o", None, {}, ("chat", "gpt-4o", None, "o")),
        ("claude-sonnet-4-5", None, {}, ("anthropic", "claude-sonnet-4-5", None, "a")),
        ("google:gemini-2.5-flash", None, {}, ("gemini", "gemini-2.5-flash", None, "g")),
        ("gemini-2.5-flash", None, {"GEMINI_API_KEY": "mine"}, ("gemini", "gemini-2.5-flash", None, "mine")),
        ("ollama:qwen3:8b", None, {}, ("chat", "qwen3:8b", OLLAMA, "")),
        ("ollama/qwen3:8b", None, {"OLLAMA_HOST": "box"}, ("chat", "qwen3:8b", "http://box:11434/v1", "")),
        ("openai/gpt-oss-20b", "localhost:8080", {}, ("chat", "openai/gpt-oss-20b", "http://localhost:8080/v1", "")),
        ("openai:gpt-5", "https://box/api/chat/completions/", {}, ("chat", "gpt-5", "https://box/api", "")),
        ("qwen3:8b", OLLAMA, {"TABBRIDGE_MODEL_KEY": "own"}, ("chat", "qwen3:8b", OLLAMA, "own")),
        ("anthropic:m", "http://box/v1", {}, ("anthropic", "m", "http://box", "")),
        ("m", None, {"OPENAI_BASE_URL": "http://box/v1"}, ("chat", "m", "http://box/v1", "o")),
    ],
)
def test_a_model_is_found_as_people_spell_it(spelled, url, more, chosen):
    choice = choose(spelled, url, 1, KEYS | more)
    assert (choice.api, choice.name, choice.url, choice.key) == chosen


@pytest.mark.parametrize(
    ("spelled", "url", "variables", "advice"),
    [
        ("gpt-5", None, {"OPENAI_API_KEY": " "}, "set OPENAI_API_KEY"),
        ("anthropic:m", None, {"OPENAI_API_KEY": "hush"}, "set ANTHROPIC_API_KEY"),
        ("gemini:m", None, {"TABBRIDGE_MODEL_KEY": "hush"}, "set GEMINI_API_KEY"),
        ("gpt-5", None, {"OPENAI_API_KEY": "hush\u2026"}, "copy the key again"),
        ("qwen3:8b", None, {}, "ollama:NAME"),
        ("gpt-oss:20b", None, KEYS, "ollama:NAME"),
        ("ollama", None, {}, "--model ollama:NAME"),
        (OLLAMA, None, {}, "--model-url"),
        ("m", "ftp://box", {}, "not an address"),
        ("m", "http://box:port", {}, "not an address"),
        ("m", "http://me:hush@box", {}, "TABBRIDGE_MODEL_KEY"),
        ("m", "http://box/v1?key=hush", {}, "TABBRIDGE_MODEL_KEY"),
    ],
)
def test_a_choice_that_cannot_work_says_what_to_do(spelled, url, variables, advice):
    with pytest.raises(UsageError) as refused:
        choose(spelled, url, 1, variables)
    assert advice in str(refused.value) and "hush" not in str(refused.value)
