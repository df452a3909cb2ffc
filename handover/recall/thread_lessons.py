"""Every thread's lessons, closed ones too, each with the files that it is about."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from handover.base.config import CONFIG_FILE
from handover.chain.activity import last_advanced
from handover.chain.steps import CARRIED
from handover.chain.view import View
from handover.document.lessons import Lesson
from handover.git import files, walk
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader

if TYPE_CHECKING:
    from handover.chain.timeline import Timeline

_CACHE = "lessons"


class AboutFiles(NamedTuple):
    key: str
    lesson: Lesson
    paths: frozenset[str]
    # Whether it names them. Otherwise they are those that its thread's commits changed.
    names_them: bool


def every_lesson(reader: Reader, view: View) -> list[AboutFiles]:
    """Those of the latest threads first. A thread is read again only once it has changed."""
    git_dir, closings = reader.repository.git_dir, view.handovers.closings
    stored = values.load(git_dir, _CACHE)
    before = stored if isinstance(stored, dict) else {}
    live = {key: view.lessons_of(key) for key in (*view.open, *view.pending, *view.unwritten)}
    stamps: dict[str, object] = {key: closings[key] for key in closings.keys() - live.keys()}
    advanced = cache(lambda: last_advanced(view.written) | view.unwritten_times)
    stamps |= {key: (advanced().get(key), list(map(tuple, some))) for key, some in live.items() if some}
    known = {key: before[key] for key, stamp in stamps.items() if key in before and before[key][0] == stamp}
    if changed := list(stamps.keys() - known.keys()):
        view.handovers.load_closings([key for key in changed if key not in live])
        found = _read(reader, view, {key: some for key in changed if (some := view.lessons_of(key))})
        known |= {key: (stamps[key], found.get(key, [])) for key in changed}
        values.save(git_dir, _CACHE, known)
    keys = sorted((key for key in known if known[key][1]), key=lambda key: (-advanced().get(key, 0), key))
    return [AboutFiles(key, Lesson(kind, text), *rest) for key in keys for kind, text, *rest in known[key][1]]


def _read(
    reader: Reader, view: View, lessons: dict[str, list[Lesson]]
) -> dict[str, list[tuple[object, ...]]]:
    if not lessons:
        return {}
    changed = _changed_by(reader, view, list(lessons))
    code = reader.code
    tracked = files.in_commit(code.repository, code.parents[0])() if code.parents else {}
    by_name: dict[str, set[str]] = defaultdict(set)
    for path in set(tracked).union(*changed.values()):
        by_name[path.rpartition("/")[2]].add(path)
    found: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    for key, some in lessons.items():
        for lesson in some:
            named = frozenset(_named_in(lesson.text, by_name, changed[key]))
            found[key].append((*lesson, named or changed[key], bool(named)))
    return found


def _named_in(text: str, by_name: dict[str, set[str]], changed: frozenset[str]) -> Iterable[str]:
    """Of several files with one name, those that the thread changed are meant. A plain word is no name."""
    words = (word.strip("`'\"(),.:;") for word in text.split())
    for word in {*re.findall(r"[\w./@+-]*\w", text), *re.findall(r"`([^`]+)`", text), *words}:
        name = word.removeprefix("./")
        alike = {path for path in by_name.get(name.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{name}")}
        if not name.islower() or not name.isalpha():
            yield from alike & changed or alike


def _changed_by(reader: Reader, view: View, keys: list[str]) -> dict[str, frozenset[str]]:
    from handover.chain.timeline import Timeline

    timeline, config = Timeline.of(view.written), view.config
    shas = {key: [timeline.sha(row) for row in timeline.named.get(key, ())] for key in keys}
    for key, some in _squashes(reader, timeline, keys).items():
        shas[key] += some
    changes = walk.changes_of(reader.repository, {sha for some in shas.values() for sha in some})
    own = (CONFIG_FILE, *(f"{folder}/" for folder in config.folders))
    return {
        key: frozenset(
            path for sha in some for path, *_ in changes.get(sha, ()) if not path.startswith(own)
        ).union(timeline.files.get(key, ()))
        for key, some in shas.items()
    }


def _squashes(reader: Reader, timeline: "Timeline", keys: list[str]) -> dict[str, list[str]]:
    """By key, the commits that changed its entry and name no thread, as after a squash to the title."""
    wanted, changed = set(keys), defaultdict(list)
    for _, adder, _, _, changes, _, _ in timeline.records.values():
        for key in wanted.intersection(changes):
            if adder and changes[key][0] != CARRIED:
                changed[key].append(adder)
    commits = walk.messages_of(reader.repository, {sha for some in changed.values() for sha in some})
    nameless = {commit.sha for commit in commits if not commit.keys}
    return {key: [sha for sha in some if sha in nameless] for key, some in changed.items()}
