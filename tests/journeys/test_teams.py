"""Five pull requests start from one commit and land by a forge's buttons. None is ever updated or red."""

import json
from itertools import product

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")

KEYS = ["alpha", "bravo", "charlie", "delta", "echo"]
# A thread that no pull request touches.
BYSTANDER = {"ongoing": "open"}
ALL_CLOSED = dict.fromkeys(KEYS, "closed") | BYSTANDER

# What each pull request holds.
TRAILER, HANDOVER_AFTER, HANDOVER_BEFORE = "trailer", "trailer-then-handover", "handover-then-trailer"
BUTTONS = ["merge", "squash", "rebase"]
CASES = list(product(BUTTONS, [TRAILER, HANDOVER_AFTER, HANDOVER_BEFORE], ["01234", "43210", "20413"]))


def title(key):
    return f"work: finish {key}"


class Forge:
    """A clone with no hooks, in which the buttons are pressed and the job runs."""

    def __init__(self, repo, button):
        self.repo, self.button = repo.clone("forge", install=False), button

    def _findings(self, name, **event):
        path = self.repo.write(".git/event.json", json.dumps(event))
        job = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path)}
        verdict = self.repo.json("check", "--ci", env=job)
        assert verdict["commits_checked"] > 0
        return verdict["findings"]

    def check(self, key):
        """On the trial merge into today's main, as GitHub does."""
        head, base = self.repo.git("rev-parse", f"origin/{key}", "origin/main").split()
        self.repo.switch("--detach", "main")
        self.repo.git("merge", "--no-ff", "-m", "Trial merge", head)
        request = {"title": title(key), "head": {"sha": head}, "base": {"ref": "main", "sha": base}}
        return self._findings("pull_request", pull_request=request)

    def land(self, key):
        """Returns the findings of the job that the push to main starts."""
        repo, branch = self.repo, f"origin/{key}"
        repo.switch("main")
        before = repo.head
        if self.button == "merge":
            repo.git("merge", "--no-ff", "-m", f"Merge pull request #1 from {key}", branch)
        elif self.button == "squash":
            bodies = repo.git("log", "--reverse", "--format=* %B", f"main..{branch}")
            repo.git("merge", "--squash", branch)
            repo.commit(f"{title(key)} (#1)\n\n{bodies}\n").ok()
        else:
            repo.git("cherry-pick", f"main..{branch}", env={"GIT_COMMITTER_NAME": "Forge"})
        return self._findings("push", ref="refs/heads/main", before=before, after=repo.head)


def open_requests(repo, button, content):
    if button == "squash":
        repo.configure(repo.read(".handover.yaml") + "squash_merges: true\n")
    repo.hand_over(open=dict.fromkeys([*KEYS, *BYSTANDER], "To do."))
    for key in KEYS:
        repo.switch("-c", key, "main")
        if content == HANDOVER_BEFORE:
            repo.hand_over("-m", f"Began {key}", open={key: "Half done."})
        repo.write(f"{key}.txt", "done\n")
        repo.commit_all(f"{title(key)}\n\nIt was due.\n\nCloses-Thread: {key}\n").ok()
        if content == HANDOVER_AFTER:
            repo.hand_over("-m", f"Finished {key}")
    repo.switch("main")
    return Forge(repo, button)


def pull(repo, forge):
    repo.git("pull", "-q", "--ff-only", str(forge.repo.path), "main")


def handovers(repo):
    return {path.stem for path in (repo.path / "handovers").rglob("*.md")}


@pytest.mark.parametrize(("button", "content", "order"), CASES)
@pytest.mark.slow
def test_five_pull_requests_land_in_any_order(repo, button, content, order):
    forge = open_requests(repo, button, content)
    waiting = [KEYS[int(digit)] for digit in order]

    while waiting:
        assert {key: forge.check(key) for key in waiting} == {key: [] for key in waiting}
        assert forge.land(waiting.pop(0)) == []

    pull(repo, forge)
    status = repo.json("status")
    assert len(handovers(repo)) == (1 if content == TRAILER else 6)
    assert len(status["heads"]) == (1 if content == TRAILER else 5)
    closing = sorted(thread["key"] for thread in status["open"] + status["pending"] if thread.get("closing"))
    assert closing == ([] if content == HANDOVER_AFTER else KEYS)

    repo.handover("new", "--commit").ok()

    assert repo.states() == ALL_CLOSED
    assert len(repo.json("status")["heads"]) == 1
    assert repo.json("check", "HEAD")["findings"] == []
    assert repo.git("status", "--porcelain") == ""
