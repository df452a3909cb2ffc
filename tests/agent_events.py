"""Fires an agent's hooks with its documented input, through the command in its settings file."""

import json
from pathlib import Path

AGENTS = {
    "claude": (".claude/settings.json", "SessionStart", "Stop", "SessionEnd"),
    "codex": (".codex/hooks.json", "SessionStart", "Stop", "SessionEnd"),
    "gemini": (".gemini/settings.json", "SessionStart", "AfterAgent", "SessionEnd"),
    "cursor": (".cursor/hooks.json", "sessionStart", "stop", "sessionEnd"),
}


START, TURN, END = 1, 2, 3


class Agent:
    def __init__(self, repo, name, session="s-1"):
        self.repo, self.name, self.session = repo, name, session
        self.transcript = repo.path.parent / f"{session}.jsonl"
        self.transcript.write_text('{"type":"user","message":{"role":"user","content":"Hello"}}\n')
        repo.handover("install", "--agent", name).ok()
        # A private project's hooks are in the user's own settings.
        paths = (folder / AGENTS[name][0] for folder in (repo.path, Path.home()))
        self.settings = next(path for path in paths if path.exists())

    def fire(self, moment, **more):
        event = AGENTS[self.name][moment]
        [entry] = json.loads(self.settings.read_text())["hooks"][event]
        fields = {"hook_event_name": event, "transcript_path": str(self.transcript)}
        if self.name == "cursor":
            fields |= {
                "conversation_id": self.session,
                "cursor_version": "2.0",
                "workspace_roots": [str(self.repo.path)],
            }
        else:
            fields |= {"session_id": self.session, "cwd": str(self.repo.path)}
            [entry] = entry["hooks"]
        command = entry["command"].removesuffix("; exit 0")
        return json.loads(self.repo.paste(command, stdin=json.dumps(fields | more), cwd="..").stdout or "{}")
