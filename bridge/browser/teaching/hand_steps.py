"""What a person did in a page, and which of it is the job. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bridge.approvals.writes import Endpoint
from bridge.browser.controls.acts import Act, ActName
from bridge.saved.recording import Recorded, Touched

_OBSTACLES = {
    "agent": "an agent did it, and not a person. Leave it out",
    "frame": "it is in a frame whose origin is not allowed. Add that origin with --allow-origin",
    "target": "what was clicked has no text or name. Click a button or a link, or use a key",
    "field": "the page hides that field from scripts",
    "editor": "the editor did not give up its text",
    "password": "passwords are never recorded. Leave it out",
    "modifier": "a key was held during the click. Do it without",
    "choices": "several options were chosen at once. Choose one",
    "place": "the place where it was dropped has no text or name",
    "return": "it returns to a page that a click led to, which next time may be another record's. Use the page's links",
    "drawing": "drawing is not recorded",
    "dropped file": "a file was dropped on the page. Choose it with the page's own button",
}


@dataclass(frozen=True)
class HandStep:
    action: ActName | Literal["go", ""]
    """Empty for a gesture that has proved to be no step."""
    text: str = ""
    target: Touched | None = None
    to: Touched | None = None
    document: str = ""
    problem: str = ""
    """A key of `_OBSTACLES`."""
    is_idle: bool = False
    """The page has no reason to take it, and has not been seen to. A write or a navigation shows otherwise."""
    is_in_a_field: bool = False
    """It is a click that puts the caret in a field."""
    ends_a_choice: bool = False
    """It takes the suggestion that the arrow keys before it led to."""
    is_secret: bool = False
    """A secret was typed. `text` is empty."""
    signs_in: bool = False
    """It is in a form for signing in, which holds a value."""
    follows_a_secret: bool = False
    """The page still shows a field in which a secret was typed."""
    url: str = ""
    """The tab's, as it began."""
    navigates: bool = False
    returns: bool = False
    """It is the browser's back, forward or reload."""
    answers: tuple[bool, ...] = ()
    """To the page's `confirm` and `prompt` dialogs."""
    confirms: tuple[str, ...] = ()
    landed: str = ""
    writes: tuple[Endpoint, ...] = ()
    was_refused: bool = False
    """The site turned down every one of its writes."""

    @property
    def element(self) -> tuple[str, int] | None:
        return (self.document, self.target.element.number) if self.target else None

    def recorded(self) -> Recorded:
        assert self.action
        if self.action == "go":
            return Recorded(
                "go", self.text, landed=self.landed, writes=self.writes, obstacle=_OBSTACLES.get(self.problem, "")
            )
        return Recorded(
            self.action,
            self.url,
            self.target,
            self.text,
            self.to,
            self.is_secret,
            confirms=self.confirms,
            writes=self.writes,
            obstacle=_OBSTACLES.get(self.problem) or self._why_no_act(self.action),
        )

    def _why_no_act(self, action: ActName) -> str:
        try:
            Act.parse(action, self.text)
        except ValueError as error:
            return f"a tool cannot press {self.text}" if action == "press" else str(error)
        return ""


def after_signing_in(steps: Sequence[HandStep]) -> list[HandStep] | None:
    """The job begins anew, at the page where the person went on. None if they did not sign in.

    Steps from before are dropped too: a person who was signed out in mid-job repeats some of them.
    """
    last = None
    for number, step in enumerate(steps):
        is_a_code = last is not None and step.follows_a_secret and not any(map(_fills_in, steps[last + 1 : number]))
        if step.signs_in or is_a_code:
            last = number
    if last is None:
        return None
    rest = [step for step in steps[last + 1 :] if _counts(step)]
    return [HandStep("go", rest[0].url), *rest] if rest else []


def tidied(steps: Sequence[HandStep]) -> list[HandStep]:
    """Without what had no effect, and with one step for each field's final value."""
    job: list[HandStep] = []
    entered: set[str] = set()
    for step in filter(_counts, steps):
        if step.returns and job and step.text not in entered:
            step = replace(step, problem="return")
        elif step.action == "go":
            entered |= {step.text, step.landed}
        while job and _leads_up_to(job[-1], step):
            step = replace(step, writes=(*job.pop().writes, *step.writes))
        if (earlier := _corrected_by(step, job)) is None:
            job.append(step)
        else:
            job[earlier] = replace(step, writes=(*job[earlier].writes, *step.writes))
    return job


def _fills_in(step: HandStep) -> bool:
    return step.action in ("type", "select", "upload") and not step.is_secret


def _counts(step: HandStep) -> bool:
    if not step.action or (step.was_refused and step.action not in ("go", "type", "select")):
        return False
    if step.writes or step.navigates:
        return True
    return any(step.answers) if step.answers else not step.is_idle


def _leads_up_to(earlier: HandStep, step: HandStep) -> bool:
    if earlier.action == "go":
        return step.action == "go" and not earlier.writes and step.problem != "agent"
    if earlier.action == "press":
        return step.ends_a_choice and earlier.text in ("ArrowUp", "ArrowDown")
    if earlier.element != step.element or earlier.answers or earlier.navigates:
        return False
    ticks = {earlier.action, step.action} <= {"check", "uncheck"} and not earlier.writes
    return ticks or (earlier.is_in_a_field and step.action == "type")


def _corrected_by(step: HandStep, job: Sequence[HandStep]) -> int | None:
    """The earlier step that gave the same field a value, if the person has only filled in other fields since."""
    if step.action not in ("type", "select") or step.target is None:
        return None
    for number in reversed(range(len(job))):
        earlier = job[number]
        if earlier.action not in ("type", "select") or earlier.navigates or earlier.answers:
            break
        if earlier.element == step.element:
            return number
    return None
