"""Holding the product to the oracle, and to the promises that compare two moments."""

import os
import re
from unittest.mock import patch

from harness import NO_HOOKS
from model.oracle import BAD_HANDOVER, BROKEN_LINK
from model.views import assert_the_cache_changes_nothing, faults_however_grave, faults_in, in_process


def agree(found, expected):
    """The long run has no pytest to show both sides."""
    assert found == expected, f"\n   found {found}\nexpected {expected}"


def _closing(threads):
    return {thread["key"]: thread["closing"] for thread in threads if thread.get("closing")}


def _agree_on_requests(threads, verdict):
    """Of a commit and its copies, any may be named."""
    closing = _closing(threads)
    agree(closing.keys(), verdict.closing.keys())
    assert all(sha in verdict.closing[key] for key, sha in closing.items()), (closing, verdict.closing)


def _states(listed):
    return {thread["key"]: thread["state"] for thread in listed["threads"]}


class Referee:
    """The tally counts what was met, so that a run can show that it tried each promise."""

    def __init__(self, repo, oracle, tally):
        self.repo, self.oracle, self.tally = repo, oracle, tally

    def compare(self, head):
        """For every step. Returns what `status` said."""
        verdict, status = self.oracle.judge(head), in_process(self.repo, "status")
        self.tally.update({f"fault {rule}" for rule, _ in verdict.faults})
        self.tally["cached"] += any(self.repo.path.glob(".git/handover/cache/checkpoint-*"))
        if verdict.states is None:
            assert verdict.faults <= faults_however_grave(status)
            return status
        recovered = self._recovered(status["pending"], head)
        live = {t["key"]: s for s in ("open", "pending") for t in status[s] if t["key"] not in recovered}
        agree(faults_however_grave(status), verdict.faults)
        if not self.oracle.commit(head).pull_requests:
            agree(faults_in(status), verdict.faults)
        agree(set(status["heads"]), verdict.heads)
        agree(live, {key: state for key, state in verdict.states.items() if state != "closed"})
        _agree_on_requests(status["open"] + status["pending"], verdict)
        self.tally["a reverted thread"] += any("reverted" in thread for thread in status["pending"])
        self.tally["a deleted link"] += bool(verdict.deleted)
        self.tally["a withdrawn closing"] += bool(verdict.withdrawn)
        self.tally["a closing to repeat"] += bool(verdict.repeated)
        self.tally["a request stands"] += bool(verdict.closing)
        self.tally["an unwritten join"] += self._shows_a_join(head)
        return status

    def _recovered(self, threads, head):
        """Keys that only a landed or a rewritten commit named. What has landed is beyond the oracle."""
        keys = {thread["key"] for thread in threads} - self.oracle.named(head)
        tips = self.repo.git("rev-list", "--no-walk", "--all", "--reflog").split() if keys else ()
        assert keys <= set().union(*map(self.oracle.named, tips)), f"no commit named {keys}"
        self.tally["a recovered key"] += bool(keys)
        return keys

    def _shows_a_join(self, head):
        return self.oracle.commit(head).automatic and len(self.oracle.judge(head).heads or ()) > 1

    def compare_every_view(self, head, key):
        verdict = self.oracle.judge(head)
        checked, status, listed, story = assert_the_cache_changes_nothing(
            self.repo, ("check", "HEAD..HEAD"), ("status",), ("threads", "--all"), ("thread", key)
        )
        self.tally["compared without the cache"] += 1
        agree(faults_in(checked), faults_in(status))
        recovered = dict.fromkeys(self._recovered(listed["threads"], head), "pending")
        agree(_states(listed).keys(), self.oracle.named(head) | recovered.keys())
        if verdict.states is not None:
            agree(_states(listed), verdict.states | recovered)
            _agree_on_requests(listed["threads"], verdict)
            if key in verdict.states:
                agree(
                    (story["state"], story.get("closing")),
                    (verdict.states[key], _closing(listed["threads"]).get(key)),
                )

    def compare_with_a_real_join(self, head):
        if not self._shows_a_join(head):
            return
        shown = in_process(self.repo, "threads", "--all")
        with patch.dict(os.environ, NO_HOOKS):
            assert in_process(self.repo, "merge", "--commit")["ok"]
        joined = in_process(self.repo, "threads", "--all")
        agree(_states(shown), _states(joined))
        assert _states(joined).items() >= self.oracle.judge(self.repo.head).states.items()
        agree(_closing(shown["threads"]), _closing(joined["threads"]))
        self.repo.git("reset", "-q", "--hard", head)
        self.tally["compared with a real join"] += 1

    def _brought(self, before, after):
        had, has = self.oracle.judge(before).faults, self.oracle.judge(after).faults
        return set() if had & {BAD_HANDOVER, BROKEN_LINK} else has - had

    def assert_the_gate_let_nothing_in(self, before, after):
        # No hook can tell a commit from an amend, which may erase.
        assert {rule for rule, _ in self._brought(before, after)} <= {"erased-thread"}
        self.tally["passed the hooks"] += 1

    def assert_new_may_refuse(self, head, changes):
        verdict = self.oracle.judge(head)
        if verdict.states is not None and ("two-heads", None) not in verdict.faults:
            fitting = {"open": (None, "open", "pending"), "close": ("open", "pending"), "reopen": ("closed",)}
            # An erased key may count as closed, by the entry that it comes back with.
            assert any(
                verdict.states.get(key) not in fitting[verb] or ("erased-thread", key) in verdict.faults
                for key, verb in changes.items()
            ), f"new refused {changes}"

    def assert_new_closed_what_was_asked(self, before, after, name, changes):
        was, entries = self.oracle.judge(before), self.oracle.commit(after).handovers[name].entries
        met = was.closing.keys() - changes.keys()
        closed = {key for key, entry in entries.items() if not entry.is_open}
        asked = met | {key for key, verb in changes.items() if verb == "close"}
        # An erased key comes back with its last entry, which may be a closing one.
        restored = {key for rule, key in was.faults if rule == "erased-thread"} - changes.keys()
        agree(closed - (restored - met), asked | (was.repeated - changes.keys()))
        for key in met - restored:
            subjects = (self.oracle.commit(sha).subject.partition(": ")[2] for sha in was.closing[key])
            assert any(subject in entries[key].text for subject in subjects)
        now = self.oracle.judge(after)
        agree((now.faults, now.heads, now.closing), (set(), {name}, {}))
        assert "pending" not in now.states.values()
        self.tally["requests met"] += len(met)

    def assert_the_request_was_judged_fairly(self, request, button, trial, landed, errors):
        """It is refused for what it brings in, and not without a reason."""
        self.tally[f"{button} {'refused' if errors else 'green'}"] += 1
        asked, made = self.oracle.commit, self.oracle.commit(landed)
        if not errors:
            agree(self._brought(str(request.base), trial), set())
        if ("deleted-handover", None) in errors:
            on_main = {
                name for sha in self.oracle.ancestors(str(request.base)) for name in asked(sha).handovers
            }
            assert self.oracle.judge(trial).states is None or self.oracle.judge(trial).deleted - on_main
            return
        is_told = "squash_merges" in self.repo.read(".handover.yaml")
        if button.startswith("squash") and is_told and not made.pull_requests:
            # Only a description has a place for a merge commit's lines.
            carried = request.with_merges if button == "squash_description" else request.commits
            commits = [asked(str(commit.id)) for commit in carried]
            reverted = set().union(*(commit.reverts for commit in commits))
            standing = {
                r.key for commit in commits for r in commit.requests if reverted.isdisjoint(r.subjects)
            }
            keys = set().union(*(commit.keys for commit in commits))
            loses_a_line = not (keys <= made.keys and standing <= {r.key for r in made.requests})
            assert errors or not loses_a_line, "a line was lost in the squash"
            names_nothing = not any("Thread:" in commit.message for commit in request.commits)
            if loses_a_line or names_nothing or self.oracle.judge(landed).faults:
                return
        if made.pull_requests and is_told:
            return  # those settings refuse what their own button would lose
        assert not errors or self.oracle.judge(trial).faults, f"refused for no reason: {errors}"

    def assert_no_key_is_lost_in_silence(self, request, landed):
        lost = request.lost_lines(self.repo)
        keys = set().union(*(self.oracle.commit(str(commit.id)).keys for commit in request.with_merges))
        missing = keys.union(re.findall(r"Thread: (\w+)", request.description)) - self.oracle.named(landed)
        assert {("lost-line", key) for key in missing - {"none"}} <= lost, f"{missing} went in silence"
        undone = set().union(*(self.oracle.keys_undone_by(str(commit.id)) for commit in request.commits))
        assert {key for _, key in lost} <= keys | undone, f"{lost} was never there"
        self.tally["lost lines named"] += len(lost)

    def assert_main_is_no_worse(self, request, landed):
        """Whichever button was pressed."""
        base = str(request.base)
        had, errors = self.oracle.judge(base).faults, request.errors_on_main(self.repo, landed)
        if self._lands_a_handover_that_hides_its_move(base, landed):
            errors = {(rule, key) for rule, key in errors if rule != "unlisted-thread"}
        if not had & {BAD_HANDOVER, BROKEN_LINK}:
            assert errors <= had, f"main is red after a green pull request: {errors - had}"
        self.tally["a button's fault only warned"] += bool(self._brought(base, landed))

    def _lands_a_handover_that_hides_its_move(self, base, landed):
        """Under `joins: manual`, one without `base` answers for whatever a rebase puts beneath it."""
        before, after = self.oracle.commit(base), self.oracle.commit(landed)
        new = [each for name, each in after.handovers.items() if name not in before.handovers]
        return not after.automatic and any(not (each.base or each.is_join) for each in new)
