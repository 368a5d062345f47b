"""What tabbridge supplies to a page and Chromium lacks. A page that relies on it fails for other agents."""

from collections.abc import Collection, Iterator

from bridge.authoring.lint.page import Finding

# For each name that the page scripts report: what the page does, and what its author can do about it.
_SUPPLIED = {
    "early_api": (
        "It uses the early navigator.modelContext API, which browsers no longer have",
        "Use document.modelContext.registerTool(tool, {signal}).",
    ),
    "early_methods": (
        "It calls unregisterTool, provideContext or clearContext, which browsers no longer have",
        "Give registerTool a signal, and abort that to remove the tool.",
    ),
    "window_events": (
        "It listens for toolactivated or toolcancel on window, where Chromium no longer fires them",
        "Listen on document.modelContext.",
    ),
    "user_interaction": (
        "A tool calls requestUserInteraction, which browsers no longer have",
        "Ask the person in the tool's own code, or add annotations: {consequentialHint: true}.",
    ),
    "text_arguments": (
        "It gives executeTool its arguments as JSON text, which Chromium no longer takes",
        "Pass an object.",
    ),
    "param_title": (
        "A field has a toolparamtitle, which Chromium ignores",
        "Put that text in its toolparamdescription.",
    ),
    "group_description": (
        "A group of fields has its toolparamdescription on one of them, where Chromium ignores it",
        "Put it on a fieldset around the group.",
    ),
    "late_options": (
        "A list gets options after its form has become a tool, and Chromium does not add those to the schema",
        "Set the form's toolname once the options are there, and again when they change.",
    ),
    "react_ticks": (
        "A form's tick boxes or radio buttons are React's, which needs a click that Chromium leaves out",
        "Read their values from the form's FormData when it is submitted.",
    ),
    "file_chooser": (
        "A tool opens a file chooser, which Chromium shows only after a person's click",
        "Also take the content or a URL as an argument.",
    ),
    "secure_origin": (
        "It is served by plain http:, where browsers have no WebMCP",
        "Serve it by https:.",
    ),
}


def findings(names: Collection[str]) -> Iterator[Finding]:
    for name, (use, fix) in _SUPPLIED.items():
        if name in names:
            yield Finding("warning", "page", f"{use}. That works only because tabbridge supplies it.", fix)
