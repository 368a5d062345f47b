"""The tools that the bridge itself offers, whatever the page does. Each has a module: schema, wording and handler."""

from bridge.service.tools import call_tool, list_files, list_tools, navigate, read_page, read_resource, wait

FIXED = {
    module.TOOL.name: module.TOOL
    for module in (list_tools, call_tool, navigate, read_page, wait, list_files, read_resource)
}
