"""When the session hooks ran, and what went wrong, which they may not say by failing. `doctor` shows it."""

import time
from contextlib import suppress

from handover.system import local_state

# Longer than any agent waits for a hook.
_STOPPED_AFTER = 60


def failures(git_dir: str) -> dict[str, tuple[str, str]]:
    """The cause and mend for each hook whose last run failed."""
    known = local_state.recall_rows(
        git_dir, "failures", lambda row: isinstance(row, list | tuple) and len(row) == 2
    )
    began = local_state.recall(git_dir, "starting")
    if isinstance(began, float) and time.time() - began > _STOPPED_AFTER:
        cause = (
            f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(began))}: it was stopped before it had finished"
        )
        known["session-start"] = (
            cause,
            "handover boot  # which fills the cache, so that the next start is quick",
        )
    return known


def record_start(git_dir: str) -> None:
    """A start that is killed can't say so itself. The last one's failure is kept, for the boot load."""
    with suppress(OSError):
        if known := failures(git_dir):
            local_state.keep(git_dir, "failures", known)
        local_state.keep(git_dir, "starting", time.time())


def last_fired(git_dir: str, agent: str) -> str | None:
    when = local_state.recall(git_dir, f"fired-{agent}")
    return when if isinstance(when, str) else None


def record_firing(git_dir: str, agent: str) -> None:
    with suppress(OSError):
        local_state.keep(git_dir, f"fired-{agent}", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))


def record_outcome(git_dir: str, hook: str, failure: tuple[str, str] | None) -> None:
    if hook == "session-start" and local_state.recall(git_dir, "starting"):
        with suppress(OSError):
            local_state.keep(git_dir, "starting", None)
    known = failures(git_dir)
    if known.pop(hook, None) or failure:
        with suppress(OSError):
            local_state.keep(git_dir, "failures", known | {hook: failure} if failure else known)
