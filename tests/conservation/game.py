"""Random commands and random git use. Each text and owner is a word of its own, and none may get lost.

The player also fails if a thread is closed by work that is not there, or if an entry says a word twice.
"""

import json
import os
import random
import re
import shutil
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from conservation.git_moves import KEYS, GitMoves
from model.history import follows_in
from model.views import errors_in, in_process

STEPS = 24
# A thread that only ever gains lines, so each must end up in its entry.
DIARY = "diary"
WORD = re.compile(r"\bw\d+x\b")
ENTRY = re.compile(r"(?m)^- `([\w-]+)`( \(\d)?.*(?:\n(?: .*|(?=\n )))*")


class Typed(NamedTuple):
    # None for a title or prose, which belongs to no thread.
    key: str | None
    command: str
    # An edit that only git was told of lasts as long as its commit.
    is_only_in_git: bool = False
    # A claim ends with its worktree.
    is_owner: bool = False


class Game(GitMoves):
    """Even seeds join by hand, and odd ones automatically."""

    def __init__(self, repo, seed):
        super().__init__(repo, random.Random(seed))
        self.joins = ["manual", "automatic"][seed % 2]
        # The words that must be found; and for the reason of each closing, the files of the work it rests on.
        self.typed, self.closings = {}, {}
        # During a merge or a rebase, the commits that it is bringing together.
        self.midway = []
        self.in_edited_lines = set()

    def play(self, steps):
        with patch.dict(os.environ, self.without_gates() | {"GIT_EDITOR": "true"}):
            self.main.configure(f"joins: {self.joins}\n")
            self.handover("new", "--open", f"{DIARY}=Begun.", "--commit")
            self.set_up()
            moves = self.moves()
            for move in self.rng.choices(list(moves), moves.values(), k=steps):
                self.tally[move.__name__] += 1
                move()
            lost = self.lost_in(self.gather())
        assert not lost, "\n".join([*self.log, *lost])

    def without_gates(self):
        """Only the hooks that record commits run, so that any state can be reached."""
        folder = self.main.path / ".git/recording-hooks"
        folder.mkdir()
        for hook in self.main.path.glob(".git/hooks/post-*"):
            shutil.copy(hook, folder)
        return {"GIT_CONFIG_PARAMETERS": f"'core.hooksPath={folder}'"}

    def moves(self):
        typing = {self.open: 3, self.update: 4, self.write_diary: 4, self.close: 4, self.undo: 1}
        writing = {self.new: 6, self.join: 1, self.open_another: 1.5}
        editing = {self.edit_the_head: 1, self.edit_the_draft: 1, self.empty_the_editor: 0.3}
        committing = {self.work: 4, self.ask_to_close: 2, self.commit: 1, self.revert: 1, self.abort: 1}
        return typing | writing | editing | committing | self.git_moves()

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
        if words[0] == "new" and answer.get("markdown"):
            self.check(answer["markdown"])
        return (answer.get("ok") or is_written) and answer

    def check(self, markdown):
        for entry in ENTRY.finditer(markdown):
            # A commit's subject may serve as both the reason and the last text.
            words = WORD.findall(entry[0].replace("work: finish w", ""))
            if "On the other side" in entry[0]:  # a join keeps both forms of a line that one side edited
                words = [word for word in words if word not in self.in_edited_lines]
            # A fold repeats a thread's text if that was reopened and folded again, as its user asked.
            repeats = len(words) > len(set(words)) and not re.search(r"From `\w+`( \(.*\))?:", entry[0])
            assert not repeats, "\n".join([*self.log, "a word is written twice:", entry[0]])
            reason = WORD.search(entry[0].partition(": ")[2])
            if entry[2] and reason and reason[0] in self.closings:
                absent = (
                    self.closings[reason[0]]
                    - self.reverted
                    - self.files_in("HEAD", *self.mains(), *self.midway)
                )
                assert not absent, "\n".join([*self.log, f"closed without {absent}:", entry[0]])

    def excuse(self, words, why):
        self.tally[why] += sum(bool(self.typed.pop(word, None)) for word in words)

    def on_disk(self):
        paths = [*self.repo.path.glob("handovers/*/*"), *self.repo.path.glob(".handover/*")]
        logbook = self.main.path / ".git/handover/logbook"
        typed = logbook.read_bytes().count(b'"kind":"typed"') if logbook.exists() else 0
        return typed, {path: path.read_bytes() for path in paths}

    def threads(self):
        return {thread["key"]: thread for thread in in_process(self.repo, "threads", "--all")["threads"]}

    def pick(self, *states):
        """Mostly a key that fits, with the thread as the user sees it."""
        threads = self.threads()
        fitting = [key for key in KEYS if threads.get(key, {}).get("state") in states]
        key = self.rng.choice(fitting if fitting and self.rng.random() < 0.9 else KEYS)
        return key, threads.get(key, {})

    def change(self, verb, key, *words):
        owner = ["--owner", self.word()] if verb != "close" and self.rng.random() < 0.4 else []
        given = WORD.findall(" ".join([*words, *owner]))
        return self.handover(verb, key, *words, *owner, keys=[key] * len(given))

    def open(self):
        key, thread = self.pick(None, "closed", "pending")
        self.change("open", key, self.word(), *["--reopen"] * (thread.get("state") == "closed"))

    def update(self):
        key, _ = self.pick("open", "pending")
        lines = [part for _ in range(self.rng.randrange(3)) for part in ("--append", self.word())]
        lines += ["--next", self.word()] * (self.rng.random() < 0.3)
        self.change("update", key, *[f"{self.word()} now"] * (self.rng.random() < 0.3), *lines)

    def write_diary(self):
        self.handover("update", DIARY, "--append", self.word(), keys=[DIARY])

    def open_another(self):
        key = f"key-{self.count}"
        self.handover("open", key, self.word(), keys=[key])

    def close(self):
        key, _ = self.pick("open", "pending")
        into = ["--into", self.rng.choice(KEYS)] if self.rng.random() < 0.15 else []
        self.change("close", key, self.reason_to_close(key), *into)

    def reason_to_close(self, key):
        word = self.word()
        self.closings[word] = self.work_on(key)
        return word

    def undo(self):
        """The one way to be rid of a word."""
        answer = in_process(self.repo, *self.rng.choice([["undo"], ["undo"], ["undo"], ["new", "--discard"]]))
        self.log.append(f"{self.repo.path.name}: took back {answer}")
        said = " ".join(answer.get("remarks", ()))
        self.excuse(WORD.findall(said), "taken back")
        self.named -= set(re.findall(r"key-\d+", said))

    def new(self, commit=None):
        flags, keys, threads = [], [], self.threads()
        for key in self.rng.sample(KEYS, self.rng.choice([0, 0, 1, 2])):
            fitting = {None: ["open"], "closed": ["reopen"]}.get(threads.get(key, {}).get("state"))
            verb = self.rng.choice(fitting or ["open", "close"])
            flags += [f"--{verb}", f"{key}={self.reason_to_close(key) if verb == 'close' else self.word()}"]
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
        self.in_edited_lines.update(WORD.findall(entry[0]))
        path.write_text(path.read_text().replace(entry[0], line, 1))
        self.log.append(f"{self.repo.path.name}: edited {path.name}: {line}")
        return {word: Typed(entry[1], self.log[-1], is_owner=is_owner)}

    def edit_the_head(self):
        heads = in_process(self.repo, "status")["heads"]
        if len(heads) == 1 and any(self.repo.path.rglob(f"{heads[0]}.md")) and not self.uncommitted():
            self.typed |= only_in_git(self.edited(self.repo.file_of(heads[0])))
            self.commit()

    def edit_the_draft(self):
        drafts = [path for path in self.uncommitted() if "-join-" not in path.name and path.exists()]
        if len(drafts) == 1:
            edit = self.edited(drafts[0])
            if self.handover("new"):
                self.typed |= edit
            else:
                self.typed |= only_in_git(edit)
                self.commit()

    def empty_the_editor(self):
        with patch.dict(os.environ, GIT_EDITOR=": >"):
            assert not self.handover("new", "--edit")

    def ask_to_close(self):
        key, word = self.rng.choice(KEYS), self.word()
        self.closings[word] = {self.work(key, f"work: finish {word}", f"Closes-Thread: {key}\n")}

    def abort(self):
        """Hands over in the middle of a merge or a rebase, and then gives that up."""
        operation, other = self.rng.choice(["merge", "rebase"]), self.other_branch()
        stopping = (
            ["--no-ff", "--no-commit"] if operation == "merge" else ["--force-rebase", "--exec", "false"]
        )
        self.midway = [self.repo.head, other]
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
        self.midway = []

    def hand_over(self):
        """By the hints, which must get there."""
        for _ in range(4):
            if self.handover("new", "--commit") and not self.uncommitted():
                return
            for finding in (
                errors_in(in_process(self.repo, "new", "--dry-run"))[:1]
                or errors_in(in_process(self.repo, "status"))[:1]
            ):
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
        self.git("fetch", "--prune")
        for tree in self.trees:
            self.repo = tree
            self.hand_over()
        while self.stashes:
            self.unstash()
            self.hand_over()
        self.repo = self.main
        for branch in self.repo.git(
            "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"
        ).split():
            if not self.merge(branch):
                self.tally["conflicts"] += 1
                self.git("switch", "--detach", branch)
                yield
                self.git("switch", "-")
        self.hand_over()
        yield

    def lost_in(self, places):
        """Every word must be found. The diary's words and each key must also be in sight, unasked."""
        found, in_sight = set(), ""
        for _ in places:
            stories = cache(lambda key: json.dumps(in_process(self.repo, "thread", key)))
            in_sight += json.dumps(in_process(self.repo, "status")).replace("\\n", " ")
            for word, (key, *_) in self.typed.items():
                hits = [] if word in found else in_process(self.repo, "search", word)["results"]
                if key is None and "handover" in [hit["kind"] for hit in hits]:
                    found.add(word)
                # A fold moves the words to another thread.
                if any(word in stories(hit["key"]) for hit in hits if hit["kind"] == "thread"):
                    found.add(word)
        committed = self.repo.git("log", "-p", "--branches", "--remotes", "--", "handovers")
        self.excuse(
            [w for w, one in self.typed.items() if one.is_only_in_git and w not in committed], "reset edits"
        )
        self.tally["found"] += len(found & self.typed.keys())
        lost = [f"lost {word}, of {typed.command}" for word, typed in self.typed.items() if word not in found]
        keys = {
            typed.key for typed in self.typed.values() if (typed.key or "").startswith("key-")
        } | self.named
        # Nothing replaces those words, though a revert or a later handover may overtake an edit.
        lasting = {word: one for word, one in self.typed.items() if not (one.is_only_in_git or one.is_owner)}
        diary = [word for word, typed in lasting.items() if typed.key == DIARY]
        hidden = [name for name in (*diary, *keys) if not re.search(rf"\b{name}\b", in_sight)]
        return lost + [f"{name} is out of sight" for name in hidden]


def only_in_git(words):
    return {word: typed._replace(is_only_in_git=True) for word, typed in words.items()}
