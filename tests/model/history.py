"""Commits and handovers, read from raw git objects. It knows only the forms that the player makes."""

import datetime
import re
import subprocess
from functools import cache
from typing import NamedTuple

import pygit2


class Request(NamedTuple):
    """A `Closes-Thread:` line."""

    key: str
    # The subjects of its commit and of the squashed commits that it lies in, outermost first.
    subjects: tuple


class Commit(NamedTuple):
    parents: tuple
    authored: int
    subject: str
    keys: frozenset
    requests: tuple
    # The ids and the subjects of the commits that it says it reverts.
    reverts: frozenset
    # Whether it is a revert and nothing else; and whether it says that it was picked.
    only_reverts: bool
    is_picked: bool
    automatic: bool
    pull_requests: bool
    handovers: dict
    # The folder and the blob of each.
    files: dict
    # As after a merge, once both sides have put the same handover in different folders.
    holds_an_id_twice: bool


class Entry(NamedTuple):
    # "open", "reopened" or "closed".
    kind: str
    text: str

    @property
    def is_open(self):
        return self.kind != "closed"

    def says_the_same_as(self, other):
        return (self.is_open, self.text) == (other.is_open, other.text)


class Handover(NamedTuple):
    follows: tuple
    base: str | None
    date: float | None
    entries: dict

    @property
    def is_join(self):
        return len(self.follows) > 1


class History:
    def __init__(self, path):
        self._git = subprocess.Popen(["git", "cat-file", "--batch"], cwd=path, stdin=-1, stdout=-1)
        self._objects = pygit2.Repository(path)
        for name in ("commit", "rank", "ancestors", "patch", "_read", "_files", "_handover"):
            setattr(self, name, cache(getattr(self, name)))

    def close(self):
        self._git.communicate()

    def _read(self, sha):
        self._git.stdin.write(sha.encode() + b"\n")
        self._git.stdin.flush()
        size = int(self._git.stdout.readline().split()[2])
        return self._git.stdout.read(size + 1)[:-1]

    def _entries(self, tree):
        rows = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{20})", self._read(tree))
        return {name.decode(): (mode == b"40000", child.hex()) for mode, name, child in rows}

    def _files(self, sha):
        found = []
        for name, (is_folder, child) in self._entries(sha).items():
            found += self._files(child) if is_folder else [(name[:-3], child)] * name.endswith(".md")
        return found

    def _handover(self, sha):
        text = self._read(sha).decode()
        entries = {}
        for is_closed, section in enumerate(text.split("## Closed threads")):
            for key, items, words in re.findall(r"(?m)^- `(.+?)`([^:]*):(.*(?:\n+  .*)*)", section):
                kind = "closed" if is_closed else "reopened" if "reopened" in items else "open"
                entries[key] = Entry(kind, words.strip())
        base, date = re.search(r"(?m)^base: (.*)", text), re.search(r"(?m)^date: (.*)", text)
        follows = follows_in(text)[1]
        return Handover(
            follows, base and base[1], date and datetime.datetime.fromisoformat(date[1]).timestamp(), entries
        )

    def commit(self, sha):
        header, _, message = self._read(sha).decode().partition("\n\n")
        top = self._entries(header[5:45])
        config = self._read(top[".handover.yaml"][1]).decode()
        folder = re.search(r"(?m)^directory: (.*)", config)[1]
        reverts = re.findall(r'(?m)^[ *]*(?:Revert "(.*)"|(?:This reverts commit|revert) (\w{40}))', message)
        is_revert = bool(re.match(r'Revert "|Reapply "|revert |.*\(#\d+\)\n\nrevert ', message))
        keys = frozenset(re.findall(r"(?m)^ *(?:Closes-)?Thread: (\S+)", message)) - {"none"}
        files = self._files(top[folder][1]) if folder in top else []
        return Commit(
            parents=tuple(re.findall(r"(?m)^parent (\w+)", header)),
            authored=int(re.search(r"(?m)^author .* (\d+) ", header)[1]),
            subject=message.partition("\n")[0],
            keys=keys,
            requests=() if is_revert else tuple(_requests(message)),
            reverts=frozenset(subject or sha for subject, sha in reverts),
            only_reverts=is_revert or bool(reverts and not keys),
            is_picked="(cherry picked from" in message,
            pull_requests="pull_requests: true" in config.splitlines(),
            automatic="joins: manual" not in config.splitlines(),
            handovers={name: self._handover(blob) for name, blob in files},
            files={name: (folder, blob) for name, blob in files},
            holds_an_id_twice=len(dict(files)) < len(files),
        )

    def patch(self, sha):
        """Empty for a merge."""
        commit = self._objects[sha]
        diff = (
            self._objects.diff(*commit.parents, commit, context_lines=0) if len(commit.parents) == 1 else ()
        )
        lines = ((one.delta.new_file.path, line) for one in diff for hunk in one.hunks for line in hunk.lines)
        return sorted((path, line.origin, line.content) for path, line in lines)

    def is_copy(self, one, other):
        first, second = self.commit(one), self.commit(other)
        if one == other or first.authored != second.authored:
            return False
        return first.is_picked or second.is_picked or [] != self.patch(one) == self.patch(other)

    def reverted_by(self, sha):
        """A merge stands for all that it brought in."""
        found = set()
        for target in (name for name in self.commit(sha).reverts if re.fullmatch(r"\w{40}", name)):
            found |= self.ancestors(target) - self.ancestors(self.commit(target).parents[0])
        return found

    def keys_undone_by(self, sha):
        keys = set()
        for target in self.reverted_by(sha):
            if not self.commit(target).only_reverts:
                keys |= (
                    set()
                    if self.commit(target).subject.startswith("handover: ")
                    else self.commit(target).keys
                )
                continue
            for again in self.reverted_by(target):
                keys |= self.keys_undone_by(again) if self.commit(again).only_reverts else set()
        return keys

    def rank(self, sha):
        """Greater than every ancestor's, and otherwise by the clock."""
        commit = self.commit(sha)
        return max([commit.authored << 20, *(self.rank(parent) + 1 for parent in commit.parents)])

    def ancestors(self, sha):
        """Itself included."""
        return frozenset([sha]).union(*map(self.ancestors, self.commit(sha).parents))


def _requests(message):
    """A forge marks each squashed subject with a star. Git indents it, below the commit's date."""
    subjects = {-1: message.partition("\n")[0]}
    lines = r"(?m)^(?:(?: *Date: .*\n *\n(?= )|(?= *\* ))( *)(?:\* )?(.*)|( *)Closes-Thread: (\S+))"
    for subject_indent, subject, indent, key in re.findall(lines, message):
        depth = len(indent if key else subject_indent)
        subjects = {level: text for level, text in subjects.items() if level <= depth}
        if key and not any(text.startswith("revert ") for text in subjects.values()):
            yield Request(key, tuple(subjects.values()))
        elif not key:
            subjects[depth] = subject


def follows_in(text):
    """The field as it is written, in brackets or with a line for each id, and its ids."""
    field = re.search(r"follows:( \[.*\]|(?:\n  - .*)+)", text)
    return field[0], tuple(re.findall(r"\w[^\s,\]]*", field[1]))
