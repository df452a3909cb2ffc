"""Which agent's session is at work in this work tree, and what went wrong in its hooks."""

import os
import time
from contextlib import suppress

from handover import local_state

_VARIABLES = ("CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID", "GEMINI_SESSION_ID")
# A session whose hooks have been silent this long has probably crashed.
_PRESUMED_DEAD = 2 * 3600


def current(git_dir: str) -> str | None:
    """The one that runs this command or else, if there is just one, the one whose hooks are firing."""
    live = list(_live(git_dir))
    return next(filter(None, map(os.environ.get, _VARIABLES)), live[0] if len(live) == 1 else None)


def note_activity(git_dir: str, session: str, *, ended: bool) -> None:
    others = {name: seen for name, seen in _live(git_dir).items() if name != session}
    with suppress(OSError):
        local_state.keep(git_dir, "sessions", others if ended else others | {session: time.time()})


def _live(git_dir: str) -> dict[str, float]:
    known = local_state.recall(git_dir, "sessions")
    return (
        {n: seen for n, seen in known.items() if time.time() - seen < _PRESUMED_DEAD}
        if isinstance(known, dict)
        else {}
    )


def failures(git_dir: str) -> dict[str, tuple[str, str]]:
    """The cause and mend for each hook whose last run failed."""
    known = local_state.recall(git_dir, "failures")
    return known if isinstance(known, dict) else {}


def note_outcome(git_dir: str, hook: str, failure: tuple[str, str] | None) -> None:
    known = failures(git_dir)
    if known.pop(hook, None) or failure:
        with suppress(OSError):
            local_state.keep(git_dir, "failures", known | {hook: failure} if failure else known)
