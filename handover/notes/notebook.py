"""The two stores together, and who is writing in them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from handover.base import shell
from handover.base.config import matches
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import Finding
from handover.base.keys import did_you_mean
from handover.base.text import require_utf8
from handover.chain.notes.log import INDEX, JOURNAL, LOG, PURGED
from handover.git.repository import Repository
from handover.notes import transaction
from handover.notes.commands import note_command
from handover.notes.files import KEY_PLACE, SEALED, Files
from handover.notes.note import Note
from handover.notes.sparse import TrackedFiles
from handover.notes.store import NoteStore
from handover.notes.transaction import Writes
from handover.snapshot import private
from handover.snapshot.reader import Reader, open_project
from handover.system.locks import locked

_PRIVATE = "memory"
# Lines added on both sides of a merge are simply both kept.
_UNION = [f"{pattern} merge=union" for pattern in (f"/{INDEX}", f"/{LOG}", f"**/{JOURNAL}/*.md")]


class Placed(NamedTuple):
    store: NoteStore
    note: Note

    @property
    def shown(self) -> str:
        return self.store.shown(self.note.path)


class _Write(NamedTuple):
    locks: ExitStack
    others: dict[Path, Writes]
    afterwards: list[Callable[[], None]]


class Notebook:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.repository, self.code = reader.project
        self.repository.require_work_tree()
        if reader.config.memory is None:
            raise CannotJudge("notes are off in this repository", "handover note init")
        # The shared store's folder, as git names it.
        self.folder: str = reader.config.memory["directory"]
        self._admins, shown = reader.config.memory["admins"], self.repository.shown(self.folder)
        self.shared = NoteStore(TrackedFiles(reader, self.folder), shown, self._settle, is_private=False)
        self.private = self._private_store(private.folder(self.code))
        self._write: _Write | None = None
        # What a write has replaced, and nothing keeps.
        self.remarks: list[str] = []
        # Even what a killed write only staged may be private notes in plain text.
        if transaction.is_unfinished(self.shared.root) or transaction.has_leftovers(self.private.root):
            self._settle()

    @property
    def stores(self) -> tuple[NoteStore, NoteStore]:
        return self.shared, self.private

    @property
    def faults(self) -> list[Finding]:
        return [fault for store in self.stores for fault in store.faults.values()] + self.private.cautions()

    @cached_property
    def author(self) -> tuple[str, str]:
        name, email = self.code.author()
        if not email:
            raise CannotJudge("git doesn't know who you are", "git config user.email you@example.com")
        return name, email

    @property
    def who(self) -> str:
        return "{} <{}>".format(*self.author)

    def notes(self, *, everything: bool = False) -> list[Placed]:
        return [Placed(store, note) for store in self.stores for note in store.notes(everything=everything)]

    def find(self, name: str, *, everything: bool = False) -> Placed:
        """By its file, its slug or its name."""
        sought = _as_sought(require_utf8(name, "the note's name", "handover note list"))
        notes = self.notes(everything=True)
        live = _by_name([placed for placed in notes if placed.note.is_live])
        found = live.get(sought) or _by_name(notes).get(sought, [])
        if len(found) > 1:
            paths = " or ".join(shell.command(placed.shown) for placed in found)
            raise CannotJudge(f"`{name}` names several notes", f"give its path: {paths}")
        if not found:
            for fault in (f for f in self.faults if f.line and name in (f.path or "")):
                raise CannotJudge(f"{fault.path}:{fault.line}: {fault.message}", fault.mend)
            if why := self.private.files.why_locked:
                raise CannotJudge(f"no shared note is called `{name}`, and {why.message}", why.mend)
            guess = did_you_mean(name, [placed.note.slug for placed in notes])
            raise CannotJudge(f"no note is called `{name}`{guess}", "handover note list")
        if not (everything or found[0].note.is_live):
            raise CannotJudge(
                f"`{name}` has been archived or merged", note_command("show", self.name_of(found[0]))
            )
        return found[0]

    def name_of(self, placed: Placed, short: str | None = None) -> str:
        """For a mend: `short`, or else its file's stem, unless that would find another note."""
        name = short or placed.note.stem
        rivals = self._live_by_name.get(_as_sought(name), [])
        return name if all(other.shown == placed.shown for other in rivals) else placed.shown

    @cached_property
    def _live_by_name(self) -> dict[str, list[Placed]]:
        return _by_name(self.notes())

    @property
    def has_owners(self) -> bool:
        """A private project's notes are all one person's, whatever name each machine gives them."""
        return not self.reader.project.is_private

    def may_change(self, placed: Placed) -> bool:
        """Identity is git's, which anyone can set: this prevents accidents, and is not authentication."""
        owner = placed.note.owner.lower()
        if placed.store.is_private or not self.has_owners or not owner or PURGED in owner:
            return True
        names = [name.lower() for name in self.author]
        is_owner = owner in names or owner.endswith(f"<{names[1]}>")
        return is_owner or any(matches(admin.lower(), name) for admin in self._admins for name in names)

    def require_right(self, placed: Placed, act: str) -> None:
        if not self.may_change(placed):
            cause = f"only its owner, {placed.note.owner}, or one of `memory.admins` can {act}"
            mend = f"ask {shell.command(placed.note.owner)} to run this"
            raise Refused(Finding("not-owner", cause, mend, path=placed.shown))

    @contextmanager
    def writing(self, *, dry_run: bool = False) -> Iterator[None]:
        """What is staged in both stores meanwhile is written at the end, all or nothing."""
        with ExitStack() as locks:
            self._write = write = _Write(locks, {}, [])
            try:
                # One lock serves every worktree, and the other every clone that has this private folder.
                locks.enter_context(locked(self.repository.common_dir))
                self._take_private_folder()
                transaction.finish(self.shared.root)
                yield
                if not dry_run:
                    self._commit(write)
            finally:
                self._write = None
                for store in self.stores:
                    store.staged.clear()

    def also_write(self, folder: Path, changes: Writes) -> None:
        """Files to go into this write just as they are."""
        assert self._write
        self._write.others[folder] = changes

    def afterwards(self, act: Callable[[], None]) -> None:
        """Once this write is on disk."""
        assert self._write
        self._write.afterwards.append(act)

    def made_private(self) -> NoteStore:
        folder = private.made_folder(self.code)
        if folder != self.private.root.parent:
            self.private = self._private_store(folder)
        self._take_private_folder()
        return self.private

    def _take_private_folder(self) -> None:
        root = self.private.root
        if self._write and root.parent.is_dir():
            self._write.locks.enter_context(locked(root.parent))
            transaction.finish(root)
            transaction.discard(root.parent)
            # It may have been written, or converted, while this waited.
            self.private.files = _private_files(root)

    def _commit(self, write: _Write) -> None:
        changes = write.others | {s.root: s.files.on_disk(s.staged) for s in self.stores if s.staged}
        # The private store comes last, so a plan that names its files is never in the repository.
        if self.private.root in changes:
            changes[self.private.root] = changes.pop(self.private.root)
        transaction.commit(changes, owner_only=self.private.root.parent)
        self.private.files = _private_files(self.private.root)
        for act in write.afterwards:
            act()

    def _settle(self) -> None:
        """Waits for a write that is under way, or finishes one that was killed, if it may write here."""
        if not self._write:
            with suppress(OSError), self.writing():
                pass

    def _private_store(self, folder: Path) -> NoteStore:
        root = folder / _PRIVATE
        return NoteStore(_private_files(root), root.as_posix(), self._settle, is_private=True)

    def ready(self, store: NoteStore) -> None:
        if not store.is_private:
            attributes = store.text_of(".gitattributes").split("\n")
            if missing := [line for line in _UNION if line not in attributes]:
                store.append(".gitattributes", missing)

    def done(self, store: NoteStore, *acts: str) -> None:
        self.ready(store)
        if acts:
            store.log(self.who, *acts)
        store.rebuild_index()


