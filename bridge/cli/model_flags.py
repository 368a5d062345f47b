"""The flags with which `ask` and `test` choose a model."""

import argparse
import math
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from bridge.authoring.agent import providers
from bridge.base.errors import UsageError

if TYPE_CHECKING:
    from bridge.authoring.agent.models import Model

_INSTALL = "uv tool install --compile-bytecode '.[models]'"


def add(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")

    def value(
        flag: str, metavar: str, summary: str, kind: Callable[[str], object] = str, default: str | None = None
    ) -> None:
        given = os.environ.get("TABBRIDGE_" + flag[2:].replace("-", "_").upper(), "").strip()
        summary += f" (default: {default})" if default else ""
        group.add_argument(flag, metavar=metavar, help=summary, type=kind, default=given or default)

    value("--model", "MODEL", providers.EXAMPLES)
    value("--model-url", "URL", f"an OpenAI-compatible server; its key, if it has one, goes in {providers.OWN_KEY}")
    value("--model-timeout", "S", "seconds that the model may take for one reply", seconds, "300")
    value("--max-steps", "N", "the most calls that the model may make for one sentence", count, "25")


def chosen(arguments: argparse.Namespace) -> providers.Choice | None:
    """None if no model is named. `--model ""` sets the variable aside. Raises UsageError."""
    if not (arguments.model or "").strip():
        if arguments.model_url and arguments.model is None:
            raise UsageError("--model-url needs --model, with the name that the server has for its model")
        return None
    return providers.choose(arguments.model, arguments.model_url, arguments.model_timeout)


@asynccontextmanager
async def opened(choice: providers.Choice) -> AsyncIterator["Model"]:
    """Enter it before starting a browser: it finds a missing extra or server. Raises BridgeError."""
    try:
        from bridge.authoring.agent.models import Model

        model = Model(choice)
    except ImportError:
        raise UsageError(
            f"models need an extra that is not installed. In your clone of tabbridge: {_INSTALL}"
        ) from None
    async with model.connected():
        yield model


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number of seconds above 0, not {text!r}")
