"""The product's answers, got in this process, which makes long runs affordable."""

import contextlib
import io
import json
from unittest.mock import patch

from handover import cli
from handover.snapshot.cache.recent_history import HistoryReader


def in_process(repo, *words):
    output = io.StringIO()
    with contextlib.chdir(repo.path), contextlib.redirect_stdout(output):
        cli.run([*words, "--json"])
    return json.loads(output.getvalue())


@contextlib.contextmanager
def no_cache():
    """Every commit is read: no checkpoint is used, and none is made, even in memory."""
    with (
        patch.object(HistoryReader, "cached", lambda *_: iter(())),
        patch.object(HistoryReader, "shortened", lambda _, recent, *rest: recent),
    ):
        yield


def assert_the_cache_changes_nothing(repo, *commands):
    """Returns the answers."""
    answers = [in_process(repo, *words) for words in commands]
    with no_cache():
        assert answers == [in_process(repo, *words) for words in commands], "the cache changed an answer"
    return answers
