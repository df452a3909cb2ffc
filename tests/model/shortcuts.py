"""What makes a long run affordable. Starting git is most of a step's cost. The tests use none of this."""

import os
import re

from handover.git import process

_NEEDED = ("HOME", "PATH", "PYTHONPATH", "GIT_CONFIG_NOSYSTEM", "TZ")


def trim_the_environment(monkeypatch):
    """It is copied for every process."""
    for name in os.environ.keys() - _NEEDED:
        monkeypatch.delenv(name)


def _cannot_change(words):
    """Where the repository is, who the user is, and what commits hold that are named by their ids."""
    if words[0] in ("log", "ls-tree") and "--" in words:
        revisions = words[1 : words.index("--")]
        names = [word for word in revisions if not word.startswith("-") or word in ("--all", "--branches")]
        return bool(names) and all(re.fullmatch(r"\^?[0-9a-f]{40}", name) for name in names)
    return words[0] == "var" or "--git-common-dir" in words


def ask_git_once(monkeypatch):
    """For one game. The product gets git's earlier answer to a question whose answer cannot change."""
    run, answers = process.run, {}

    def run_once(place, *words, feed=b""):
        if feed or not _cannot_change(words):
            return run(place, *words, feed=feed)
        if words not in answers:
            answers[words] = run(place, *words)
        return answers[words]

    def stream_without_threads(place, *words):
        yield run_once(place, *words)

    monkeypatch.setattr(process, "run", run_once)
    monkeypatch.setattr(process, "stream", stream_without_threads)
