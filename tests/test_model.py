"""Short games. For a long run, see model/__main__.py."""

import pytest
from harness import slow
from model.player import SETTINGS, Player
from model.views import cache_short_histories

from handover.snapshot.cache import recent_history

STEPS = 40


@pytest.mark.parametrize("seed", [0, *slow(*range(1, 2 * len(SETTINGS)))])
def test_the_promise_holds_or_check_says_so_and_the_hint_mends_it(repo, seed, record_property, monkeypatch):
    cache_short_histories(monkeypatch, seed % 3 + 1)

    # The player asserts after every step.
    tally = Player(repo, seed, care=0.3).play(STEPS)

    record_property("tally", dict(tally))


@pytest.mark.parametrize(
    "forgotten", [{"commits": []}, *slow({"closings": {}}, {"latest_open": {}}, {"timeline": bytes})]
)
def test_a_checkpoint_that_is_wrong_on_purpose_is_caught(repo, monkeypatch, forgotten):
    cache_short_histories(monkeypatch, 1)
    right = recent_history.checkpoint_of
    monkeypatch.setattr(
        recent_history, "checkpoint_of", lambda at: (made := right(at)) and made._replace(**forgotten)
    )

    with pytest.raises(AssertionError, match="the cache changed an answer"):
        for seed in range(4):
            Player(repo.copy(repo.path.parent / str(seed)), seed, care=1).play(STEPS)
