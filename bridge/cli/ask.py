"""Give a model a sentence and a page's tools. Its calls go to stderr as they happen, and its answer to stdout.

Exit codes: 0 answered, 1 no answer or not saved, 2 wrong usage, key or model, 3 no browser.
"""

import argparse
import re
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.authoring.agent import providers
from bridge.base import values
from bridge.base.errors import BridgeError, UsageError
from bridge.cli import flags, model_flags, running, terminal

if TYPE_CHECKING:
    from bridge.approvals.questions import Answer, Question
    from bridge.authoring.agent.loop import Conversation
    from bridge.authoring.agent.steps import Step
    from bridge.config.settings import Settings

_LINES, _LINE_LENGTH = 8, 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("sentence", metavar="SENTENCE", nargs="+", help="what a user would ask for")
    parser.add_argument("--save", metavar="FILE", type=Path, help="add the run to this suite, for 'tabbridge test'")
    parser.add_argument("--full", action="store_true", help="show each call and result whole")
    model_flags.add(parser)
    flags.add(parser, browser=flags.BROWSER, policy=flags.POLICY)


def run(arguments: argparse.Namespace) -> int:
    if not (sentence := values.well_formed(" ".join(arguments.sentence)).strip()):
        raise UsageError('the sentence is empty. Say what a user would, as in "Find a course on tea"')
    if (choice := model_flags.chosen(arguments)) is None:
        raise UsageError(f"choose a model with --model or TABBRIDGE_MODEL: {providers.EXAMPLES}")
    settings = running.for_a_terminal(running.settings_from(arguments, [arguments.url]))
    if file := arguments.save and arguments.save.expanduser():
        from bridge.authoring.suites import suite

        suite.check_addable(file)
        # The run starts where `test` will start the case, or it might pass only with this machine's cookies.
        settings = settings.model_copy(update={"ephemeral": not (settings.profile or settings.cdp_url)})
    ask = partial(_ask, settings, choice, sentence, arguments.max_steps, _Trace(arguments.full))
    conversation = running.run(ask, settings.log_level)
    if conversation.text:
        print(_escaped(conversation.text), flush=True)
    if fault := _fault(conversation, arguments.max_steps):
        raise BridgeError(fault + (". Nothing was saved" if file else ""))
    if file:
        _save(file, sentence, conversation)
    return 0


async def _ask(
    settings: "Settings", choice: providers.Choice, sentence: str, max_steps: int, trace: "_Trace"
) -> "Conversation":
    from bridge.authoring.agent.loop import converse
    from bridge.authoring.agent.steps import Said
    from bridge.outcomes import wording
    from bridge.outcomes.types import Unreachable
    from bridge.runtime.local import open_bridge
    from bridge.workspace.missing_tools import remarks

    async with model_flags.opened(choice) as model, open_bridge(settings) as bridge:
        if not bridge.live.catalog.listed:
            why = terminal.one_line(" ".join(await remarks(bridge.workspace)), 2000)
            places = [await bridge.live.sites.read(tab) for tab in bridge.live.sites.tabs]
            if all(isinstance(place, Unreachable) for place in places):
                raise BridgeError(why)
            print(f"tabbridge: {why}", file=sys.stderr)
        try:
            return await converse(
                bridge,
                model,
                [Said("user", sentence)],
                ask=terminal.ask if terminal.is_interactive() else _nobody,
                max_steps=max_steps,
                on_text=partial(trace.write, "# "),
                on_call=trace.call,
                on_result=trace.result,
            )
        finally:
            if trace.in_a_call:
                trace.write("  cancelled: ", wording.CANCELLED)


async def _nobody(_: "Question") -> "Answer":
    from bridge.approvals.questions import Answer

    return Answer(False, "nobody", why_none="There is nobody to ask: run this in a terminal")


class _Trace:
    """Prints the run. Each line has our prefix, so that neither page nor model can fake a question to the person."""

    def __init__(self, full: bool) -> None:
        self._full, self.in_a_call = full, False

    def call(self, name: str, arguments: str) -> None:
        self.in_a_call = True
        self.write("> ", f"{name} {arguments}")

    def result(self, step: "Step") -> None:
        self.in_a_call = False
        own = "\n".join(block.get("text", f"[{block['type']}]") for block in step.result.own_content)
        self.write(f"  {step.result.status}: ", own)
        for note in step.result.notes:
            self.write("  | ", note["text"])

    def write(self, mark: str, text: str) -> None:
        lines = [line for line in text.splitlines() if line.strip()] or [""]
        if not self._full:
            more = [f"… {len(lines) - _LINES:,} more lines (--full shows them)"] if len(lines) > _LINES else []
            lines = [*(values.shorten(line, _LINE_LENGTH) for line in lines[:_LINES]), *more]
        print(mark + "\n  | ".join(map(_escaped, lines)), file=sys.stderr, flush=True)


def _escaped(text: str) -> str:
    """Escapes control characters, even for a pipe, which is often a log. Models' no-break spaces need no escape."""
    return values.printable(re.sub(r"[^\S\n\t]", " ", text))


def _fault(conversation: "Conversation", max_steps: int) -> str:
    if conversation.ending == "out_of_steps":
        return f"stopped at {max_steps} steps, and the model wanted more; raise --max-steps if the task needs them"
    if conversation.ending == "cut_off":
        return "the model's reply was cut off by its length limit or a filter; try again, or choose another --model"
    return "" if conversation.text else "the model ended without an answer; try again, or choose another --model"


def _save(file: Path, sentence: str, conversation: "Conversation") -> None:
    from bridge.authoring.suites import saving, suite

    steps = saving.worth_saving(conversation.steps)
    suite.add_case(file, sentence, steps)
    calls = {0: "no call", 1: "1 call"}.get(len(steps), f"{len(steps)} calls")
    print(f"Added a case to {file} that expects {calls}.", file=sys.stderr)
    if any(step.approved for step in steps):
        print("It needed your yes, so 'tabbridge test' will need --yes for it.", file=sys.stderr)
