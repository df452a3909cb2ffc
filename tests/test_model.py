"""For a long run: MODEL_GAMES=500 make test ARGS=tests/test_model.py"""

import os

import pytest
from model.player import Player

from handover.snapshot.cache import recent_history

STEPS = 40


@pytest.mark.parametrize("seed", range(int(os.environ.get("MODEL_GAMES", "6"))))
def test_the_promise_holds_or_check_says_so_and_the_hint_mends_it(repo, seed, record_property, monkeypatch):
    # Histories this short would never be cached, so most games settle them every few commits.
    if seed % 4:
        monkeypatch.setattr(recent_history, "LONGEST", 2 * (seed % 4))
        monkeypatch.setattr(recent_history, "LAG", seed % 4 - 1)
    # The player asserts after every step.
    tally = Player(repo, seed).play(STEPS)

    record_property("tally", dict(tally))
