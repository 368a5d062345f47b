"""Errors that end a command. Each message names the cause and the way out.

BridgeError             exit code 1
├── UsageError          exit code 2: a flag, a setting or a file is wrong
└── BrowserError        exit code 3: no browser could be found, started or reached

What goes wrong inside one tool call is not an exception but an outcome: see `bridge.outcomes.types`.
"""


class BridgeError(Exception):
    exit_code = 1


def innermost(error: BaseException) -> BaseException:
    """The error itself, out of the groups that task groups have wrapped it in."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


class UsageError(BridgeError):
    exit_code = 2


class BrowserError(BridgeError):
    exit_code = 3
