"""Records in the shapes that the agents write."""

import json
import subprocess

MONDAY, LATER = "2026-01-05T10:00:00Z", "2026-01-20T10:00:00Z"


def lines(*records):
    return "".join((record if isinstance(record, str) else json.dumps(record)) + "\n" for record in records)


def claude(kind, content, time=MONDAY, **more):
    return {
        "type": kind,
        "sessionId": "s",
        "timestamp": time,
        "message": {"role": kind, "content": content},
        **more,
    }


def codex(channel, **payload):
    return {"timestamp": MONDAY, "type": channel, "payload": payload}


CALL = {"type": "tool_use", "name": "Bash", "input": {"command": "git commit -m 'Thread: typed'"}}


GEMINI = [
    {"id": "1", "type": "user", "content": [{"text": "Fix it"}]},
    {
        "id": "2",
        "type": "gemini",
        "content": "All done.",
        "toolCalls": [{"name": "ls", "args": {}, "result": ["a.py"]}],
    },
]


SAMPLES = {
    "claude": lines(
        claude("user", "Fix it"),
        claude("user", "Injected", isMeta=True),
        claude("assistant", [{"type": "text", "text": "All done."}, CALL]),
        claude("user", [{"type": "tool_result", "content": [{"type": "text", "text": "a.py"}]}]),
    ),
    "codex": lines(
        codex("session_meta", id="s"),
        codex(
            "response_item",
            type="message",
            role="user",
            content=[{"type": "input_text", "text": "<environment_context>"}],
        ),
        codex("event_msg", type="user_message", message="Fix it"),
        codex(
            "response_item", type="message", role="user", content=[{"type": "input_text", "text": "Fix it"}]
        ),
        codex(
            "response_item",
            type="message",
            role="assistant",
            content=[{"type": "output_text", "text": "All done."}],
        ),
        codex("event_msg", type="agent_message", message="All done."),
        codex("response_item", type="function_call", name="exec", arguments='{"cmd": "ls"}'),
        codex("response_item", type="function_call_output", output="a.py"),
    ),
    "gemini": lines(
        {"sessionId": "s", "projectHash": "h"},
        GEMINI[0],
        GEMINI[1] | {"content": "Replaced later."},
        GEMINI[1],
        {"id": "3", "type": "user", "content": "Taken back"},
        {"$rewindTo": "3"},
    ),
    "gemini-legacy": json.dumps({"sessionId": "s", "projectHash": "h", "messages": GEMINI}, indent=2),
    "cursor": lines(
        {
            "role": "user",
            "message": {"content": [{"type": "text", "text": "<user_query>\nFix it\n</user_query>"}]},
        },
        {"role": "assistant", "message": {"content": [{"type": "text", "text": "All done."}, CALL]}},
    ),
}


def raw(repo, *words):
    return subprocess.run(
        ["handover", "transcript", "show", *words, "--raw"], cwd=repo.path, stdout=-1
    ).stdout
