"""What earlier work learned about the files that are in hand."""

from handover.base.errors import CannotJudge
from handover.base.text import count
from handover.boot.section import Section, name, record, section
from handover.chain.threads import CLOSED
from handover.chain.view import View
from handover.git import patches, work_tree
from handover.recall.about_files import Recall, Recalled
from handover.snapshot.reader import Reader
from handover.stories.span import fork_of, latest


def about_the_work_in_hand(reader: Reader, view: View) -> list[Recalled]:
    """A live thread's lessons stand with the thread."""
    if not reader.repository.has_work_tree:
        return []
    try:
        recall = Recall(reader, view)
        recall.keep_index()
        paths = _in_hand(reader) if recall.lessons or recall.notes else set()
    except CannotJudge:  # as in a partial clone. The threads are still worth having
        return []
    return [one for one in recall.unasked(paths) if one.key is None or view.state(one.key) == CLOSED]


def _in_hand(reader: Reader) -> set[str]:
    """The files that are uncommitted, or changed on this branch."""
    repository, default = reader.repository, reader.default_branch
    status, fork = work_tree.status(repository), None
    if reader.parents and repository.branch != default.name:
        fork = latest(reader, (fork_of(reader, one.tip, reader.parents[0]) for one in default.everywhere))
    return {*status().files, *(patches.paths_between(repository, fork, reader.parents[0]) if fork else ())}


def lessons_section(recalled: list[Recalled], most: int) -> Section:
    lines = record(*(f"{name(one.path)}: {one.text}" for one in recalled[:most]))
    more = len(recalled[most:])
    left_out = f"{count(more, 'lesson')} (`handover why FILE`)" if more else ""
    return section("Learned earlier about the files that are changed here", lines, left_out)
