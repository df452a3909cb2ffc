"""Random, real git use. After each step the product's verdict must be the oracle's."""

import random
import re
import time
from collections import Counter

from harness import handover_text, message
from model.oracle import Oracle
from model.views import assert_the_cache_changes_nothing, in_process

KEYS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"]
BRANCHES = ["main", "left", "right"]
FOLDERS = ["handovers", "docs"]


class Player:
    def __init__(self, repo, seed):
        self.repo, self.rng = repo, random.Random(seed)
        self.oracle = Oracle(repo.path)
        self.tally = Counter()
        self.count = 0
        for branch in BRANCHES[1:]:
            repo.git("branch", branch)

    def play(self, steps):
        often = {self.work: 8, self.hand_over: 6, self.switch: 5, self.merge: 3, self.rebase: 2}
        rarely = [self.squash, self.pick, self.revert, self.edit_out, self.delete, self.amend, self.spoil]
        rarely += [self.change_directory]
        moves = often | {self.write_by_hand: 2} | dict.fromkeys(rarely, 1)
        try:
            for self.count in range(steps):
                [move] = self.rng.choices(list(moves), moves.values())
                self.hooks = self.rng.random() < 0.4
                self.other = self.rng.choice(BRANCHES)
                move()
                self.settle()
                self.tally[move.__name__] += 1
                if self.compare() and self.rng.random() < 0.5:
                    self.mend()
        finally:
            self.oracle.close()
        return self.tally

    def git(self, *words):
        # Author dates wander, so that some work is later than a moved closing and some earlier.
        authored = {"GIT_AUTHOR_DATE": f"@{int(time.time()) + self.rng.choice([-9000, -9000, 9000])} +0000"}
        hooks = () if self.hooks else ("-c", "core.hooksPath=/dev/null")
        return self.repo.run("git", *hooks, *words, env={"GIT_EDITOR": "true", **authored})

    def commit(self, threads="none", *options):
        self.repo.git("add", "-A")
        before = self.repo.head
        result = self.git("commit", "--allow-empty", "-m", message(threads), *options)
        if self.hooks and result.code == 0 and not options:
            self.assert_the_gate_let_nothing_in(before)

    def assert_the_gate_let_nothing_in(self, before):
        (_, had), (_, has) = self.oracle.judge(before), self.oracle.judge(self.repo.head)
        brought = {fault for fault in has - had if fault[0] != "erased-thread"}  # an amend may erase
        assert not brought or ("broken-link", None) in had, brought

    def settle(self):
        """Gives up whatever was refused or conflicted."""
        if (self.repo.path / ".git/rebase-merge").exists():
            self.repo.git("rebase", "--abort")
        self.repo.paste("git reset -q --hard && git clean -qfd")

    def work(self):
        self.repo.write(f"work-{self.count}", "x")
        self.commit(self.rng.choice([*KEYS, "none"]))

    def amend(self):
        if self.oracle.commit(self.repo.head).parents:
            self.commit(self.rng.choice(KEYS), "--amend")

    def hand_over(self):
        verbs = [
            self.rng.choice(["--open", "--close", "--close", "--reopen"])
            for _ in range(self.rng.randrange(3))
        ]
        flags = [
            f"{verb}={key}=Text {self.count}."
            for verb, key in zip(verbs, self.rng.sample(KEYS, 2), strict=False)
        ]
        if in_process(self.repo, "new", *flags)["ok"]:
            self.commit()

    def write_by_hand(self):
        names = [path.stem for path in self.files()]
        keys = self.rng.sample(KEYS, self.rng.randrange(5))
        content = {"open": dict.fromkeys(keys[1:], "By hand."), "closed": dict.fromkeys(keys[:1], "By hand.")}
        follows = in_process(self.repo, "status")["heads"][:1] if self.rng.random() < 0.8 else names[:1]
        folder = self.directory() if self.rng.random() < 0.7 else self.rng.choice(FOLDERS)
        self.repo.write(f"{folder}/hand-{self.count}.md", handover_text(follows, **content))
        self.commit(self.rng.choice([*KEYS, "none"]))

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
        """In an order that the random part of an id can't change."""
        paths = self.repo.git(
            "log", "--topo-order", "--format=", "--name-only", "-m", "--", self.directory()
        ).split()
        return [path for name in dict.fromkeys(paths) if (path := self.repo.path / name).exists()]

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

    def switch(self):
        self.repo.switch(self.other)

    def merge(self):
        ours = ["-s", "ours"] if self.rng.random() < 0.15 else []
        self.conclude(self.git("merge", "--no-edit", *ours, self.other))

    def squash(self):
        if self.git("merge", "--squash", self.other).code == 0:
            self.conclude(self.git("commit", "-m", message()))

    def conclude(self, result):
        if result.refused_by == ["two-heads"]:
            self.repo.paste(result.hint)
            self.git("commit", "-m", message())

    def rebase(self):
        self.git("rebase", self.other)

    def pick(self):
        self.git("cherry-pick", f"{self.other}~{self.rng.randrange(2)}")

    def revert(self):
        sha = self.rng.choice(self.repo.git("rev-list", "-4", "HEAD").split())
        if self.oracle.commit(sha).parents:
            self.git("revert", "--no-edit", sha)

    def findings(self):
        found = in_process(self.repo, "check", "HEAD..HEAD")["findings"]
        return [finding for finding in found if finding["severity"] == "error"]

    def compare(self):
        """Returns whether there is a fault."""
        states, faults = self.oracle.judge(self.repo.head)
        story = ("thread", self.rng.choice(KEYS))
        checked, status, listed, _ = assert_the_cache_changes_nothing(
            self.repo, ("check", "HEAD..HEAD"), ("status",), ("threads", "--all"), story
        )
        found, shown = (
            {(f["rule"], f.get("key")) for f in answer["findings"] if f["severity"] == "error"}
            for answer in (checked, status)
        )
        assert shown == found
        threads = {thread["key"]: thread["state"] for thread in listed["threads"]}
        if states is None:
            assert faults <= found
            assert set(threads) == self.oracle.named(self.repo.head)
        else:
            assert (found, threads) == (faults, states)
        self.tally["cached"] += any(self.repo.path.glob(".git/handover/cache/checkpoint-*"))
        self.tally.update({rule for rule, _ in faults})
        return bool(faults)

    def mend(self):
        """Follows the first hint until `check` is green."""
        for _ in range(30):
            if not (findings := self.findings()):
                self.tally["mended"] += 1
                self.compare()
                return
            finding = findings[0]
            if finding["fix"].startswith(("git ", "handover ")):
                self.repo.paste(finding["fix"])
            else:
                self.edit_as_told(finding)
        raise AssertionError(f"the hints don't mend {findings}")

    def edit_as_told(self, finding):
        if finding["rule"] == "reused-key":
            self.repo.edit(finding["path"], f"- `{finding['key']}`:", f"- `{finding['key']}` (reopened):")
        else:
            assert finding["rule"] == "broken-link"
            there = {path.stem for path in self.files()}
            follows = re.search(r"follows: \[(.*)\]", self.repo.read(finding["path"]))
            kept = [name for name in follows[1].split(", ") if name in there]
            self.repo.edit(finding["path"], follows[0], f"follows: [{', '.join(kept)}]")
        self.repo.commit_all(verify=False).ok()
