"""Each tool is its arguments, and the one operation that it calls. Its docstring is what a model reads.

An argument has its flag's name, so that a mend which is a command also says how to call the tool.
"""

import json
from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from handover.author.changes import Requested, checked_lessons
from handover.base.results import as_output
from handover.document.items import CLEARABLE, KINDS, ItemChange, ItemKind
from handover.document.lessons import DECIDED, LESSONS, TRIED, VERIFY, Lesson
from handover.mcp.fitting import LIMIT, as_text
from handover.notes.commands import note_command
from handover.notes.note import TYPES
from handover.operations import authoring, changing
from handover.operations.boot import boot
from handover.operations.next import next_threads
from handover.operations.notes import reading, writing
from handover.operations.search import search
from handover.operations.thread import thread
from handover.operations.undo import undo
from handover.operations.why import why


class Tool(BaseModel):
    # A misspelt argument must not be dropped in silence.
    model_config = ConfigDict(extra="forbid")

    only_reads: ClassVar[bool] = False
    # What to do for the parts that a long result leaves out.
    way_to_all: ClassVar[str] = "To get it all, call `thread`, `note_show` or `next` with `full`."

    directory: str | None = Field(None, description="The folder that you work in, if it may be another.")

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """Models fill in blanks and nulls for what they don't mean to give, and send lists as strings."""
        lists = {name for name, field in cls.model_fields.items() if get_origin(field.annotation) is list}
        meant = {name: _as_list(value) if name in lists else value for name, value in arguments.items()}
        return {name: value for name, value in meant.items() if not _is_blank(value)}

    @abstractmethod
    def run(self) -> object: ...


def _is_blank(value: object) -> bool:
    return value is None or value == [] or (isinstance(value, str) and not value.strip())


def _as_list(value: object) -> object:
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.lstrip().startswith("[") else value.split(",")
        except (ValueError, RecursionError):
            return value
    return (
        [v.strip() if isinstance(v, str) else v for v in value if not _is_blank(v)]
        if isinstance(value, list)
        else value
    )


class _Reading(Tool):
    only_reads = True
    way_to_all = "To get it all, call again with `full`: true."

    full: bool = Field(False, description="Leave nothing out of a long result.")


