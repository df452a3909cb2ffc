"""The lessons and the notes that bear on some files."""

import os
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from handover.base.config import CONFIG_FILE
from handover.base.text import one_line
from handover.chain.view import View
from handover.document.lessons import VERIFY
from handover.logbook import file as logbook_file
from handover.recall import index
from handover.recall.renamed import present_names
from handover.recall.thread_lessons import AboutFiles, every_lesson
from handover.snapshot import hook_runs
from handover.snapshot.reader import Reader
from handover.system import ignored

if TYPE_CHECKING:
    from handover.notes.notebook import Notebook, Placed

_LONGEST = 600
# Each way of storing refs has its own.
_LOGS_OF_HEAD = ("logs/HEAD", "reftable/tables.list")


class Recalled(NamedTuple):
    # The first of the files that it is about.
    path: str
    text: str
    # What tells it from the others, whatever becomes of its thread.
    identity: str
    # None for a note.
    key: str | None


class Recall:
    def __init__(self, reader: Reader, view: View) -> None:
        self._reader, self._view = reader, view
        self.lessons = every_lesson(reader, view)
        paths = set().union(*{one.paths for one in self.lessons}, *(one.note.paths for one in self.notes))
        self._renamed = present_names(reader.code, paths, self._time_of_first_commit)
        if self._renamed:
            self.lessons = [one._replace(paths=self._with_new_names(one.paths)) for one in self.lessons]

    def _time_of_first_commit(self) -> int:
        from handover.chain.timeline import Timeline

        return min(Timeline.of(self._view.written).times, default=0)

    def _with_new_names(self, paths: Collection[str]) -> frozenset[str]:
        return frozenset([*paths, *filter(None, map(self._renamed.get, paths))])

    @cached_property
    def notebook(self) -> "Notebook | None":
        """None if notes are off."""
        if not (self._view.config.memory and self._reader.repository.has_work_tree):
            return None
        from handover.notes.notebook import Notebook

        return Notebook(self._reader)

    @cached_property
    def notes(self) -> "list[Placed]":
        """Those that have `paths`."""
        every = self.notebook.notes() if self.notebook else []
        return [one for one in every if one.note.paths and not one.note.is_expired]

    def lessons_about(self, paths: Collection[str]) -> list[AboutFiles]:
        """Those that name one of the files come first."""
        found = [one for one in self.lessons if not one.paths.isdisjoint(paths)]
        return sorted(found, key=lambda one: not one.names_them)

    def notes_about(self, paths: Collection[str]) -> "list[tuple[str, Placed]]":
        """Each with the first of the files that it matches."""
        found = []
        for one in self.notes:
            globs = self._with_new_names(one.note.paths)
            if some := [path for path in paths if any(index.matches(glob, path) for glob in globs)]:
                found.append((some[0], one))
        return found

    def unasked(self, paths: Collection[str]) -> list[Recalled]:
        """What was tried or decided, and the notes, as lines. Whatever names a file comes first."""
        named: list[Recalled] = []
        others: list[Recalled] = []
        for key, lesson, about, names_them in self.lessons_about(paths):
            if lesson.kind != VERIFY:
                text = f"{one_line(lesson.told, _LONGEST)} (thread `{key}`, {self._view.state(key)})"
                recalled = Recalled(min(about.intersection(paths)), text, f"{key} {lesson.told}", key)
                (named if names_them else others).append(recalled)
        for path, (store, note) in self.notes_about(paths):
            caution = f"({store.caution}) " if store.caution else ""
            text = f"{caution}Note: {one_line(note.description, _LONGEST)} (`handover note show {note.stem}`)"
            named.append(Recalled(path, text, text, None))
        return named + others

    def keep_index(self) -> None:
        """For the hook `file-touched`."""
        is_on = self._view.config.recall
        lessons = [one for one in self.lessons if is_on and one.lesson.kind != VERIFY]
        paths = set().union(*{one.paths for one in lessons})
        globs = [
            glob for one in (self.notes if is_on else ()) for glob in self._with_new_names(one.note.paths)
        ]
        git_dir = self._reader.code.repository.git_dir
        if "file-touched" in hook_runs.failures(git_dir):  # only a whole run can show that it works again
            index.drop_index(git_dir)
        else:
            index.keep_index(git_dir, paths, globs, self._sources())

    def _sources(self) -> list[str]:
        """What changes on disk when a lesson or a note may have come, by a command, a pull or a switch."""
        project = self._reader.project
        return [
            *(os.path.join(repository.git_dir, log) for repository in project for log in _LOGS_OF_HEAD),
            os.path.join(project.records.top, CONFIG_FILE),
            # It names the private folder, once there is one.
            os.path.join(project.code.common_dir, "config"),
            logbook_file.path_of(project),
            os.path.join(project.code.top, ignored.FOLDER),
            *(str(store.root) for store in (self.notebook.stores if self.notebook else ())),
        ]
