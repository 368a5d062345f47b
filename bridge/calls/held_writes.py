"""The first step of a call: asking about the writes that a guarded site has tried to send since the last one."""

from bridge.approvals import write_question
from bridge.calls.asking import Asker
from bridge.calls.call import Call
from bridge.workspace.workspace import Workspace

_WAITS_ELSEWHERE = (
    "The page has tried to send something by itself. That is held until a person answers, in the window or the console."
)


async def ask_about_held_writes(call: Call, workspace: Workspace) -> list[str]:
    """Returns remarks for the call's result. The call goes on whatever the answer is."""
    remarks = []
    for held in workspace.sites.held_between_calls():
        person = Asker(call, workspace, held.tab)
        if held.site in workspace.asking_at_host:
            continue
        if person.can_ask_elsewhere and not person.can_ask_at_host:  # It is being asked there, and need not hold us up.
            remarks.append(_WAITS_ELSEWHERE)
            continue
        with workspace.asking_at_host_about(held.site):
            answered = await held.ask(person)
        if answered and not answered[1].yes:
            remarks.append(f"Earlier: {write_question.refusal(answered[0].writes, answered[1])}")
    return remarks
