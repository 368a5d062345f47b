"""The word lists of `words.toml`. The page scripts get them as `WORDS`."""

import tomllib
from pathlib import Path

WORDS: dict[str, dict[str, list[str]]] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
