"""Each tool is its arguments, and the one operation that it calls. Its docstring is what a model reads.

An argument has its flag's name, so that a mend which is a command also says how to call the tool.
"""

from abc import abstractmethod
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from handover.author.changes import Changes
from handover.document.items import CLEARABLE, KINDS, PRIORITIES, ItemChange
from handover.notes.hints import hint
from handover.notes.note import TYPES
from handover.operations import authoring, changing
from handover.operations.boot import boot
from handover.operations.next import next_threads
from handover.operations.notes import reading, writing
from handover.operations.search import search
from handover.operations.thread import thread


class Tool(BaseModel):
    # A misspelt argument must not be dropped in silence.
    model_config = ConfigDict(extra="forbid")

    only_reads: ClassVar[bool] = False

    @abstractmethod
    def run(self) -> object: ...


class _Reading(Tool):
    only_reads = True


class Boot(_Reading):
    """What to read first in a session: the open threads and the last handover."""

    def run(self) -> object:
        return boot()


class Next(_Reading):
    """The threads that can be worked on now, best first; then those that are held, and why."""

    owner: str | None = Field(None, description="Hold back the threads that someone else owns.")
    goal: str | None = Field(None, alias="for", description="Only what the thread with this key waits for.")
    match: str | None = Field(None, description="Only keys that match this glob, such as web.*")
    limit: int | None = Field(None, ge=1, description="Of each list.")

    def run(self) -> object:
        return next_threads(self.owner, goal=self.goal, match=self.match, limit=self.limit)


class Thread(_Reading):
    """One thread's whole story: its texts, commits and files."""

    key: str

    def run(self) -> object:
        return thread(self.key)


class Search(_Reading):
    """Search the threads, closed ones too, and the handovers, commits and notes."""

    query: str
    limit: int = Field(5, ge=1, le=10**6, description="Of each kind.")

    def run(self) -> object:
        return search(self.query, limit=self.limit)


class _WithItems(Tool):
    key: str = Field(description="Such as flaky-ci.")
    next: str | None = Field(None, description="Its next step, in place of any other.")
    due: str | None = Field(None, description="YYYY-MM-DD.")
    owner: str | None = None
    after: list[str] | None = Field(None, description="Hold it until these threads are closed.")
    until: str | None = Field(None, description="Hold it before this day, YYYY-MM-DD.")
    waiting: bool | None = Field(None, description=KINDS["waiting"].help)
    priority: str | None = Field(None, json_schema_extra={"enum": list(PRIORITIES)})

    def items(self, clear: tuple[str, ...] = ()) -> ItemChange:
        change = ItemChange(clear)
        for name in KINDS:
            if (value := getattr(self, name)) not in (None, []):
                change = change.then(name, value)
        return change


class Open(_WithItems):
    """Start a thread for unfinished work. The next `new` writes it down."""

    text: str | None = Field(None, description="Where the work stands. Needed unless it is reopened.")
    reopen: bool = Field(False, description="Bring back a closed thread.")

    def run(self) -> object:
        return changing.open_thread(self.key, self.text, self.items(), self.next, reopen=self.reopen)


class Update(_WithItems):
    """Change an open thread. The next `new` writes it down."""

    text: str | None = Field(None, description="Replaces its text.")
    append: str | None = Field(None, description="Adds a line to its text.")
    clear: list[Annotated[str, Field(pattern=f"^({'|'.join(CLEARABLE)})$")]] = Field(
        [], description="The items to remove."
    )

    def run(self) -> object:
        lines = [] if self.append is None else [self.append]
        return changing.update(self.key, self.text, lines, self.items(tuple(self.clear)), self.next)


class Close(Tool):
    """Close a thread, or fold it into another. The next `new` writes it down."""

    key: str
    why: str | None = Field(None, description="What closed it.")
    into: str | None = Field(None, description="The key to fold it into, which may be new.")

    def run(self) -> object:
        return changing.close(self.key, self.why, self.into)


class New(Tool):
    """Write the handover at a session's end. It carries every open thread, with the changes made so far."""

    title: str | None = None
    notes: str | None = Field(None, description="Markdown prose for the next session.")
    commit: bool = Field(False, description="Commit it, and nothing else that is staged.")

    def run(self) -> object:
        return authoring.new(Changes(self.title, [self.notes] if self.notes else []), commit=self.commit)


class NoteShow(_Reading):
    """Read one note. `boot` lists them, and `search` finds them."""

    slug: str = Field(description="Its path will do too.")

    def run(self) -> object:
        return reading.show(self.slug)


class NoteAdd(Tool):
    """Keep something that stays true after a thread closes."""

    slug: str = Field(description="Such as staging-port.")
    type: str = Field(json_schema_extra={"enum": list(TYPES)})
    description: str = Field(description="One line, for the index.")
    text: str | None = None
    tags: list[str] = []
    threads: list[str] = Field([], description="The keys that it bears on.")
    private: bool | None = Field(None, description="Keep it out of the repository. Type user always is.")

    def run(self) -> object:
        content = writing.Content(self.description, self.text, self.tags, self.threads)
        try:
            return writing.add(self.slug, self.type, content, private=self.private)
        except writing.NeedsConsent as refusal:
            # No argument gives consent, since a model would fill it in.
            sharing = hint("update", self.slug, options=["--shared"])
            refusal.findings[0].fix = f"add it as private; the user can then share it with: {sharing}"
            raise


FOR_THREADS: dict[str, type[Tool]] = {
    "boot": Boot,
    "next": Next,
    "thread": Thread,
    "search": Search,
    "open": Open,
    "update": Update,
    "close": Close,
    "new": New,
}
FOR_NOTES: dict[str, type[Tool]] = {"note_show": NoteShow, "note_add": NoteAdd}
EVERY = FOR_THREADS | FOR_NOTES
