"""The lessons and the notes that bear on some files."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from handover.base.text import one_line
from handover.chain.view import View
from handover.document.lessons import VERIFY
from handover.recall import index
from handover.recall.thread_lessons import AboutFiles, every_lesson
from handover.snapshot.reader import Reader

if TYPE_CHECKING:
    from handover.notes.notebook import Placed

_LONGEST = 600


class Recalled(NamedTuple):
    # The first of the files that it is about.
    path: str
    text: str
    # None for a note.
    key: str | None


class Recall:
    def __init__(self, reader: Reader, view: View) -> None:
        self._reader, self._view = reader, view
        self.lessons = every_lesson(reader, view)

    @cached_property
    def notes(self) -> "list[Placed]":
        """Those that have `paths`."""
        if not (self._view.config.memory and self._reader.repository.has_work_tree):
            return []
        from handover.notes.notebook import Notebook

        return [one for one in Notebook(self._reader).notes() if one.note.paths and not one.note.is_expired]

    def lessons_about(self, paths: Collection[str]) -> list[AboutFiles]:
        """Those that name one of the files come first."""
        found = [one for one in self.lessons if not one.paths.isdisjoint(paths)]
        return sorted(found, key=lambda one: not one.names_them)

    def notes_about(self, paths: Collection[str]) -> "list[tuple[str, Placed]]":
        """Each with the first of the files that it matches."""
        matching = (
            ([path for path in paths if any(index.matches(glob, path) for glob in one.note.paths)], one)
            for one in self.notes
        )
        return [(some[0], one) for some, one in matching if some]

    def unasked(self, paths: Collection[str]) -> list[Recalled]:
        """What was tried or decided, and the notes, as lines. Whatever names a file comes first."""
        named: list[Recalled] = []
        others: list[Recalled] = []
        for key, lesson, about, names_them in self.lessons_about(paths):
            if lesson.kind != VERIFY:
                text = f"{one_line(lesson.told, _LONGEST)} (thread `{key}`, {self._view.state(key)})"
                (named if names_them else others).append(Recalled(min(about.intersection(paths)), text, key))
        for path, (store, note) in self.notes_about(paths):
            caution = f"({store.caution}) " if store.caution else ""
            text = f"{caution}Note: {one_line(note.description, _LONGEST)} (`handover note show {note.stem}`)"
            named.append(Recalled(path, text, None))
        return named + others

    def keep_index(self) -> None:
        """For the hook `file-touched`."""
        is_on = self._view.config.recall
        lessons = [one for one in self.lessons if is_on and one.lesson.kind != VERIFY]
        paths = set().union(*{one.paths for one in lessons})
        globs = [glob for one in (self.notes if is_on else ()) for glob in one.note.paths]
        index.keep_index(self._reader.code.repository.git_dir, paths, globs)
