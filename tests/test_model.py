"""For a long run: MODEL_GAMES=500 make test ARGS=tests/test_model.py"""

import os

import pytest
from model.player import Player

STEPS = 40


@pytest.mark.parametrize("seed", range(int(os.environ.get("MODEL_GAMES", "6"))))
def test_the_promise_holds_or_check_says_so_and_the_hint_mends_it(repo, seed, record_property):
    # The player asserts after every step.
    tally = Player(repo, seed).play(STEPS)

    record_property("tally", dict(tally))
