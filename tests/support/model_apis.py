"""As much of the four model APIs as it takes to read a request, and to answer with tool calls or with words."""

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
    arguments: dict | str
    """A string goes out as it is, in the APIs whose arguments are text."""

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


def api_at(path):
    endings = {"/messages": Anthropic, "/responses": Responses, "/chat/completions": Chat}
    endings |= {":streamGenerateContent": StreamedGemini, ":generateContent": Gemini}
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
    def reply(request, calls, text):
        blocks = [
            {"type": "tool_use", "id": each.id, "name": each.tool.name, "input": each.arguments} for each in calls
        ]
        blocks = blocks or [{"type": "text", "text": text}]
        usage, ending = {"input_tokens": 1, "output_tokens": 1}, {"stop_reason": "tool_use" if calls else "end_turn"}
        message = {"id": f"msg_{len(request['messages'])}", "type": "message", "role": "assistant", "content": []}
        message |= {"model": request["model"], "usage": usage}
        if not request.get("stream"):
            return message | {"content": blocks} | ending
        events = [{"type": "message_start", "message": message}]
        for index, block in enumerate(blocks):
            empty, delta = {"text": ""}, {"type": "text_delta", "text": text}
            if calls:
                empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": calls[index].text}
            events += [
                {"type": "content_block_start", "index": index, "content_block": block | empty},
                {"type": "content_block_delta", "index": index, "delta": delta},
                {"type": "content_block_stop", "index": index},
            ]
        return [*events, {"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]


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
    def reply(request, calls, text):
        items = [
            {"type": "function_call", "call_id": each.id, "name": each.tool.name, "arguments": each.text}
            | ({"namespace": each.tool.namespace} if each.tool.namespace else {})
            for each in calls
        ]
        said = {"type": "output_text", "text": text, "annotations": []}
        items = [
            item | {"id": f"item_{len(request['input']) + index}", "status": "completed"}
            for index, item in enumerate(items or [{"type": "message", "role": "assistant", "content": [said]}])
        ]
        response = {"id": f"resp_{len(request['input'])}", "object": "response", "created_at": 1, "output": items}
        response |= {"model": request["model"], "status": "completed"}
        if not request.get("stream"):
            return response
        return [
            {"type": "response.created", "response": response | {"output": []}},
            *({"type": "response.output_item.done", "output_index": n, "item": item} for n, item in enumerate(items)),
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
    def reply(request, calls, text):
        made = [
            {
                "index": n,
                "id": each.id,
                "type": "function",
                "function": {"name": each.tool.name, "arguments": each.text},
            }
            for n, each in enumerate(calls)
        ]
        message = {"role": "assistant"} | ({"content": None, "tool_calls": made} if calls else {"content": text})
        reply = {"id": f"chat_{len(request['messages'])}", "created": 1, "model": request["model"]}
        choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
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
    def reply(request, calls, text):
        parts = [{"functionCall": {"name": each.tool.name, "args": each.arguments}} for each in calls]
        content = {"role": "model", "parts": parts or [{"text": text}]}
        return {"candidates": [{"content": content, "finishReason": "STOP"}]}


class StreamedGemini(Gemini):
    @staticmethod
    def reply(request, calls, text):
        return [Gemini.reply(request, calls, text)]
