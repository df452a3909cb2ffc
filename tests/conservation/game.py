"""Random commands and random git use. Each text and owner is a word of its own, and none may get lost."""

import json
import os
import random
import re
from collections import Counter
from typing import NamedTuple
from unittest.mock import patch

from harness import NO_HOOKS, Repo, message
from model.history import follows_in
from model.views import errors_in, in_process

STEPS = 20
KEYS = ["alpha", "bravo", "charlie"]
BRANCHES = ["main", "left", "right"]
# A remark counts only if it says that the words are gone.
SAYS_DROPPED = re.compile(r"(dropped|withdrew|replaced) ")
WORD = re.compile(r"\bw\d+x\b")


class Typed(NamedTuple):
    # None for a title or prose, which belongs to no thread.
    key: str | None
    command: str


class Game:
    """Even seeds join by hand, and odd ones automatically."""

    def __init__(self, repo, seed):
        self.main, self.rng = repo, random.Random(seed)
        self.repo, self.trees = repo, [repo]
        self.joins = ["manual", "automatic"][seed % 2]
        self.count, self.log, self.tally = 0, [], Counter()
        # The words that must be found, and the work tree of each stash.
        self.typed, self.stashes = {}, []

    def play(self, steps):
        with patch.dict(os.environ, NO_HOOKS | {"GIT_EDITOR": "true"}):
            self.main.configure(f"joins: {self.joins}\n")
            for branch in BRANCHES[1:]:
                self.main.git("branch", branch)
            moves = self.moves()
            for move in self.rng.choices(list(moves), moves.values(), k=steps):
                self.tally[move.__name__] += 1
                move()
            lost = self.lost_in(self.gather())
        assert not lost, "\n".join([*self.log, *(f"lost {word}, of {lost[word].command}" for word in lost)])

    def moves(self):
        typing = {self.open: 4, self.update: 6, self.close: 4, self.new: 6, self.join: 1}
        editing = {self.edit_the_head: 1, self.edit_the_draft: 1, self.empty_the_editor: 0.5}
        committing = {self.work: 1, self.ask_to_close: 2, self.commit: 1, self.amend: 1, self.revert: 1}
        moving = {self.switch: 3, self.stash: 1, self.change_worktree: 1}
        joining = {self.merge: 2, self.squash: 1, self.rebase: 1, self.abort: 1.5}
        return typing | editing | committing | moving | joining

    def word(self):
        self.count += 1
        return f"w{self.count}x"

    def git(self, *words):
        done = self.repo.run("git", *words)
        self.log.append(f"{self.repo.path.name}: git {' '.join(words)!r} -> {done.code}")
        return done.code == 0

    def handover(self, *words, keys=()):
        """`keys` has the thread of each word in turn. A refusal must change nothing."""
        before = self.on_disk()
        answer = in_process(self.repo, *words)
        self.log.append(
            f"{self.repo.path.name}: handover {' '.join(words)} -> {answer.get('remarks', answer)}"
        )
        is_written = "commit-failed" in [finding["rule"] for finding in answer.get("findings", ())]
        if answer.get("ok") or is_written:
            given = WORD.findall(" ".join(words))
            self.typed |= {word: Typed(key, self.log[-1]) for word, key in zip(given, keys, strict=True)}
        else:
            self.tally["refused"] += 1
            assert self.on_disk() == before, "\n".join(["a refusal changed something", *self.log])
        for remark in filter(SAYS_DROPPED.match, answer.get("remarks", ())):
            self.excuse(WORD.findall(remark), "printed")
        return answer.get("ok") or is_written

    def excuse(self, words, why):
        self.tally[why] += sum(bool(self.typed.pop(word, None)) for word in words)

    def on_disk(self):
        paths = [*self.repo.path.glob("handovers/*/*"), *self.repo.path.glob(".handover/*")]
        return {path: path.read_bytes() for path in paths}

    def threads(self):
        return {thread["key"]: thread for thread in in_process(self.repo, "threads", "--all")["threads"]}

    def pick(self, *states):
        """Mostly a key that fits, with the thread as the user sees it."""
        threads = self.threads()
        fitting = [key for key in KEYS if threads.get(key, {}).get("state") in states]
        key = self.rng.choice(fitting if fitting and self.rng.random() < 0.9 else KEYS)
        return key, threads.get(key, {})

    def change(self, verb, key, thread, *words):
        """Only an owner may be replaced without a word: the user saw it, and named another."""
        owner = ["--owner", self.word()] if verb != "close" and self.rng.random() < 0.4 else []
        given = WORD.findall(" ".join([*words, *owner]))
        if self.handover(verb, key, *words, *owner, keys=[key] * len(given)) and owner:
            self.excuse(WORD.findall(" ".join(thread.get("items", ()))), "replaced")

    def open(self):
        key, thread = self.pick(None, "closed", "pending")
        self.change("open", key, thread, self.word(), *["--reopen"] * (thread.get("state") == "closed"))

    def update(self):
        key, thread = self.pick("open", "pending")
        lines = [part for _ in range(self.rng.randrange(3)) for part in ("--append", self.word())]
        lines += ["--next", self.word()] * (self.rng.random() < 0.3)
        self.change("update", key, thread, *[f"{self.word()} now"] * (self.rng.random() < 0.3), *lines)

    def close(self):
        key, thread = self.pick("open", "pending")
        into = ["--into", self.rng.choice(KEYS)] if self.rng.random() < 0.15 else []
        self.change("close", key, thread, self.word(), *into)

    def new(self, commit=None):
        flags, keys, threads = [], [], self.threads()
        for key in self.rng.sample(KEYS, self.rng.choice([0, 0, 1, 2])):
            fitting = {None: ["open"], "closed": ["reopen"]}.get(threads.get(key, {}).get("state"))
            flags += [f"--{self.rng.choice(fitting or ['open', 'close'])}", f"{key}={self.word()}"]
            keys.append(key)
        for _ in range(self.rng.choice([0, 0, 1, 2])):
            flags += ["-m", self.word()]
            keys.append(None)
        commits = self.rng.random() < 0.55 if commit is None else commit
        self.handover("new", *flags, *["--commit"] * commits, keys=keys)

    def join(self):
        self.handover("merge", *["--commit"] * (self.rng.random() < 0.7))

    def edited(self, path):
        """Adds a word to an open entry's text, or gives an owner to one that has none."""
        entries = list(re.finditer(r"(?m)^- `(\w+)`( \([^\d].*?\))?: .*", path.read_text()))
        if not entries:
            return {}
        entry, word = self.rng.choice(entries), self.word()
        is_owner = not entry[2] and self.rng.random() < 0.5
        line = entry[0].replace("`: ", f"` (owner {word}): ", 1) if is_owner else f"{entry[0]} {word}"
        path.write_text(path.read_text().replace(entry[0], line, 1))
        self.log.append(f"{self.repo.path.name}: edited {path.name}: {line}")
        return {word: Typed(entry[1], self.log[-1])}

    def uncommitted(self):
        rows = self.repo.git("status", "--porcelain", "--untracked-files=all").splitlines()
        return [self.repo.path / row.split()[-1] for row in rows]

    def edit_the_head(self):
        heads = in_process(self.repo, "status")["heads"]
        if len(heads) == 1 and not self.uncommitted():
            self.typed |= self.edited(self.repo.file_of(heads[0]))
            self.commit()

    def edit_the_draft(self):
        drafts = [path for path in self.uncommitted() if "-join-" not in path.name and path.exists()]
        if len(drafts) == 1:
            self.typed |= self.edited(drafts[0])
            self.handover("new") or self.commit()

    def empty_the_editor(self):
        with patch.dict(os.environ, GIT_EDITOR=": >"):
            assert not self.handover("new", "--edit")

    def work(self, trailer=""):
        name = f"work-{self.word()}"
        self.repo.write(name, name)
        self.git("add", name)
        key = self.rng.choice(KEYS)
        self.git("commit", "-m", message(key, f"work: step {self.count}") + trailer.format(key), name)

    def ask_to_close(self):
        self.work("Closes-Thread: {}\n")

    def commit(self, *options):
        self.git("add", "-A")
        return self.git("commit", "--allow-empty", *options or ("-m", message()))

    def is_shared(self):
        holders = self.repo.git("branch", "--contains", "HEAD").splitlines()
        return len(holders) > 1

    def amend(self):
        if not self.is_shared():
            self.repo.write(f"work-{self.word()}", "")
            self.commit("--amend", "--no-edit")

    def revert(self):
        """That takes back a handover's prose, but not its entries. Hand edits are left alone."""
        recent = self.repo.git("log", "-3", "--format=%H", "--diff-filter=AD", "--", "handovers", "work-*")
        if recent and not self.uncommitted():
            sha = self.rng.choice(recent.split())
            if not self.repo.git("show", "--format=", "--name-only", "--diff-filter=M", sha):
                self.git("revert", "--no-edit", sha) or self.git("revert", "--abort")
                shown = WORD.findall(self.repo.git("show", "--format=", sha))
                self.excuse([w for w in shown if w in self.typed and not self.typed[w].key], "reverted prose")

    def other_branch(self):
        return self.rng.choice([name for name in self.branches() if name != self.branch()])

    def branch(self):
        return self.repo.git("branch", "--show-current")

    def branches(self):
        return [*BRANCHES, *["second"] * (len(self.trees) > 1)]

    def switch(self):
        self.git("switch", self.other_branch())

    def stash(self):
        if self.stashes[-1:] == [self.repo]:
            self.unstash()
        elif self.uncommitted() and self.git("stash", "--include-untracked"):
            self.stashes.append(self.repo)

    def unstash(self):
        self.repo = self.stashes.pop()
        self.git("stash", "pop")

    def change_worktree(self):
        if len(self.trees) == 1:
            path = self.main.path.with_name(f"{self.main.path.name}-second")
            self.git("worktree", "add", "-b", "second", str(path))
            self.trees.append(Repo(path))
        self.repo = self.trees[self.repo is self.main]

    def merge(self, branch=None):
        if self.git("merge", "--no-edit", branch or self.other_branch()):
            return True
        self.git("merge", "--abort")
        return False

    def squash(self):
        if not self.uncommitted():
            is_clean = self.git("merge", "--squash", self.other_branch())
            (is_clean and self.git("commit", "--no-edit")) or self.git("reset", "--merge")

    def rebase(self):
        """Not over a merge commit: git throws away what only that holds."""
        onto = self.other_branch()
        if not self.repo.git("rev-list", "--merges", f"{onto}..HEAD"):
            self.git("rebase", onto) or self.git("rebase", "--abort")

    def abort(self):
        """Hands over in the middle of a merge or a rebase, and then gives that up."""
        operation, other = self.rng.choice(["merge", "rebase"]), self.other_branch()
        stopping = (
            ["--no-ff", "--no-commit"] if operation == "merge" else ["--force-rebase", "--exec", "false"]
        )
        self.git(operation, *stopping, other)
        state = self.repo.git(
            "rev-parse", "--git-path", {"merge": "MERGE_HEAD"}.get(operation, "rebase-merge")
        )
        if (self.repo.path / state).exists():
            self.update()
            self.new(commit=False)
            self.git("add", "-A")
            if operation == "rebase" and self.rng.random() < 0.5:
                self.commit()
            assert self.git(operation, "--abort"), "\n".join(self.log)

    def hand_over(self):
        """By the hints, which must get there."""
        for _ in range(4):
            if self.handover("new", "--commit") and not self.uncommitted():
                return
            for finding in errors_in(in_process(self.repo, "status"))[:1]:
                self.log.append(finding["fix"])
                self.unlink(finding["path"]) if finding["fix"].startswith("edit") else self.repo.paste(
                    finding["fix"]
                )
            self.commit()
        raise AssertionError("\n".join(["`new` can't be made to work", *self.log]))

    def unlink(self, path):
        """For a draft that was taken to another branch, and committed there with the hooks off."""
        self.repo.edit(path, follows_in(self.repo.read(path))[0], "follows: []")

    def gather(self):
        """Brings all work onto one branch, and yields that; before it, each branch that conflicts."""
        for tree in self.trees:
            self.repo = tree
            self.hand_over()
        while self.stashes:
            self.unstash()
            self.hand_over()
        self.repo = self.main
        for branch in self.branches():
            if not self.merge(branch):
                self.tally["conflicts"] += 1
                self.git("switch", "--detach", branch)
                yield
                self.git("switch", "-")
        self.hand_over()
        yield

    def lost_in(self, places):
        found = set()
        for _ in places:
            stories = {key: json.dumps(in_process(self.repo, "thread", key)) for key in KEYS}
            for word, (key, _) in self.typed.items():
                hits = in_process(self.repo, "search", word)["results"]
                if key is None and "handover" in [hit["kind"] for hit in hits]:
                    found.add(word)
                # A fold moves the words to another thread.
                if any(word in stories[hit["key"]] for hit in hits if hit["kind"] == "thread"):
                    found.add(word)
        self.tally["found"] += len(found & self.typed.keys())
        return {word: typed for word, typed in self.typed.items() if word not in found}
