"""What went wrong in the session hooks, which may not say so by failing. `doctor` shows it."""

from contextlib import suppress

from handover import local_state


def failures(git_dir: str) -> dict[str, tuple[str, str]]:
    """The cause and mend for each hook whose last run failed."""
    known = local_state.recall(git_dir, "failures")
    return known if isinstance(known, dict) else {}


def note_outcome(git_dir: str, hook: str, failure: tuple[str, str] | None) -> None:
    known = failures(git_dir)
    if known.pop(hook, None) or failure:
        with suppress(OSError):
            local_state.keep(git_dir, "failures", known | {hook: failure} if failure else known)
