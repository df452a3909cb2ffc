"""Short games in which no word may get lost. For a long run, see conservation/__main__.py."""

import pytest
from conservation.game import STEPS, Game
from harness import slow


@pytest.mark.parametrize("seed", [0, *slow(*range(1, 20))])
def test_each_word_is_found_unless_it_was_taken_back(repo, seed):
    game = Game(repo, seed)

    # It asserts as it goes, and at the end.
    game.play(STEPS)

    assert game.tally["found"]
