"""What an agent's module may say about it. The defaults are what most agents do."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from handover.agents.shared.records import Part, Record, text_at
from handover.system import disk

if TYPE_CHECKING:  # `new` loads every agent for its session variable, and should not pay for this
    from pathlib import Path

HOOKS = ("session-start", "turn-end", "session-end")
# Only for an agent that runs no session hook when it compacts its context, and so loses the boot load.
TURN_START = "turn-start"
FILE_TOUCHED = "file-touched"


def is_installed(settings: Path) -> bool:
    return b"handover-hook " in (disk.read_if_there(str(settings)) or b"")


class PlacedHook(NamedTuple):
    """One of the tool's handlers, where it stands in the settings."""

    event: str
    group: int
    position: int
    matcher: str | None
    handler: Record


class TranscriptReader:
    """Reads one file. It is offered any agent's records, so it goes by their shape."""

    def __init__(self, from_user: Callable[[str], Part]) -> None:
        # Says who really wrote a text that is filed under "user".
        self.from_user = from_user

    def read(self, line: int, record: Record) -> list[Part] | None:
        """None if the record is not this agent's, and no parts if it is a repeat or is held back."""
        return None

    def is_subagents(self, record: Record) -> bool:
        """Whether a record in the session's own file belongs to a subagent."""
        return False

    def held_back(self) -> Iterable[tuple[int, Record, list[Part]]]:
        """The messages that could not be told until the file's end, each with its line and record."""
        return ()


class Agent:
    # Lists show agents in this order. Transcripts are offered in reverse, so the most common shape is last.
    position = 100

    # Its settings file, from the top of the work tree.
    settings: str
    # For each of HOOKS: its event, and that handler's further settings.
    events: tuple[tuple[str, Record], ...]
    # For FILE_TOUCHED: the event that follows any tool's call.
    tool_event: tuple[str, Record] | None = None
    # For one that needs TURN_START: that event, and what its transcript gains when it compacts its context.
    prompt_event: tuple[str, Record] | None = None
    sign_of_compaction: bytes = b""
    # The most characters that it gives the model from a hook.
    context_limit: int | None = None
    # For one that takes code in place of `events`: the file of which `settings` is a copy.
    plugin: str | None = None
    # What its settings must hold beside its hooks.
    required_settings: tuple[tuple[str, object], ...] = ()
    remark_at_install: str | None = None
    trusts_users_hooks = True
    allows_comments = False
    # Whether another agent's hooks, which it runs too, should do nothing where its own are installed.
    prefers_own_hooks = False
    # Whether its shell tool keeps git's hooks from firing.
    turns_git_hooks_off = False
    # The project's files that may list MCP servers, the one that it prefers first; and the table in them.
    mcp_files: tuple[str, ...] = ()
    mcp_table = "mcpServers"

    # The variable in which it names the session to commands.
    session_variable: str | None = None
    # Whether its session is the one meant where another agent's variable is set too.
    session_variable_wins = False
    # Whether a hook with nothing to say may print nothing, in place of an empty object.
    takes_silence = False

    # Where it keeps transcripts: a folder in the user's home, unless this variable names another.
    home = ""
    home_variable: str | None = None
    reader = TranscriptReader

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @property
    def home_folder(self) -> Path:
        from pathlib import Path

        return Path((self.home_variable and os.environ.get(self.home_variable)) or Path.home() / self.home)

    @property
    def events_by_hook(self) -> dict[str, tuple[str, Record]]:
        usual = dict(zip(HOOKS, self.events, strict=False))
        more = {TURN_START: self.prompt_event, FILE_TOUCHED: self.tool_event}
        return usual | {hook: event for hook, event in more.items() if event}

    @property
    def user_folder(self) -> Path:
        """Where the user's own settings are, under the names that they have in a project's folder."""
        return self.home_folder

    @property
    def user_settings(self) -> str:
        return self.settings.partition("/")[2]

    @property
    def user_mcp_files(self) -> list[Path]:
        return [self.user_folder / name.rpartition("/")[2] for name in self.mcp_files]

    def settings_entry(self, handler: Record) -> Record:
        """What stands for one handler in an event's list."""
        return {"hooks": [{"type": "command", **handler}]}

    def switch_that_stops_hooks(self, top: Path | None) -> tuple[str, str] | None:
        """Why it would run none of them in this work tree, wherever they are installed, and the mend."""
        return None

    def distrust(self, projects: list[Path], hooks: list[PlacedHook]) -> tuple[str, str] | None:
        """Why it would skip these hooks in silence, and the mend. `projects` are its work trees.

        There are none for the user's own hooks.
        """
        return None

    def distrust_of_folder(self, top: Path) -> tuple[str, str] | None:
        """The cause and the mend, if it would run no hooks in that work tree, not even the user's own."""
        return None

    def way_out_of_sandbox(self, folder: str) -> str | None:
        """For a command of its own that can't write in a folder: which sandbox that is, and the mend."""
        return None

    def mcp_entry(self, command: list[str]) -> Record:
        return {"command": command[0], "args": command[1:]}

    def folders_of_call(self, meta: Record) -> list[str]:
        """Where the session is, if the data that come with a call of an MCP tool say so."""
        return []

    def why_it_may_not_write(self, meta: Record) -> tuple[str, str] | None:
        """The cause and the mend, if those data say that the user has forbidden it."""
        return None

    def session_of_command(self) -> str:
        """The session that runs this command, given that `session_variable` is set."""
        return os.environ[self.session_variable or ""]

    def sent(self, event: Record) -> bool:
        """Whether the event is surely its own, even in a hook that was installed for another agent."""
        return False

    def session_of_event(self, event: Record) -> str:
        return text_at(event, "session_id")

    def transcript_of_event(self, event: Record) -> str:
        return text_at(event, "transcript_path")

    def may_go_on(self, event: Record) -> bool:
        """Whether a turn that ended with this event may be followed by one that a hook asks for."""
        return True

    def was_asked_for(self, event: Record) -> bool:
        """Whether it says that the turn which ended with this event is one that a hook asked for."""
        return bool(event.get("stop_hook_active"))

    def context(self, text: str, event: str = "SessionStart") -> Record:
        return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}

    def one_more_turn(self, reason: str) -> Record:
        return {"decision": "block", "reason": reason}

    def transcripts(self, home: Path, top: Path) -> Iterable[Path]:
        """Those that it keeps in its `home` of sessions in this work tree."""
        return ()

    def write_out(self, transcript: Path) -> None:
        """For one that keeps no files: brings this transcript up to date, if it is one of its own."""

    def is_blank(self, transcript: Path) -> bool:
        """Whether it holds only what the agent writes before anything is said."""
        return False

    def session_of_file(self, path: Path, opening: bytes) -> str | None:
        """The session's id, if a transcript's place or first lines show that it is this agent's."""
        return None

    def session_of_record(self, path: Path, record: Record) -> str | None:
        """The session's id, if this record shows that the transcript is this agent's."""
        return None

    def subagent_transcripts(self, transcript: Path) -> dict[str, Path]:
        """Those that lie outside a folder named for the session, by the id that each would have alone."""
        return {}

    def parent_transcript(self, path: Path) -> Path | None:
        """The transcript that has this among its `subagent_transcripts`."""
        return None

    def unfinished_todos(self, transcript: Path, session: str, bookmark: Record | None = None) -> list[str]:
        """What is neither done nor dropped on a session's list. `bookmark` is for `lines_with`."""
        return []

    def unwrap(self, text: str) -> Part | None:
        """What a text under "user" really is, if it has this agent's markup."""
        return None
