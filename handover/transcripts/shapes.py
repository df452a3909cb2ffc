"""What each agent's records mean. None of these formats is promised, so anything else is kept as `other`."""

import json
import re
from collections.abc import Iterator
from typing import Any

PERSON = "person"
AGENT = "agent"
THINKING = "thinking"
TOOL_CALL = "tool-call"
TOOL_RESULT = "tool-result"
OTHER = "other"
ROLES = (PERSON, AGENT, THINKING, TOOL_CALL, TOOL_RESULT, OTHER)

Record = dict[str, Any]
# A role and its text.
Part = tuple[str, str]

# Text that agents put in the person's mouth.
_INJECTED = re.compile(
    r"\s*(?:# AGENTS\.md|\[Request interrupted|Stop hook feedback"
    r"|<(?:environment_context|INSTRUCTIONS|user_instructions"
    r"|turn_aborted|system-reminder|task-notification|session_context|hook_context|local-command-\w+|ide_\w+)>)"
)


def as_record(line: bytes) -> Record:
    """Empty if the line is no JSON object."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def text_at(value: Any, *path: str) -> str:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def flat(value: Any) -> str:
    """The text in a string, in a list of blocks, or in a tool's arguments."""
    if isinstance(value, list):
        return "\n".join(map(flat, value))
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    if value.get("type") in ("image", "input_image"):
        return "[image]"
    if isinstance(value.get("text"), str) and value.keys() <= {"type", "text", "annotations"}:
        return str(value["text"])
    return "\n".join(f"{name}: {flat(part)}" for name, part in value.items())


def said(role: Any, text: str) -> Part:
    if role in ("assistant", "gemini"):
        return AGENT, text
    if role != "user" or _INJECTED.match(text):
        return OTHER, text
    if text.startswith(("<bash-stdout>", "<bash-stderr>")):
        return TOOL_RESULT, text
    query = text.partition("<user_query>")[2].rpartition("</user_query>")[0]
    return PERSON, query.strip() or text


def message_parts(record: Record) -> Iterator[Part]:
    """Claude Code and Cursor."""
    injected = record.get("isMeta") or record.get("isCompactSummary")
    role = "system" if injected else record.get("role") or record.get("type")
    content = record["message"].get("content")
    for block in content if isinstance(content, list) else [{"type": "text", "text": flat(content)}]:
        kind = text_at(block, "type")
        if kind == "text":
            yield said(role, text_at(block, "text"))
        elif kind == "thinking":
            yield THINKING, text_at(block, "thinking")
        elif kind == "tool_use":
            yield TOOL_CALL, f"{text_at(block, 'name')}\n{flat(block.get('input'))}"
        elif kind == "tool_result":
            yield TOOL_RESULT, flat(block.get("content"))
        else:
            yield OTHER, flat(block)


def codex_parts(payload: Record) -> Iterator[Part]:
    kind = text_at(payload, "type")
    if kind == "message":
        yield said(payload.get("role"), flat(payload.get("content")))
    elif kind in ("user_message", "agent_message"):
        yield said("user" if kind == "user_message" else "assistant", flat(payload.get("message")))
    elif kind == "reasoning":
        yield THINKING, flat(payload.get("summary"))
    elif kind.endswith("_call"):
        given = payload.get("arguments") or payload.get("input") or payload.get("action")
        arguments = as_record(given.encode(errors="replace")) if isinstance(given, str) else None
        yield TOOL_CALL, f"{text_at(payload, 'name') or kind}\n{flat(arguments or given)}"
    elif kind.endswith("_call_output"):
        yield TOOL_RESULT, flat(payload.get("output"))


def gemini_parts(message: Record) -> Iterator[Part]:
    if message.get("thoughts"):
        yield THINKING, flat(message["thoughts"])
    content = message.get("content")
    if isinstance(content, list) and any(
        isinstance(part, dict) and "functionResponse" in part for part in content
    ):
        yield TOOL_RESULT, flat(content)
    elif text := flat(content):
        yield said(message.get("type"), text)
    calls = message.get("toolCalls")
    for call in calls if isinstance(calls, list) else ():
        if isinstance(call, dict):
            yield TOOL_CALL, f"{text_at(call, 'name')}\n{flat(call.get('args'))}"
            if call.get("result"):
                yield TOOL_RESULT, flat(call["result"])
