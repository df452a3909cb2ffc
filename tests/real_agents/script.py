"""The replies that a test gives to the model to play."""

from dataclasses import dataclass, field


@dataclass
class Seen:
    """Stands for the pattern's group, at its first match in the latest news that has one."""

    pattern: str


@dataclass
class Code:
    """Stands for the template, with the value as JSON in place of its `{}`."""

    template: str
    value: dict


@dataclass
class Say:
    text: str
    # The size of the context that the model reports. A large one makes an agent compact.
    tokens: int = 1


@dataclass
class Call:
    name: str
    arguments: dict = field(default_factory=dict)
    # Codex groups the tools of an MCP server, and those for subagents.
    namespace: str | None = None


@dataclass
class Shell:
    command: str | Seen


@dataclass
class Todos:
    """Each item's text and its status: pending, in_progress or completed."""

    items: dict[str, str]
