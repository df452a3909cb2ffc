"""Work on threads in other worktrees and on other branches, which has not landed here. No rule reads it."""

from collections.abc import Callable

from handover.base.errors import CannotJudge
from handover.chain.view import View
from handover.git import refs
from handover.snapshot.reader import Reader
from handover.stories.elsewhere.work import Elsewhere


def survey(reader: Reader, *, stale_too: bool = False) -> tuple[View, Elsewhere]:
    """The threads as every view shows them, and the work on them elsewhere."""
    look = start_looking(reader, stale_too=stale_too)
    elsewhere = look(view := reader.current())
    view.recover(elsewhere.recovered)
    return view, elsewhere


def start_looking(reader: Reader, *, stale_too: bool = False) -> Callable[[View], Elsewhere]:
    """Git lists the branches beside the caller's work.

    `stale_too` also finds the keys that only stale branches on a remote know.
    """
    listing = refs.branches(reader.repository)

    def finish(view: View) -> Elsewhere:
        try:
            branches, default = listing(), reader.config.default_branch
            others = (
                branch
                for branch in branches
                if branch.tip not in reader.parents
                and (branch.name != default or not reader.head_has(branch.tip))
            )
            if not (any(others) or reader.repository.has_other_worktrees):
                return Elsewhere(view, [])
            from handover.stories.elsewhere.finding import find  # which a lone branch need not load

            return find(reader, view, branches, stale_too=stale_too)
        except CannotJudge:  # damage to another branch must not stop work on this one
            return Elsewhere(view, [])

    return finish
