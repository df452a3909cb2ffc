"""`handover note init`."""

from pathlib import Path
from typing import Literal, NamedTuple

from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.base.findings import WARNING, Finding
from handover.base.results import TextOnly
from handover.base.text import tidy
from handover.install.settings import planned_with
from handover.notes import converting
from handover.notes.notebook import Notebook
from handover.snapshot.reader import Reader, open_project


class TurnedOn(NamedTuple):
    ok: Literal[True]
    directory: str
    # False if notes were on already.
    changed: bool
    # Present if the private notes are encrypted.
    encrypted: Literal[True] | None
    # Present with `--encrypt`: what that doesn't cover.
    findings: list[Finding] | None
    must_commit: TextOnly[bool]


def init(
    directory: str | None = None, *, encrypt: bool | None = None, identity: str | None = None
) -> TurnedOn:
    """If `encrypt` is None, the private store stays as it is."""
    if identity is not None and not encrypt:
        raise CannotJudge("--identity goes with --encrypt", "handover note init --help")
    with open_project() as reader:
        config = turned_on(reader, directory)
        book = Notebook(reader)
        with book.writing():
            if config:
                book.also_write(Path(reader.repository.top), {CONFIG_FILE: config})
            if config or encrypt is None:
                book.done(book.shared, *(["turn notes on"] if config else []))
            if encrypt:
                converting.encrypt(book, None if identity is None else converting.key_at(book, identity))
            elif encrypt is False:
                converting.decrypt(book)
        return TurnedOn(
            ok=True,
            directory=book.shared.shown("").removesuffix("/"),
            changed=bool(config),
            encrypted=book.private.files.is_encrypted or None,
            findings=[_not_covered()] if encrypt else None,
            must_commit=bool(config) and not reader.project.is_private,
        )


def turned_on(reader: Reader, directory: str | None) -> bytes | None:
    """The new configuration, unless notes are on already."""
    reader.repository.require_work_tree()
    if directory := directory and tidy(directory):
        # Two machines that chose different folders would hide each other's notes.
        reader.project.require_ordinary("--directory")
    if (memory := reader.config.memory) is None:
        return planned_with(reader, {"memory": {"directory": directory or "memory"}})
    if directory not in (None, memory["directory"]):
        raise CannotJudge(f"notes are on already, in {memory['directory']}", f"change it in {CONFIG_FILE}")
    return None


def _not_covered() -> Finding:
    cause = "transcripts are not encrypted, and they hold whatever an agent was shown, private notes included"
    mend = "handover transcript list  # `handover transcript rm ID` erases one, but not the agent's own copy"
    return Finding("plain-transcripts", cause, mend, severity=WARNING)
