"""What the player does with git alone: above all, each way in which work gets thrown away."""

import os
from collections import Counter
from unittest.mock import patch

from harness import Repo, message
from model.views import in_process

KEYS = ["alpha", "bravo", "charlie"]


class GitMoves:
    def __init__(self, repo, rng):
        self.main, self.repo, self.trees, self.rng = repo, repo, [repo], rng
        self.count, self.log, self.tally = 0, [], Counter()
        # The work tree of each stash; the keys that only a commit named; and the files that were reverted.
        self.stashes, self.named, self.reverted = [], set(), set()

    def set_up(self):
        self.start = self.main.head
        self.server = Repo.create(self.main.path.with_name("server.git"), "--bare")
        self.git("remote", "add", "origin", str(self.server.path))
        if self.rng.random() < 0.5:
            self.git("push", "origin", "main")
        for branch in ("left", "right"):
            self.git("branch", branch)

    def git_moves(self):
        moving = {
            self.switch: 3,
            self.stack: 1.5,
            self.rename: 0.7,
            self.add_worktree: 1.5,
            self.change_tree: 1.5,
        }
        joining = {self.merge: 1.5, self.squash: 1, self.rebase: 1, self.squash_on_the_forge: 1.5}
        rewriting = {self.amend: 1, self.fixup: 1.5, self.reset: 1.5, self.uncommit: 1.5}
        dropping = {self.remove_worktree: 2, self.delete_branch: 1.5, self.clean: 0.7, self.stash: 1}
        return moving | joining | rewriting | dropping

    def word(self):
        self.count += 1
        return f"w{self.count}x"

    def git(self, *words):
        done = self.repo.run("git", *words)
        self.log.append(f"{self.repo.path.name}: git {' '.join(words)!r} -> {done.code}")
        return done.code == 0

    def uncommitted(self):
        rows = self.repo.git("status", "--porcelain", "--untracked-files=all").splitlines()
        return [self.repo.path / row.split()[-1] for row in rows]

    def branch(self):
        return self.repo.git("branch", "--show-current")

    def other_branch(self):
        names = self.repo.git("branch", "--format=%(refname:short)").split()
        return self.rng.choice([name for name in names if name != self.branch()] or ["main"])

    def mains(self):
        return self.repo.git(
            "for-each-ref", "--format=%(refname)", "refs/heads/main", "refs/remotes/*/main"
        ).split()

    def files_in(self, *tips):
        """Those that any of their commits has added."""
        return set(self.repo.git("log", "--format=", "--name-only", "--diff-filter=A", *tips, "--").split())

    def work_on(self, key):
        """The files that this branch's own commits on the thread added."""
        own = [] if self.branch() == "main" else [f"^{name}" for name in self.mains()]
        named = ["--no-merges", f"--grep=^Thread: {key}$"]
        return {name for name in self.files_in(*named, "HEAD", *own) if name.startswith(f"work-{key}")}

    def work(self, key=None, subject=None, trailer=""):
        key = key or self.rng.choice([*KEYS, f"key-{self.count}"])
        name = f"work-{key}-{self.word()}"
        self.repo.write(name, name)
        self.git("add", name)
        if self.git("commit", "-m", message(key, subject or f"work: step {self.count}") + trailer, name):
            self.named.update({key} - set(KEYS))
        return name

    def commit(self, *options):
        self.git("add", "-A")
        return self.git("commit", "--allow-empty", *options or ("-m", message()))

    def can_rewrite(self, commits):
        """Never the set-up, nor what is published as the default branch."""
        floor = [*self.mains()[1:], self.start]
        return int(self.repo.git("rev-list", "--count", "--first-parent", "HEAD", "--not", *floor)) >= commits

    def amend(self):
        if self.can_rewrite(1):
            self.repo.write(f"work-{self.word()}", "")
            self.commit("--amend", "--no-edit")

    def fixup(self):
        is_straight = self.can_rewrite(2) and not self.repo.git("rev-list", "--merges", "HEAD~2..")
        if is_straight and not self.uncommitted():
            with patch.dict(os.environ, GIT_SEQUENCE_EDITOR="sed -i.bak 2s/pick/fixup/"):
                self.git("rebase", "-i", "HEAD~2") or self.git("rebase", "--abort")

    def reset(self):
        if self.can_rewrite(commits := self.rng.choice([1, 1, 2])):
            self.git("reset", "--hard", f"HEAD~{commits}")

    def uncommit(self):
        """Only a handover's own commit, which another branch may still have."""
        if self.can_rewrite(1) and self.repo.git("log", "-1", "--format=%s").startswith("handover: "):
            self.git("reset", "HEAD^")

    def revert(self):
        """Hand edits are left alone."""
        recent = self.repo.git(
            "log", "-3", "--format=%H", "--diff-filter=AD", f"{self.start}..", "--", "handovers", "work-*"
        )
        if recent and not self.uncommitted():
            sha = self.rng.choice(recent.split())
            if not self.repo.git("show", "--format=", "--name-only", "--diff-filter=M", sha):
                self.git("revert", "--no-edit", sha) or self.git("revert", "--abort")
                self.reverted.update(self.repo.git("show", "--format=", "--name-only", sha).split())

    def switch(self):
        self.git("switch", self.other_branch())

    def stack(self):
        """Names get reused."""
        self.git("switch", "-c", self.rng.choice(["left", "right", "upper"]))

    def rename(self):
        if (branch := self.rng.choice([self.branch(), self.other_branch()])) != "main":
            self.git("branch", "-m", branch, f"renamed-{self.word()}")

    def delete_branch(self):
        if (branch := self.other_branch()) != "main":
            self.git("branch", "-D", branch)

    def add_worktree(self):
        """So do paths."""
        name = self.rng.choice(["second", "third"])
        path = self.main.path.with_name(name)
        if self.git("worktree", "add", "-B", name, str(path)):
            self.trees.append(Repo(path))
            self.repo = self.trees[-1]

    def change_tree(self):
        self.repo = self.rng.choice(self.trees)

    def remove_worktree(self):
        if trees := [tree for tree in self.trees[1:] if tree not in self.stashes]:
            self.repo = tree = self.rng.choice(trees)
            branch, self.repo = self.branch(), self.main
            assert self.git("worktree", "remove", "--force", str(tree.path))
            self.trees.remove(tree)
            if branch != "main" and self.rng.random() < 0.6:
                self.git("branch", "-D", branch)

    def clean(self):
        self.git("clean", "-ffdx")

    def stash(self):
        if self.stashes[-1:] == [self.repo]:
            self.unstash()
            return
        before = self.repo.git("stash", "list")
        if self.git("stash", "--all") and self.repo.git("stash", "list") != before:
            self.stashes.append(self.repo)

    def unstash(self):
        self.repo = self.stashes.pop()
        self.git("stash", "pop") or self.git("stash", "drop")

    def merge(self, branch=None):
        if self.git("merge", "--no-edit", branch or self.other_branch()):
            return True
        self.git("merge", "--abort")
        return False

    def squash(self):
        if not self.uncommitted():
            is_clean = self.git("merge", "--squash", self.other_branch())
            wording = self.rng.choice([["--no-edit"], ["-m", "A title alone"]])
            (is_clean and self.git("commit", *wording)) or self.git("reset", "--merge")

    def squash_on_the_forge(self):
        """To the title. The branch is then deleted there, and here, and pruned before or after the fetch."""
        branch, server = self.branch(), self.server
        if branch == "main" or not self.git("push", "origin", "main", f"+{branch}"):
            return
        in_process(self.repo, "status")
        merged = server.run("git", "merge-tree", "--write-tree", "main", branch)
        if merged.code == 0 and merged.stdout.strip() != server.git("rev-parse", "main^{tree}"):
            squash = server.git("commit-tree", "-p", "main", "-m", "A title (#1)", merged.stdout.strip())
            server.git("update-ref", "refs/heads/main", squash)
        server.git("branch", "-D", branch)
        if self.git("switch", "main"):
            self.git("branch", "-D", branch)
        if self.rng.random() < 0.5:
            self.git("remote", "prune", "origin")
            self.new()
        self.git("fetch", "--prune")
        if self.branch() == "main":
            self.merge("origin/main")

    def rebase(self):
        """Not over a merge commit: git throws away what only that holds."""
        onto = self.other_branch()
        if self.branch() != "main" and not self.repo.git("rev-list", "--merges", f"{onto}..HEAD"):
            self.git("rebase", onto) or self.git("rebase", "--abort")
