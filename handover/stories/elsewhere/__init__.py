"""Work on threads in other worktrees and on other branches, which has not landed here. No rule reads it."""

from handover.chain.view import View
from handover.logbook.upcoming import Upcoming
from handover.snapshot.reader import Reader
from handover.stories.elsewhere.work import Elsewhere


def survey(reader: Reader, *, stale_too: bool = False) -> tuple[View, Elsewhere]:
    """The threads as every view shows them, and the work on them elsewhere.

    `stale_too` also finds the keys that only stale branches on a remote know.
    """
    upcoming = Upcoming(reader, stale_too=stale_too)
    return upcoming.view, look_elsewhere(reader, upcoming, upcoming.view)


def look_elsewhere(reader: Reader, upcoming: Upcoming, view: View) -> Elsewhere:
    branches, works = upcoming.branches, []
    if not branches.is_alone or branches.worktrees or upcoming.places.away:
        from handover.stories.elsewhere.finding import Finder  # which a lone branch need not load

        works = Finder(reader, upcoming, view).works()
    tips = {one.tip: one.shown for one in reversed(branches.listed) if one.name == branches.default}
    closed = {key: tips[tip] for tip, ahead in branches.ahead.items() for key in ahead.closed}
    return Elsewhere(view, works, closed, upcoming.orphans(view), upcoming.warnings)