@contextmanager
def opened() -> Iterator[Notebook]:
    with open_project() as reader:
        yield Notebook(reader)


def private_store(repository: Repository) -> NoteStore:
    """Only to be read. Unlike opening a notebook, it takes no lock, and finishes no killed write."""
    root = private.folder(repository) / _PRIVATE
    return NoteStore(_private_files(root), root.as_posix(), lambda: None, is_private=True)


def _private_files(root: Path) -> Files:
    if not ((root / SEALED).exists() or (root.parent / KEY_PLACE).exists()):
        return Files(root)
    from handover.notes.encrypted import EncryptedFiles

    return EncryptedFiles(root)


def _as_sought(name: str) -> str:
    return name.lower().removesuffix(".md")


def _by_name(notes: list[Placed]) -> dict[str, list[Placed]]:
    """Where one word is a note's path and another's slug, the more exact way of naming wins."""
    spellings = [(p.note.name, p.note.slug, p.note.stem, p.note.path[:-3], p.shown[:-3]) for p in notes]
    found: dict[str, list[Placed]] = {}
    for names in zip(*spellings, strict=True):
        named: dict[str, list[Placed]] = {}
        for name, placed in zip(names, notes, strict=True):
            named.setdefault(name.lower(), []).append(placed)
        found |= named
    return found
