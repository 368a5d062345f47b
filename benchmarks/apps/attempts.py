"""Doing a job, saving it and replaying it, and asking the application how that went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from benchmarks.apps.agents import Agent, Cost, Stuck, ToldOfFailure
from benchmarks.apps.application import Application
from benchmarks.apps.job import Job, Values


@dataclass(frozen=True)
class Attempt:
    ending: Literal["done", "failed", "false"]
    """`false` is for results that say one thing while the application says another."""
    cost: Cost
    why: str = ""
    answer: Sequence[str] = ()

    @property
    def reason(self) -> str:
        return " ".join(self.why.split())[:300]

    def __str__(self) -> str:
        return f"{self.ending}, {self.cost} {self.reason}".rstrip()


async def do(job: Job[Any], app: Application, agent: Agent) -> Attempt:
    given = job.values[0]
    await app.wait_until_idle()
    try:
        await agent.open(app.origin + job.path)
        answer = await job.run(agent, given)
    except Stuck as why:
        return _stopped(job, app, given, agent.cost, why)
    return _finished(job, app, given, agent.cost, answer or ())


async def save(job: Job[Any], done: Attempt, agent: Agent) -> Attempt | None:
    """Saves what the agent has just done. If that fails, it returns the ending of the replay."""
    if done.ending != "done":
        return Attempt("failed", Cost(), "The job was not done, so it was not saved.")
    examples = {"parameters": job.arguments(job.values[0]), "columns": job.columns(done.answer)}
    try:
        await agent.call("webmcp_save_tool", name=_tool(job), description=job.request, **examples)
    except ToldOfFailure as why:
        return Attempt("failed", Cost(), str(why))
    return None


async def replay(job: Job[Any], app: Application, agent: Agent) -> Attempt:
    given = job.values[1]
    await app.wait_until_idle()
    try:
        result = await agent.call(_tool(job), **job.arguments(given))
    except ToldOfFailure as why:
        return _stopped(job, app, given, agent.cost, why)
    rows = result.get("structuredContent", {}).get("rows", [])
    return _finished(job, app, given, agent.cost, job.answer_in(rows, given))


def _tool(job: Job[Any]) -> str:
    return job.name.replace("-", "_")


def _stopped(job: Job[Any], app: Application, given: Values, cost: Cost, why: Stuck) -> Attempt:
    is_false = isinstance(why, ToldOfFailure) and job.writes > 0 and job.is_done(app, given, ())
    return Attempt("false" if is_false else "failed", cost, str(why))


def _finished(job: Job[Any], app: Application, given: Values, cost: Cost, answer: Sequence[str]) -> Attempt:
    if job.is_done(app, given, answer):
        return Attempt("done", cost, answer=answer)
    return Attempt("false", cost, "Every result was a success, but the application does not agree.")
