"""Random, real git use. After each step the product's verdict must be the oracle's."""

import random
import re
import shlex
import time
from collections import Counter
from itertools import product
from unittest.mock import patch

import pygit2
from harness import NO_HOOKS, handover_text, message
from model.forge import PullRequest
from model.history import follows_in
from model.oracle import Oracle
from model.referee import Referee
from model.views import errors_in, in_process

from handover.logbook.upcoming import Upcoming

KEYS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"]
BRANCHES = ["main", "left", "right"]
FOLDERS = ["handovers", "docs"]
# Each merge button, and the configuration of a team that uses it.
BUTTONS = {
    "squash_commits": "squash_merges: true\n",
    "rebase": "",
    "squash_description": "squash_merges: true\nsquash_message: description\n",
    "merge_commit": "",
}
# A team that has set nothing, or `pull_requests`, presses any.
ANY_BUTTON = [*BUTTONS, "squash_title"]
# The button, `joins`, and whether main changes only by pull requests. Consecutive seeds go through them all.
SETTINGS = [
    *product(BUTTONS, ["manual"], [False]),
    *product(["squash_commits", "squash_description", None, None], [None], [False]),
    *product(BUTTONS, [None], [True]),
]


class Player:
    """`care` is the share of moves that run the hooks, and of steps that get the costlier comparisons."""

    def __init__(self, repo, seed, care):
        self.repo, self.rng, self.care = repo, random.Random(seed), care
        self.button, self.joins, self.only_requests = SETTINGS[seed % len(SETTINGS)]
        # Starting git costs more than most moves, so libgit2 does the plumbing.
        self.objects = pygit2.Repository(repo.path)
        self.oracle = Oracle(repo.path)
        self.tally = Counter()
        self.referee = Referee(repo, self.oracle, self.tally)
        self.started = int(time.time())
        self.count, self.hooks, self.other = 0, False, "main"

    @property
    def head(self):
        return str(self.objects.head.target)

    # The oracle knows only what git holds. The conservation test plays what the logbook adds to that.
    @patch.object(Upcoming, "_lost_closings", [])
    def play(self, steps):
        """A step is a move that changed something, and the comparison after it."""
        try:
            self.set_up()
            moves, hints_followed = self.moves(), 0
            while self.tally["steps"] < steps:
                self.count += 1
                self.hooks, self.other = self.sampled(), self.rng.choice(BRANCHES)
                [move] = [self.mend] if hints_followed else self.rng.choices(list(moves), moves.values())
                before = self.head
                if self.only_requests and self.objects.head.shorthand == "main":
                    self.objects.checkout(self.objects.branches[self.rng.choice(BRANCHES[1:])])
                    self.compare()
                    hints_followed = 0
                    continue
                is_a_step = move()
                self.settle()
                if is_a_step or hints_followed or self.head != before:
                    self.tally.update(["steps", f"move {move.__name__}"])
                    self.compare()
                    goes_on = errors_in(self.status) and (hints_followed or self.rng.random() < 0.5)
                    hints_followed = hints_followed + 1 if goes_on else 0
                    assert hints_followed < 30, f"the hints don't mend {errors_in(self.status)[0]}"
        finally:
            self.oracle.close()
        return self.tally

    def set_up(self):
        config = self.repo.read(".handover.yaml")
        config += BUTTONS.get(self.button, "") + "pull_requests: true\n" * self.only_requests
        self.repo.write(".handover.yaml", f"joins: {self.joins}\n{config}" if self.joins else config)
        self.commit()
        self.root = self.head
        for branch in BRANCHES[1:]:
            self.objects.branches.create(branch, self.objects[self.head])
        self.compare()

    def moves(self):
        """With their weights. Some teams are tidy, so that requests stand and pull requests are green."""
        usual = {self.work: 7, self.ask_to_close: 4, self.hand_over: 5, self.switch: 6, self.pull_request: 5}
        usual |= {self.revert: 3, self.backport: 2, self.merge: 2, self.rebase: 1, self.squash: 1}
        rare = [self.pick, self.edit_out, self.delete, self.amend, self.spoil, self.change_directory]
        untidiness = self.rng.choice([0.1, 1, 1])
        rare = dict.fromkeys(rare, untidiness) | {self.write_by_hand: 2 * untidiness}
        return usual | rare | {self.change_joins: untidiness / 4}

    def sampled(self):
        return self.rng.random() < self.care

    def compare(self):
        if self.sampled():
            self.referee.compare_every_view(self.head, self.rng.choice(KEYS))
        self.status = self.referee.compare(self.head)
        # Few steps have a join to compare.
        if self.rng.random() < 10 * self.care:
            self.referee.compare_with_a_real_join(self.head)

    def signature(self, late=0.33):
        """Dates wander, so that work falls before and after the handovers, which are dated now."""
        offset = 9000 if self.rng.random() < late else -9000
        return pygit2.Signature("Tester", "tester@example.com", self.started + offset + self.count, 0)

    def environment(self):
        return {} if self.hooks else NO_HOOKS

    def git(self, *words, late=0.33):
        env = {"GIT_EDITOR": "true", "GIT_AUTHOR_DATE": f"@{self.signature(late).time} +0000"}
        return self.repo.run("git", *words, env=env | self.environment())

    def message(self, threads="none"):
        return message(threads, f"work: step {self.count}")

    def commit(self, text=None, late=0.33):
        """Everything in the work tree. Returns whether the hooks let it in."""
        before, text, index = self.head, text or self.message(), self.objects.index
        index.read()
        index.add_all()
        index.write()
        if not self.hooks:
            author = self.signature(late)
            self.objects.create_commit("HEAD", author, author, text, index.write_tree(), [before])
        elif self.git("commit", "--allow-empty", "-m", text, late=late).code == 0:
            self.referee.assert_the_gate_let_nothing_in(before, self.head)
        return self.head != before

    def settle(self):
        """Gives up whatever was refused or conflicted."""
        (self.repo.path / ".git/handover/logbook").unlink(missing_ok=True)
        if (self.repo.path / ".git/rebase-merge").exists():
            self.repo.git("rebase", "--abort")
        self.objects.index.read()
        if self.objects.status() or any(self.repo.path.glob(".git/[MS]*_MSG")):
            self.repo.git("add", "-A")
            self.repo.git("reset", "-q", "--hard")
            self.objects.index.read()

    def work(self):
        self.repo.write(f"work-{self.count}", f"{self.count}")
        self.commit(self.message(self.rng.choice([*KEYS, "none"])))

    def ask_to_close(self):
        key = self.rng.choice(KEYS)
        text = self.message(key) + f"Closes-Thread: {key}\n"
        self.repo.write(f"work-{self.count}", f"{self.count}")
        assert self.commit(
            text.replace(f"\nThread: {key}", "") if self.rng.random() < 0.3 else text, late=0.8
        )

    def amend(self):
        if self.oracle.commit(self.head).parents:
            self.git("commit", "--amend", "--allow-empty", "-m", self.message(self.rng.choice(KEYS)))

    def hand_over(self):
        before, changes = self.head, {}
        states = self.oracle.judge(before).states or {}
        for key in self.rng.sample(KEYS, self.rng.randrange(3)):
            fitting = {None: ["open"], "closed": ["reopen"]}.get(states.get(key), ["open", "close", "close"])
            changes[key] = self.rng.choice(["open", "close", "reopen"] if self.sampled() else fitting)
        flags = [f"--{verb}={key}=Text {self.count}." for key, verb in changes.items()]
        written = in_process(self.repo, "new", "-m", f"Step {self.count:03}", *flags)
        if not written["ok"]:
            self.referee.assert_new_may_refuse(before, changes)
            return
        if self.sampled():
            assert in_process(self.repo, "new")["id"] == written["id"]
        if self.commit():
            self.referee.assert_new_closed_what_was_asked(before, self.head, written["id"], changes)

    def write_by_hand(self):
        names = [path.stem for path in self.files()]
        keys = self.rng.sample(KEYS, self.rng.randrange(5))
        content = {"open": dict.fromkeys(keys[1:], "By hand."), "closed": dict.fromkeys(keys[:1], "By hand.")}
        if self.rng.random() < 0.5:
            content |= {"base": self.head, "date": time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())}
        heads = [name for name in names if name in self.status["heads"]]
        follows = heads[:1] if self.rng.random() < 0.8 else names[-1:]
        folder = self.directory() if self.rng.random() < 0.7 else self.rng.choice(FOLDERS)
        self.repo.write(f"{folder}/hand-step-{self.count:03}.md", handover_text(follows, **content))
        self.commit(self.message(self.rng.choice([*KEYS, "none"])))

    def change_joins(self):
        config, line = self.repo.read(".handover.yaml"), "joins: manual\n"
        self.repo.write(".handover.yaml", config.replace(line, "") if line in config else line + config)
        self.commit()

    def directory(self):
        return re.search(r"directory: (.*)", self.repo.read(".handover.yaml"))[1]

    def change_directory(self):
        """Mostly the handovers go along. What lay in the new folder becomes a handover either way."""
        old = self.directory()
        [new] = set(FOLDERS) - {old}
        self.repo.edit(".handover.yaml", f"directory: {old}", f"directory: {new}")
        for path in self.files_in(old) if self.rng.random() < 0.8 else ():
            if not any((self.repo.path / new).rglob(path.name)):
                self.repo.write(f"{new}/{path.name}", path.read_bytes())
                path.unlink()
        self.commit()

    def files_in(self, folder):
        return list((self.repo.path / folder).rglob("*.md"))

    def files(self):
        """Latest step first, then those that the product named: an order that no random id can change."""

        def step(path):
            return re.findall(r"step-(\d+)", path.name), re.sub(r"(?m)^[a-z]+: .*", "", path.read_text())

        return sorted(self.files_in(self.directory()), key=step, reverse=True)

    def edit_out(self):
        for path in self.rng.sample(files := self.files(), min(1, len(files))):
            path.write_text(
                re.sub(rf"(?m)^- `{self.rng.choice(KEYS)}`.*\n(?:\n*  .*\n)*", "", path.read_text())
            )
            self.commit()

    def delete(self):
        for path in self.rng.sample(files := self.files()[:3], min(1, len(files))):
            path.unlink()
            self.commit()

    def spoil(self):
        kind = self.rng.choice(["checkpoint", "timeline"])
        for path in sorted(self.repo.path.glob(f".git/handover/cache/{kind}-*"))[-1:]:
            data = path.read_bytes()
            cut = int(self.rng.random() * len(data))
            path.write_bytes(data[:cut] + b"?" + data[cut + 1 :])
            return True
        return False

    def switch(self):
        if self.other != self.objects.head.shorthand:
            self.objects.checkout(self.objects.branches[self.other])

    def is_behind(self):
        return str(self.objects.branches[self.other].target) not in self.oracle.ancestors(self.head)

    def merge(self):
        ours = ["-s", "ours"] if self.rng.random() < 0.15 else []
        if self.is_behind():
            self.conclude(
                self.git(
                    "merge", "-m", f"Merge branch '{self.other}' into step-{self.count}", *ours, self.other
                )
            )

    def squash(self):
        if self.is_behind() and self.git("merge", "--squash", self.other).code == 0:
            listing = self.repo.path / ".git/SQUASH_MSG"
            keeps_it = self.rng.random() < 0.7 and not self.would_squash_a_request_twice(
                self.other, self.head
            )
            kept = f"\n{listing.read_text()}" if keeps_it else ""
            self.conclude(self.git("commit", "-m", self.message() + kept, late=0.8))

    def would_squash_a_request_twice(self, branch, onto):
        """That isn't played: a revert knows such a request by only two of its three subjects."""
        shas = self.oracle.ancestors(str(self.objects.branches[branch].target)) - self.oracle.ancestors(onto)
        return any(request.subjects[1:] for sha in shas for request in self.oracle.commit(sha).requests)

    def conclude(self, result):
        if result.refused_by == ["two-heads"]:
            self.repo.paste(result.hint)
            self.git("commit", "-m", self.message())

    def rebase(self):
        if self.is_behind():
            self.git("rebase", self.other)

    def pick(self):
        if self.is_behind():
            self.git("cherry-pick", f"{self.other}~{self.rng.randrange(2)}")

    def revert(self):
        recent = [self.head]
        while len(recent) < 4 and (parents := self.oracle.commit(recent[-1]).parents):
            recent.append(self.rng.choice(parents))
        # The first two commits hold the configuration.
        recent = [sha for sha in recent if len(self.oracle.ancestors(sha)) > 2]
        if recent:
            [sha] = self.rng.choices(recent, [4 if self.oracle.commit(sha).requests else 1 for sha in recent])
            old = self.objects[sha].message
            # Gitea quotes the old message. That is played for one that lists no other commits.
            by_gitea = self.rng.random() < 0.6
            if not by_gitea or not re.fullmatch(r"(revert \w*\s*)*(work: )?.*\n\nBecause.*\n\n(.+\n)+", old):
                self.git("revert", "--no-edit", "-m1", sha)
            elif self.git("revert", "--no-commit", "-m1", sha).code == 0:
                self.git("commit", "--no-verify", "-m", f"revert {sha}", "-m", f"revert {old}")

    def backport(self):
        """One of the last commits is picked onto the root, and that is merged back."""
        branch, sha = (
            self.objects.head.shorthand,
            self.repo.run("git", "rev-parse", f"HEAD~{self.rng.randrange(6)}"),
        )
        if sha.code or len(self.oracle.commit(sha.stdout.strip()).parents) != 1:
            return
        self.check_out(self.root)
        self.git("cherry-pick", *["-x"] * self.rng.randrange(2), sha.stdout.strip())
        picked = self.head
        self.settle()
        self.objects.checkout(self.objects.branches[branch])
        self.conclude(self.git("merge", "-m", f"Merge branch 'old' into step-{self.count}", picked))

    def pull_request(self):
        current = self.objects.head.shorthand
        branch = self.rng.choice(BRANCHES[1:]) if current == "main" else current
        request = PullRequest(self.objects, branch, self.count, self.signature(late=0.8))
        self.describe(request)
        button = self.rng.choice(ANY_BUTTON) if self.only_requests or not self.button else self.button
        if button == "squash_commits" and self.would_squash_a_request_twice(branch, str(request.base)):
            return False
        if not (landed := request.tree and getattr(request, button)()):
            return False
        trial = request.trial_merge()
        self.check_out(trial)
        errors = request.errors(self.repo)
        self.referee.assert_the_request_was_judged_fairly(request, button, trial, landed, errors)
        if errors:
            self.objects.checkout(self.objects.branches[branch])
            return True
        self.objects.branches["main"].set_target(landed)
        self.objects.checkout(self.objects.branches["main"])
        self.referee.assert_main_is_no_worse(request, landed)
        self.referee.assert_no_key_is_lost_in_silence(request, landed)
        # Mostly the next piece of work starts afresh.
        if self.rng.random() < 0.85:
            self.objects.branches[branch].set_target(landed)
        return True

    def describe(self, request):
        """Now and then the author forgets a line."""
        forgotten = self.rng.choice(request.trailers or [None]) if self.rng.random() < 0.15 else None
        request.describe([line for line in request.trailers if line != forgotten])

    def check_out(self, sha):
        self.objects.checkout_tree(self.objects[sha])
        self.objects.set_head(self.objects[sha].id)

    def mend(self):
        """Follows the first hint, and commits. It is repeated until `status` is green."""
        finding = errors_in(self.status)[0]
        if not finding["fix"].startswith(("git ", "handover ")):
            self.edit_as_told(finding)
        elif self.hooks or "git " in finding["fix"]:
            self.repo.paste(finding["fix"])
        else:
            for command in finding["fix"].split(" && "):
                assert in_process(self.repo, *shlex.split(command, comments=True)[1:])["ok"]
        # A hook may refuse a step that mends only one of several faults.
        self.hooks = False
        self.commit()

    def edit_as_told(self, finding):
        if finding["rule"] == "reused-key":
            self.repo.edit(finding["path"], f"- `{finding['key']}`:", f"- `{finding['key']}` (reopened):")
        elif finding["rule"] == "bad-handover":
            (self.repo.path / finding["path"]).unlink()
        else:
            assert finding["rule"] == "broken-link"
            there = {path.stem for path in self.files()}
            field, follows = follows_in(self.repo.read(finding["path"]))
            kept = [name for name in follows if name in there]
            self.repo.edit(finding["path"], field, f"follows: [{', '.join(kept)}]")
