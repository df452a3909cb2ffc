"""When the session hooks ran, and what went wrong, which they may not say by failing. `doctor` shows it."""

import time
from contextlib import suppress

from handover.system import local_state


def failures(git_dir: str) -> dict[str, tuple[str, str]]:
    """The cause and mend for each hook whose last run failed."""
    return local_state.recall_rows(
        git_dir, "failures", lambda row: isinstance(row, list | tuple) and len(row) == 2
    )


def last_fired(git_dir: str, agent: str) -> str | None:
    when = local_state.recall(git_dir, f"fired-{agent}")
    return when if isinstance(when, str) else None


def record_firing(git_dir: str, agent: str) -> None:
    with suppress(OSError):
        local_state.keep(git_dir, f"fired-{agent}", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))


def record_outcome(git_dir: str, hook: str, failure: tuple[str, str] | None) -> None:
    known = failures(git_dir)
    if known.pop(hook, None) or failure:
        with suppress(OSError):
            local_state.keep(git_dir, "failures", known | {hook: failure} if failure else known)
