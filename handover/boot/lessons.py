"""What earlier work learned about the files that are in hand."""

from handover.base.errors import CannotJudge
from handover.base.text import count
from handover.boot.section import Section, name, record, section
from handover.boot.work_tree import WorkTree
from handover.branches.forks import fork_from_default
from handover.chain.threads import CLOSED
from handover.chain.view import View
from handover.git import patches
from handover.recall.about_files import Recall, Recalled
from handover.snapshot.reader import Reader


def about_the_work_in_hand(reader: Reader, view: View, tree: WorkTree | None) -> list[Recalled]:
    """A live thread's lessons stand with the thread."""
    if tree is None:
        return []
    try:
        recall = Recall(reader, view)
        recall.keep_index()
        paths = _in_hand(reader.code, tree) if recall.lessons or recall.notes else set()
    except CannotJudge:  # as in a partial clone. The threads are still worth having
        return []
    return [one for one in recall.unasked(paths) if one.key is None or view.state(one.key) == CLOSED]


def _in_hand(reader: Reader, tree: WorkTree) -> set[str]:
    """The files that are uncommitted, or changed on this branch."""
    if tree.uncommitted is None:
        return set()
    fork = fork_from_default(reader)
    committed = patches.paths_between(reader.repository, fork, reader.parents[0]) if fork else ()
    return {*tree.uncommitted, *committed}


def lessons_section(recalled: list[Recalled], most: int) -> Section:
    lines = record(*(f"{name(one.path)}: {one.text}" for one in recalled[:most]))
    more = len(recalled[most:])
    left_out = f"{count(more, 'lesson')} (`handover why FILE`)" if more else ""
    return section("Learned earlier about the files that are changed here", lines, left_out)
