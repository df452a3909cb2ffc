"""The product's answers, got in this process, which makes long runs affordable."""

import contextlib
import io
import json
from unittest.mock import patch

from handover import cli
from handover.snapshot import recent_history
from handover.snapshot.recent_history import HistoryReader

HEALED = ("two-heads", "dropped-thread", "unlisted-thread", "erased-thread", "reused-key")
ALWAYS_GRAVE = ("bad-handover", "broken-link")


def in_process(repo, *words):
    output = io.StringIO()
    with contextlib.chdir(repo.path), contextlib.redirect_stdout(output):
        cli.run([*words, "--json"])
    return json.loads(output.getvalue())


def errors_in(answer):
    return [finding for finding in answer["findings"] if finding["severity"] == "error"]


def faults_in(answer):
    """As the oracle gives them."""
    return {(finding["rule"], finding.get("key")) for finding in errors_in(answer)}


def faults_however_grave(answer):
    """Under `pull_requests`, those that main has are only warnings."""
    return {(f["rule"], f.get("key")) for f in answer["findings"] if f["rule"] in (*HEALED, *ALWAYS_GRAVE)}


def cache_short_histories(monkeypatch, eagerness):
    """Histories this short would otherwise never get a checkpoint."""
    monkeypatch.setattr(recent_history, "LONGEST", 2 * eagerness)
    monkeypatch.setattr(recent_history, "LAG", eagerness - 1)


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
