"""Two people land thirty requests. None is only for the tool's bookkeeping, and no push is forced."""

from itertools import cycle

import pytest
from harness import message

from real_forge.team import BUTTONS


class Member:
    def __init__(self, team, repo, buttons):
        self.team, self.repo, self._buttons = team, repo, buttons

    def start(self, branch, base="origin/main"):
        self.repo.git("fetch", "-q", "--prune")
        self.repo.switch("--no-track", "-c", branch, base)
        return self

    def finish(self, key):
        self.repo.write(f"{key}.txt", "done\n")
        self.repo.commit_all(message(key, f"shop: finish {key}") + f"Closes-Thread: {key}\n").ok()
        return self.repo.head

    def propose(self, **where):
        number, check = self.team.propose("shop: change it", clone=self.repo, **where)
        check.ok()
        return number

    def land(self, number, button=None):
        """Returns the commit that it made on main."""
        button = button or next(self._buttons)
        merged = self.team.land(number, button)()
        assert merged.refused_by in ([], ["lost-line"] * ("squash" in button)), merged.output
        return self.team.lead.api("GET", f"{self.team.api}/pulls/{number}")["merge_commit_sha"]

    def revert(self, sha, button):
        branch, subject = self.team.revert(sha, f"undo-{sha[:7]}")
        number, check = self.team.propose(subject, head=branch)
        check.ok()
        self.team.land(number, button)().ok()


@pytest.mark.parametrize("flags", [(), ("--pull-requests",)], ids=["no setting", "pull_requests"])
def test_main_stays_green_and_every_thread_ends_in_the_right_state(new_team, flags):
    team, buttons, expected = new_team(flags=flags), cycle(BUTTONS), {}
    second = team.clone.clone("second", install=False)
    second.git("remote", "set-url", "origin", team.lead.remote(team.name))
    second.handover("install").ok()
    ann, bob = Member(team, team.clone, buttons), Member(team, second, buttons)
    ann.start("release").repo.git("push", "-q", "origin", "release")

    # Fourteen, in pairs that hand over in parallel. Each of Bob's ends the thread that Ann's last one began.
    for turn in range(7):
        ann.start(f"begin-{turn}").repo.work(f"part-{turn}")
        ann.repo.hand_over(open={f"part-{turn}": "Half done."})
        bob.start(f"end-{turn}").finish(f"part-{turn - 1}" if turn else "setup")
        bob.repo.hand_over()
        numbers = [ann.propose(), bob.propose()]
        for number in numbers[:: 1 if turn % 2 else -1]:
            ann.land(number)
        expected |= {f"part-{turn - 1}" if turn else "setup": "closed", f"part-{turn}": "open"}

    # Four, in two stacks.
    for lower_button in ("merge", "squash"):
        lower, upper = f"lower-{lower_button}", f"upper-{lower_button}"
        ann.start(lower).repo.work(lower)
        ann.repo.hand_over()
        number = ann.propose()
        ann.start(upper, lower).finish(upper)
        ann.repo.hand_over()
        numbers = [number, ann.propose()]
        ann.land(numbers[0], lower_button)
        ann.land(numbers[1], "web squash")
        expected |= {lower: "open", upper: "closed"}

    # Two: a fix, and its squashed backport.
    fix = bob.start("xss").finish("xss")
    bob.land(bob.propose(), "merge")
    bob.start("backport", "origin/release").repo.git("cherry-pick", "-x", fix)
    team.land(bob.propose(base="release"), "squash")().ok()
    expected["xss"] = "closed"

    # Nine: three are reverted, each with its handover, while a request that follows that handover is open.
    for turn, (button, undo) in enumerate(
        [("rebase", "merge"), ("web squash", "squash"), ("squash", "rebase")]
    ):
        bob.start(f"risky-{turn}").finish(f"risky-{turn}")
        if turn:
            bob.repo.hand_over()
        landed = bob.land(bob.propose(), button)
        ann.start(f"beside-{turn}").repo.work(f"beside-{turn}")
        ann.repo.hand_over()
        beside = ann.propose()
        bob.revert(landed, undo)
        ann.land(beside)
        expected |= {f"risky-{turn}": "open", f"beside-{turn}": "open"}

    bob.start("last").finish("last")
    bob.repo.hand_over()
    last = bob.propose()
    bob.land(last, "merge")

    newcomer = team.pull().clone("newcomer", "--single-branch", install=False)
    assert (last, newcomer.states()) == (30, expected | {"last": "closed"})
    assert newcomer.json("check")["findings"] == []
