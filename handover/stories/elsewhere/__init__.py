"""Work on threads in other worktrees and on other branches, which has not landed here. No rule reads it."""

from handover.chain.view import View
from handover.logbook.upcoming import Upcoming
from handover.snapshot.reader import Reader
from handover.stories.elsewhere.work import Elsewhere


def survey(reader: Reader, *, stale_keys: bool = False) -> tuple[View, Elsewhere]:
    """The threads as every view shows them, and the work on them elsewhere.

    `stale_keys` also finds the keys that only stale branches on a remote know.
    """
    upcoming = Upcoming(reader, stale_keys=stale_keys)
    return upcoming.view, look_elsewhere(reader, upcoming, upcoming.view)


def survey_for_others(reader: Reader) -> tuple[View, Elsewhere]:
    """For a page that may be sent on: only what is committed elsewhere, and no worktree's path."""
    from handover.stories.elsewhere.finding import Finder

    upcoming = Upcoming(reader, stale_work=True)
    works = Finder(reader, upcoming, upcoming.view).committed_works()
    return upcoming.view, Elsewhere(upcoming.view, works, _closed_ahead(upcoming), stale_keys=True)


def look_elsewhere(reader: Reader, upcoming: Upcoming, view: View) -> Elsewhere:
    branches, works = upcoming.branches, []
    if not branches.is_alone or branches.worktrees or upcoming.places.away:
        from handover.stories.elsewhere.finding import Finder  # which a lone branch need not load

        works = Finder(reader, upcoming, view).works()
    return Elsewhere(view, works, _closed_ahead(upcoming), upcoming.orphans(view), upcoming.warnings)


def _closed_ahead(upcoming: Upcoming) -> dict[str, str]:
    branches = upcoming.branches
    tips = {one.tip: one.shown for one in reversed(branches.listed) if one.name == branches.default}
    return {key: tips[tip] for tip, ahead in branches.ahead.items() for key in ahead.closed}
