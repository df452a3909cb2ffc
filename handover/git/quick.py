"""Small questions for git, asked side by side without importing `subprocess`, for the commit hook."""

from __future__ import annotations

import os
import sys

from handover.base.errors import CannotJudge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A user's own values of these would change what git prints.
_PINNED = (
    "'i18n.logOutputEncoding=UTF-8' 'log.showRoot=true' 'log.follow=false' 'log.showSignature=false' "
    "'diff.autoRefreshIndex=true' 'color.ui=false'"
)


# What git sets for a hook or an alias, to say which repository is meant.
_OF_ONE_REPOSITORY = (
    *("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_SHALLOW_FILE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH"),
)


def for_another_repository(variables: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name not in _OF_ONE_REPOSITORY}


def environment() -> dict[str, str]:
    """For reading: history as it really is, paths as they are spelt, plain output, and no lock taken."""
    kept = {name: value for name, value in os.environ.items() if not name.endswith("_PATHSPECS")}
    # Git is run from the top of the work tree, wherever these were set.
    places = {name: os.path.abspath(kept[name]) for name in ("GIT_DIR", "GIT_WORK_TREE") if kept.get(name)}
    return (
        kept
        | places
        | {
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_NO_REPLACE_OBJECTS": "1",
            "GIT_FLUSH": "0",
            "GIT_GRAFT_FILE": "",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_CONFIG_PARAMETERS": f"{kept.get('GIT_CONFIG_PARAMETERS', '')} {_PINNED}".lstrip(),
        }
    )


def git_is_missing() -> CannotJudge:
    return CannotJudge("git is not on PATH", "install git 2.39 or newer")


def ask(*questions: tuple[str, ...]) -> list[bytes | None]:
    """Each answer, or None where git failed."""
    return ask_later(*questions)()


def ask_later(*questions: tuple[str, ...]) -> Callable[[], list[bytes | None]]:
    """Starts git now, and returns the wait for the answers."""
    env = environment()
    try:
        if sys.platform == "win32":
            import subprocess

            runs = [subprocess.run(["git", *words], capture_output=True, env=env) for words in questions]
            return lambda: [None if run.returncode else run.stdout for run in runs]
        started = [_start(words, env) for words in questions]
        return lambda: [_finish(*one) for one in started]
    except FileNotFoundError:
        raise git_is_missing() from None


if sys.platform != "win32":

    def _start(words: tuple[str, ...], env: dict[str, str]) -> tuple[int, int]:
        answer, into = os.pipe()
        actions = [(os.POSIX_SPAWN_DUP2, into, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
        process = os.posix_spawnp("git", ["git", *words], env, file_actions=actions)
        os.close(into)
        return process, answer

    def _finish(process: int, answer: int) -> bytes | None:
        with open(answer, "rb") as pipe:
            output = pipe.read()
        return None if os.waitpid(process, 0)[1] else output