class Boot(_Reading):
    """What to read first in a session: the open threads and the last handover."""

    def run(self) -> object:
        result = boot()
        # It knows best what to leave out of itself.
        return result if self.full or len(as_text(as_output(result))) < LIMIT else boot(LIMIT * 3 // 4)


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


class Why(_Reading):
    """Why a file or a line is as it is: what was tried and decided, its notes, and the line's commit."""

    path: str = Field(description="Such as src/timed.py, or src/timed.py:42 for a line.")

    def run(self) -> object:
        return why(self.path)


class Search(_Reading):
    """Search the threads, closed ones too, and the handovers, commits and notes."""

    query: str
    limit: int = Field(5, ge=1, le=10**6, description="Of each kind.")

    def run(self) -> object:
        return search(self.query, limit=self.limit)


class _WithLessons(Tool):
    tried: str | list[str] = Field([], description=LESSONS[TRIED])
    decided: str | list[str] = Field([], description=LESSONS[DECIDED])
    verify: str | list[str] = Field([], description=LESSONS[VERIFY])

    def lessons(self) -> list[Lesson]:
        """A lone text is one lesson, whatever commas it has."""
        given = {kind: getattr(self, kind) for kind in LESSONS}
        return checked_lessons({kind: [one] if isinstance(one, str) else one for kind, one in given.items()})


def _argument(kind: ItemKind) -> Any:
    if kind.repeats:
        return list[str], Field([], description=kind.help)
    if not kind.metavar:
        return bool | None, Field(None, description=f"{kind.help} False ends that.")
    return str | None, Field(None, description=f"{kind.help} A {kind.expected}, or none.")


if TYPE_CHECKING:
    _Items = _WithLessons
else:
    _Items = create_model(
        "_Items", __base__=_WithLessons, **{name: _argument(kind) for name, kind in KINDS.items()}
    )


class _WithItems(_Items):
    key: str = Field(description="Such as flaky-ci.")
    next: str | None = Field(None, description="Its next step, in place of any other.")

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
        return changing.open_thread(
            self.key, self.text, self.items(), self.next, self.lessons(), reopen=self.reopen
        )


class Update(_WithItems):
    """Change an open thread. The next `new` writes it down."""

    text: str | None = Field(None, description="Replaces its text.")
    append: str | None = Field(None, description="Adds a line to its text.")
    clear: list[Annotated[str, Field(pattern=f"^({'|'.join(CLEARABLE)})$")]] = Field(
        [], description="The items to remove."
    )

    def run(self) -> object:
        lines = [] if self.append is None else [self.append]
        items = self.items(tuple(self.clear))
        return changing.update(self.key, self.text, lines, items, self.next, self.lessons())


class Close(_WithLessons):
    """Close a thread, or fold it into another. The next `new` writes it down."""

    key: str
    why: str | None = Field(None, description="What closed it.")
    into: str | None = Field(None, description="The key to fold it into, which may be new.")

    def run(self) -> object:
        return changing.close(self.key, self.why, self.into, self.lessons())


class Undo(Tool):
    """Take back the newest command here that changed threads, unless a committed handover holds it."""

    # Its result is the last copy of what it took back, so nothing is cut.
    way_to_all = ""

    def run(self) -> object:
        return undo()


class New(Tool):
    """Write the handover at a session's end. It carries every open thread, with the changes made so far."""

    way_to_all = "The file at `path` has it all."

    title: str | None = None
    notes: str | None = Field(None, description="Markdown prose for the next session.")
    commit: bool = Field(False, description="Commit it with the shared notes, and nothing else.")

    def run(self) -> object:
        changes = Requested(self.title, [self.notes] if self.notes else [])
        return authoring.new(changes, commit=self.commit)


class NoteShow(_Reading):
    """Read one note. `boot` lists them, and `search` finds them."""

    slug: str = Field(description="Its path will do too.")

    def run(self) -> object:
        return reading.show(self.slug)


class _NoteTool(Tool):
    text: str | None = None
    tags: list[str] = []
    threads: list[str] = Field([], description="The keys that it bears on.")
    paths: list[str] = Field([], description="Globs for the files that it is about.")
    pin: bool | None = Field(None, description="Show it whole in every boot load, as for a standing rule.")


class NoteUpdate(_NoteTool):
    """Change a note. What is not given stays."""

    slug: str
    description: str | None = Field(None, description="One line, for the index.")
    append: str | None = Field(None, description="Adds a paragraph to its text.")

    def run(self) -> object:
        more = [self.append] if self.append else []
        content = writing.Content(
            self.description, self.text, self.tags, self.threads, pin=self.pin, paths=self.paths, more=more
        )
        return writing.update(self.slug, content)


class NoteAdd(_NoteTool):
    """Keep something that stays true after a thread closes."""

    slug: str = Field(description="Such as staging-port.")
    type: str = Field("fact", json_schema_extra={"enum": list(TYPES)})
    description: str = Field(description="One line, for the index.")
    private: bool | None = Field(None, description="Keep it out of the repository. Type user always is.")

    def run(self) -> object:
        content = writing.Content(
            self.description, self.text, self.tags, self.threads, pin=self.pin, paths=self.paths
        )
        try:
            return writing.add(self.slug, self.type, content, private=self.private)
        except writing.NeedsConsent as refusal:
            # No argument gives consent, since a model would fill it in.
            sharing = note_command("update", self.slug, options=["--shared"])
            refusal.findings[0].mend = f"add it as private; the user can then share it with: {sharing}"
            raise


FOR_THREADS: dict[str, type[Tool]] = {
    "boot": Boot,
    "next": Next,
    "thread": Thread,
    "why": Why,
    "search": Search,
    "open": Open,
    "update": Update,
    "close": Close,
    "undo": Undo,
    "new": New,
}
FOR_NOTES: dict[str, type[Tool]] = {"note_show": NoteShow, "note_add": NoteAdd, "note_update": NoteUpdate}
EVERY = FOR_THREADS | FOR_NOTES
