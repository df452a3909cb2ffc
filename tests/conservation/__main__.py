"""A long run of the conservation test. It prints each game that loses a word, and keeps its repository.

PYTHONPATH=tests .venv/bin/python -m conservation --games 2000
"""

import argparse
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import pytest
from conservation.game import STEPS, Game
from harness import Repo, seal


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    folder = Path(tempfile.mkdtemp(prefix="conservation-"))
    seal(pytest.MonkeyPatch(), folder)
    template = Repo.create(folder / "template", "--template=").adopt()
    tally, failed = Counter(), []
    for seed in range(options.seed, options.seed + options.games):
        game = Game(template.copy(folder / str(seed) / "repo"), seed)
        try:
            game.play(STEPS)
        except Exception:
            failed.append(seed)
            print(f"FAILED seed {seed}, kept in {game.main.path}")
            traceback.print_exc(file=sys.stdout)
        else:
            shutil.rmtree(game.main.path.parent)
        tally.update(game.tally)
    print(*(f"{count:8} {name}" for name, count in sorted(tally.items())), sep="\n")
    if failed:
        sys.exit(f"{len(failed)} of {options.games} games failed: {failed}")
    shutil.rmtree(folder)


main()
