"""A command for a person to paste into their terminal."""

import re
import shlex
import sys
from collections.abc import Sequence


def command(words: Sequence[str], platform: str = sys.platform) -> str:
    if platform != "win32":
        return shlex.join(words)
    # cmd.exe takes single quotes for a part of the word. Neither a URL nor a path holds a double one.
    return " ".join(word if re.fullmatch(r"[\w./:\\-]+", word) else f'"{word}"' for word in words)
