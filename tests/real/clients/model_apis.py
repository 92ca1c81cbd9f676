"""As much of four providers' APIs as a turn needs: reading a request, and streaming one reply."""

from collections.abc import Callable
from dataclasses import dataclass
from json import dumps
from typing import Any

Json = dict[str, Any]

# The keys under which any of the APIs keeps text for the model, or something that holds it.
TEXT_KEYS = {"system", "systemInstruction", "instructions", "messages", "contents", "input"}
TEXT_KEYS |= {"content", "parts", "text"}


@dataclass
class Call:
    id: str
    name: str  # NAMESPACE/NAME for a tool in a namespace
    arguments: Json


def definitions(request: Json) -> list[Json]:
    """The tools that a request offers, also the deferred ones."""
    holders = [request, *request.get("input", [])]
    groups = [group for holder in holders for group in holder.get("tools", [])]
    return [tool for group in groups for tool in group.get("functionDeclarations", [group])]


def tool_names(request: Json) -> list[str]:
    names = []
    for tool in definitions(request):
        name = tool.get("function", tool).get("name", "")
        names += [f"{name}/{member['name']}" for member in tool.get("tools", [])] or [name]
    return names


def texts(value: object) -> list[str]:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key in TEXT_KEYS]
    if isinstance(value, list):
        return [text for item in value for text in texts(item)]
    return [value] if isinstance(value, str) else []


def shown_to_model(request: Json) -> str:
    """What a request costs: the definitions that are not deferred, and its text."""
    loaded = [tool for tool in definitions(request) if not tool.get("defer_loading")]
    return "\n".join([dumps(loaded, separators=(",", ":"), ensure_ascii=False), *texts(request)])


def anthropic(call: Call | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Finished."}
    if call:
        block = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call.id if call else 'last'}", "role": "assistant", "model": "stub"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_responses(call: Call | None) -> list[Json]:
    content = [{"type": "output_text", "text": "Finished."}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if call:
        namespace, _, name = call.name.rpartition("/")
        item = {"type": "function_call", "call_id": call.id, "arguments": dumps(call.arguments)}
        item |= {"namespace": namespace or None, "name": name}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "stub"}},
    ]


def openai_chat(call: Call | None) -> list[Json]:
    delta: Json = {"content": "Finished."}
    if call:
        function = {"name": call.name, "arguments": dumps(call.arguments)}
        made = {"index": 0, "id": call.id, "type": "function", "function": function}
        delta = {"tool_calls": [made]}
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    return [{"id": "stub", "choices": [{**choice, "delta": {"role": "assistant", **delta}}]}]


def gemini(call: Call | None) -> list[Json]:
    part: Json = {"text": "Finished."}
    if call:
        part = {"functionCall": {"name": call.name, "args": call.arguments}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


# By the end of the URL's path. Each gives the events that make a call, or end the turn.
APIS: dict[str, Callable[[Call | None], list[Json]]] = {
    "/messages": anthropic,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":streamGenerateContent": gemini,
}
