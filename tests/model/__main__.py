"""A long run of the model test. It logs each game that fails, keeps its repository, and goes on.

PYTHONPATH=tests .venv/bin/python -m model --steps 100000
PYTHONPATH=tests .venv/bin/python -m model --steps 1 --seed 1234    # that one game again
"""

import argparse
import itertools
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import pytest
from harness import Repo, seal
from model.player import Player
from model.shortcuts import ask_git_once, trim_the_environment
from model.views import cache_short_histories

STEPS_IN_A_GAME = 50
GAMES_IN_A_REPORT = 20


def run(folder, steps, first_seed, care):
    """Returns the seeds that failed."""
    monkeypatch = pytest.MonkeyPatch()
    seal(monkeypatch, folder)
    trim_the_environment(monkeypatch)
    template = Repo.create(folder / "template", "--template=").adopt()
    tally, failed = Counter(), []
    for games, seed in enumerate(itertools.count(first_seed), 1):
        player = Player(template.copy(folder / str(seed)), seed, care)
        try:
            with monkeypatch.context() as for_this_game:
                ask_git_once(for_this_game)
                # Checkpoints at every step double a game's cost.
                if seed % 7 == 0:
                    cache_short_histories(for_this_game, seed % 3 + 1)
                player.play(STEPS_IN_A_GAME)
        except Exception:
            failed.append(seed)
            print(f"FAILED seed {seed} at move {player.count}, kept in {player.repo.path}")
            traceback.print_exc(file=sys.stdout)
        else:
            shutil.rmtree(player.repo.path)
        tally.update(player.tally)
        if games % GAMES_IN_A_REPORT == 0 or tally["steps"] >= steps:
            cost = 1000 * sum(os.times()[:4]) / tally["steps"]
            print(f"{tally['steps']} steps, {games} games, {len(failed)} failed, {cost:.0f} ms of CPU a step")
        if tally["steps"] >= steps:
            break
    print(*(f"{count:8} {name}" for name, count in sorted(tally.items())), sep="\n")
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, required=True, help="play whole games until this many steps")
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed")
    parser.add_argument("--care", type=float, default=0.01, help="the share of steps with the costly checks")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    folder = Path(tempfile.mkdtemp(prefix="model-", dir="/dev/shm" if os.path.isdir("/dev/shm") else None))
    if failed := run(folder, options.steps, options.seed, options.care):
        sys.exit(f"failed seeds: {failed}")
    shutil.rmtree(folder)


main()
