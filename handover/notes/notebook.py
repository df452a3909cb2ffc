"""The two stores together, and who is writing in them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from handover import disk, private
from handover.base import shell
from handover.base.config import CONFIG_FILE, matches
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import Finding
from handover.base.keys import did_you_mean
from handover.base.text import require_utf8, tidy
from handover.chain.note_log import INDEX, JOURNAL, LOG, PURGED
from handover.locks import locked
from handover.notes import transaction
from handover.notes.files import Files
from handover.notes.hints import hint
from handover.notes.note import Note
from handover.notes.store import Store
from handover.snapshot.reader import Reader

_PRIVATE = "memory"
# Lines added on both sides of a merge are simply both kept.
_UNION = [f"{pattern} merge=union" for pattern in (f"/{INDEX}", f"/{LOG}", f"**/{JOURNAL}/*.md")]


class Placed(NamedTuple):
    store: Store
    note: Note

    @property
    def shown(self) -> str:
        return self.store.shown(self.note.path)


class Notebook:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.repository = reader.repository
        self.repository.require_work_tree()
        if reader.config.memory is None:
            raise CannotJudge("notes are off in this repository", "handover note init")
        folder, self._admins = reader.config.memory["directory"], reader.config.memory["admins"]
        shared = Files(Path(disk.inside(self.repository.top, folder)))
        self.shared = Store(shared, folder, self._settle, is_private=False)
        self.private = self._private_store(private.folder(self.repository))
        # The locks that this holds, while it writes.
        self._locks: ExitStack | None = None
        if any(transaction.is_unfinished(store.root) for store in self.stores):
            self._settle()

    @property
    def stores(self) -> tuple[Store, Store]:
        return self.shared, self.private

    @property
    def faults(self) -> list[Finding]:
        return [fault for store in self.stores for fault in store.faults.values()]

    @cached_property
    def author(self) -> tuple[str, str]:
        name, email = self.repository.author()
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
            for fault in (fault for fault in self.faults if name in (fault.path or "")):
                raise CannotJudge(f"{fault.path}:{fault.line}: {fault.message}", fault.fix)
            guess = did_you_mean(name, [placed.note.slug for placed in notes])
            raise CannotJudge(f"no note is called `{name}`{guess}", "handover note list")
        if not (everything or found[0].note.is_live):
            raise CannotJudge(f"`{name}` has been archived or merged", hint("show", self.name_of(found[0])))
        return found[0]

    def name_of(self, placed: Placed, short: str | None = None) -> str:
        """For a hint: `short`, or else its file's stem, unless that would find another note."""
        name = short or placed.note.stem
        rivals = self._live_by_name.get(_as_sought(name), [])
        return name if all(other.shown == placed.shown for other in rivals) else placed.shown

    @cached_property
    def _live_by_name(self) -> dict[str, list[Placed]]:
        return _by_name(self.notes())

    def may_change(self, placed: Placed) -> bool:
        """Identity is git's, which anyone can set: this prevents accidents, and is not authentication."""
        owner = placed.note.owner.lower()
        if placed.store.is_private or not owner or PURGED in owner:
            return True
        names = [name.lower() for name in self.author]
        is_owner = owner in names or owner.endswith(f"<{names[1]}>")
        return is_owner or any(matches(admin.lower(), name) for admin in self._admins for name in names)

    def require_right(self, placed: Placed, act: str) -> None:
        if not self.may_change(placed):
            cause = f"only its owner, {placed.note.owner}, or one of `memory.admins` can {act}"
            fix = f"ask {shell.command(placed.note.owner)} to run this"
            raise Refused(Finding("not-owner", cause, fix, path=placed.shown))

    def require_log(self, store: Store) -> None:
        """Before the first write, so that no change is made that can't then be logged."""
        _ = self.author, store.text_of(LOG)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """What is staged in both stores meanwhile is written at the end, all or nothing."""
        with ExitStack() as self._locks:
            try:
                # One lock serves every worktree, and the other every clone that has this private folder.
                self._locks.enter_context(locked(self.repository.common_dir))
                self._take_private_folder()
                transaction.finish(self.shared.root)
                yield
                self._commit()
            finally:
                self._locks = None
                for store in self.stores:
                    store.staged.clear()

    def made_private(self) -> Store:
        folder = private.made_folder(self.repository)
        if folder != self.private.root.parent:
            self.private = self._private_store(folder)
        self._take_private_folder()
        return self.private

    def _take_private_folder(self) -> None:
        if self._locks and self.private.root.parent.is_dir():
            self._locks.enter_context(locked(self.private.root.parent))
            transaction.finish(self.private.root)

    def _commit(self) -> None:
        # The private store comes last, so a plan that names its files is never in the repository.
        changes = {store.root: store.files.on_disk(store.staged) for store in self.stores if store.staged}
        transaction.commit(changes, owner_only=self.private.root)

    def _settle(self) -> None:
        """Waits for a write that is under way, or finishes one that was killed, if it may write here."""
        if not self._locks:
            with suppress(OSError), self.writing():
                pass

    def _private_store(self, folder: Path) -> Store:
        root = folder / _PRIVATE
        return Store(Files(root), root.as_posix(), self._settle, is_private=True)

    def ready(self, store: Store) -> None:
        if not store.is_private:
            attributes = store.text_of(".gitattributes").split("\n")
            if missing := [line for line in _UNION if line not in attributes]:
                store.append(".gitattributes", missing)

    def done(self, store: Store, *acts: str) -> None:
        self.ready(store)
        if acts:
            store.log(self.who, *acts)
        store.rebuild_index()


@contextmanager
def opened() -> Iterator[Notebook]:
    with Reader() as reader:
        yield Notebook(reader)


def turn_on(reader: Reader, directory: str | None) -> bool:
    """Returns whether the configuration changed."""
    reader.repository.require_work_tree()
    directory = directory and tidy(directory)
    if (memory := reader.config.memory) is not None:
        if directory not in (None, memory["directory"]):
            raise CannotJudge(
                f"notes are on already, in {memory['directory']}", f"change it in {CONFIG_FILE}"
            )
        return False
    from handover.install.settings import set_fields

    # The log will need it, and by then the configuration has been written.
    reader.repository.author()
    set_fields(reader, {"memory": {"directory": directory or "memory"}})
    return True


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
