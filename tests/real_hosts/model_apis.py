"""As much of the four model APIs as it takes to read a host's request, and to answer with one tool call or "Done"."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Tool:
    name: str
    namespace: str | None = None

    @property
    def full_name(self):
        return f"{self.namespace}__{self.name}" if self.namespace else self.name


@dataclass(frozen=True)
class Call:
    id: str
    tool: Tool
    arguments: dict


def api_at(path):
    endings = {"/messages": Anthropic, "/responses": Responses, "/chat/completions": Chat, "GenerateContent": Gemini}
    return next((api for ending, api in endings.items() if path.partition("?")[0].endswith(ending)), None)


def _text(content):
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    return content if isinstance(content, str) else content.get("text") or json.dumps(content)


class Anthropic:
    @staticmethod
    def tools(request):
        return [Tool(tool["name"]) for tool in request.get("tools", [])]

    @staticmethod
    def results(request):
        blocks = [
            block for each in request["messages"] if isinstance(each["content"], list) for block in each["content"]
        ]
        return [_text(block["content"]) for block in blocks if block["type"] == "tool_result"]

    @staticmethod
    def reply(request, call):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done"}
        if call:
            block = {"type": "tool_use", "id": call.id, "name": call.tool.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(request['messages'])}", "type": "message", "role": "assistant", "content": []}
        return [
            {"type": "message_start", "message": message | {"model": request["model"], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]


class Responses:
    @staticmethod
    def tools(request):
        added = [item for item in request["input"] if item.get("type") == "additional_tools"]
        named = [tool for part in (request, *added) for tool in part.get("tools", []) if "name" in tool]
        grouped = [Tool(tool["name"], group["name"]) for group in named for tool in group.get("tools", [])]
        return grouped + [Tool(tool["name"]) for tool in named if "tools" not in tool]

    @staticmethod
    def results(request):
        return [_text(item["output"]) for item in request["input"] if item.get("type") == "function_call_output"]

    @staticmethod
    def reply(request, call):
        done = {"type": "output_text", "text": "Done", "annotations": []}
        item = {"type": "message", "role": "assistant", "content": [done]}
        if call:
            item = {"type": "function_call", "call_id": call.id, "name": call.tool.name}
            item |= {"arguments": json.dumps(call.arguments)}
            item |= {"namespace": call.tool.namespace} if call.tool.namespace else {}
        item |= {"id": f"item_{len(request['input'])}", "status": "completed"}
        response = {"id": f"resp_{len(request['input'])}", "object": "response", "created_at": 1, "output": [item]}
        response |= {"model": request["model"], "status": "completed"}
        if not request.get("stream"):
            return response
        return [
            {"type": "response.created", "response": response | {"output": []}},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": response},
        ]


class Chat:
    @staticmethod
    def tools(request):
        return [Tool(tool["function"]["name"]) for tool in request.get("tools", [])]

    @staticmethod
    def results(request):
        return [_text(message["content"]) for message in request["messages"] if message["role"] == "tool"]

    @staticmethod
    def reply(request, call):
        message = {"role": "assistant", "content": "Done"}
        if call:
            function = {"name": call.tool.name, "arguments": json.dumps(call.arguments)}
            message |= {
                "content": None,
                "tool_calls": [{"index": 0, "id": call.id, "type": "function", "function": function}],
            }
        reply = {"id": f"chat_{len(request['messages'])}", "created": 1, "model": request["model"]}
        choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
        if request.get("stream"):
            return [reply | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}]
        return reply | {"object": "chat.completion", "choices": [choice | {"message": message}]}


class Gemini:
    @staticmethod
    def tools(request):
        return [
            Tool(tool["name"]) for group in request.get("tools", []) for tool in group.get("functionDeclarations", [])
        ]

    @staticmethod
    def results(request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        return [
            _text(list(part["functionResponse"]["response"].values())) for part in parts if "functionResponse" in part
        ]

    @staticmethod
    def reply(request, call):
        part = {"functionCall": {"name": call.tool.name, "args": call.arguments}} if call else {"text": "Done"}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
