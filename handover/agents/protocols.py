"""Each agent's hook protocol."""

from typing import Any, NamedTuple

HOOKS = ("session-start", "turn-end", "session-end")


class Agent(NamedTuple):
    name: str
    settings: str
    # Its event, and that handler's further settings, for each of HOOKS.
    events: tuple[tuple[str, dict[str, Any]], ...]
    # Whether handlers stand directly in an event's list, not in groups.
    flat: bool = False

    def context(self, text: str) -> dict[str, Any]:
        if self.name == "cursor":
            return {"additional_context": text}
        return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}

    def one_more_turn(self, reason: str) -> dict[str, Any]:
        if self.name == "cursor":
            return {"followup_message": reason}
        return {"decision": "deny" if self.name == "gemini" else "block", "reason": reason}


_SECONDS = {"timeout": 30}
_MILLISECONDS = {"timeout": 30_000, "name": "handover"}

AGENTS = {
    agent.name: agent
    for agent in (
        Agent(
            "claude",
            ".claude/settings.json",
            (("SessionStart", _SECONDS), ("Stop", _SECONDS), ("SessionEnd", _SECONDS)),
        ),
        Agent(
            "codex",
            ".codex/hooks.json",
            # Codex cuts context at 2,500 tokens unless told, and allows a session's end 3 seconds at most.
            (
                ("SessionStart", _SECONDS | {"additionalContextLimit": 0}),
                ("Stop", _SECONDS),
                ("SessionEnd", {"timeout": 3}),
            ),
        ),
        Agent(
            "gemini",
            ".gemini/settings.json",
            (("SessionStart", _MILLISECONDS), ("AfterAgent", _MILLISECONDS), ("SessionEnd", _MILLISECONDS)),
        ),
        Agent(
            "cursor",
            ".cursor/hooks.json",
            (("sessionStart", _SECONDS), ("stop", _SECONDS | {"loop_limit": 1}), ("sessionEnd", _SECONDS)),
            flat=True,
        ),
    )
}
