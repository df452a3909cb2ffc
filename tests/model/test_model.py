"""Short games. For a long run, see model/__main__.py."""

import pytest
from harness import slow
from model.player import SETTINGS, Player
from model.views import assert_the_cache_changes_nothing, cache_short_histories

from handover.snapshot import recent_history

STEPS = 30


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2 * len(SETTINGS)))
def test_the_promise_holds_or_check_says_so_and_the_hint_mends_it(repo, seed, record_property, monkeypatch):
    cache_short_histories(monkeypatch, seed % 3 + 1)

    # The player asserts after every step.
    tally = Player(repo, seed, care=0.2).play(STEPS)

    record_property("tally", dict(tally))


def compare_only_the_cache(player):
    [player.status, _] = assert_the_cache_changes_nothing(player.repo, ("status",), ("threads", "--all"))


@pytest.mark.parametrize(
    "forgotten", [{"commits": []}, *slow({"closings": {}}, {"latest_open": {}}, {"timeline": bytes})]
)
def test_a_checkpoint_that_is_wrong_on_purpose_is_caught(repo, monkeypatch, forgotten):
    cache_short_histories(monkeypatch, 1)
    right = recent_history.checkpoint_of
    monkeypatch.setattr(
        recent_history, "checkpoint_of", lambda at: (made := right(at)) and made._replace(**forgotten)
    )

    monkeypatch.setattr(Player, "compare", compare_only_the_cache)

    with pytest.raises(AssertionError, match="the cache changed an answer"):
        for seed in range(8):
            Player(repo.copy(repo.path.parent / str(seed)), seed, care=0).play(STEPS)
