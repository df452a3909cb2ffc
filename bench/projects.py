"""Private projects beside ordinary ones, and many projects at once."""

import os
import shutil
import statistics
from functools import partial
from pathlib import Path

from history import generate
from timing import measure, one_more_commit, row, run


def private_beside_ordinary(scratch: Path) -> None:
    """Each is a clone on a branch of its own, with the same 300 sessions."""
    generate(scratch / "upstream", 10_000)
    run(scratch / "upstream", "git", "rm", "-r", ".handover.yaml", "handovers")
    run(scratch / "upstream", "git", "commit", "-m", "Stop")
    ordinary, private = scratch / "ordinary", scratch / "private"
    for folder in (ordinary, private):
        run(scratch, "git", "clone", "upstream", folder.name)
        run(folder, "git", "switch", "-c", "topic")
    since = run(ordinary, "git", "rev-parse", "HEAD")
    (ordinary / ".handover.yaml").write_text(f"default_branch: main\nsince: {since}\n")
    run(ordinary, "handover", "init")
    run(private, "handover", "init", "--private")
    for folder in (ordinary, private):
        for number in range(300):
            one_more_commit(folder)
            run(folder, "handover", "new", "--commit", "--open", f"work-{number % 20}=Step {number}.")
    for words in (["boot"], ["next"], ["new", "--commit"]):
        turns = [
            [
                measure(["handover", *words], one, 3, partial(one_more_commit, one)).starts
                for one in (private, ordinary)
            ]
            for _ in range(7)
        ]
        medians = "; ".join(f"{statistics.median(costs):.1f}" for costs in zip(*turns, strict=True))
        row(f"`{' '.join(words)}` after 300 sessions: private; ordinary", f"{medians} starts")


def all_projects(scratch: Path) -> None:
    shutil.rmtree(Path(os.environ["XDG_DATA_HOME"], "handover/projects"), ignore_errors=True)
    for number in range(20):
        generate(folder := scratch / f"project-{number}", 1000)
        run(folder, "handover", "boot")
    cost = measure(["handover", "next", "--all-projects"], scratch, 11).starts
    row("`next --all-projects`, 20 projects of 1,000 commits", f"{cost:.0f} starts")
