"""Commits and handovers, read from raw git objects. It knows only the forms that the player makes."""

import datetime
import re
import subprocess
from functools import cache
from typing import NamedTuple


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
    automatic: bool
    handovers: dict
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
        for name in ("commit", "ancestors", "_read", "_files", "_handover"):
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
            found += self._files(child) if is_folder else [(name[:-3], self._handover(child))]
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
        reverts = re.findall(r'(?m)^[ *]*(?:Revert "(.*)"|This reverts commit (\w+))', message)
        files = self._files(top[folder][1]) if folder in top else []
        return Commit(
            parents=tuple(re.findall(r"(?m)^parent (\w+)", header)),
            authored=int(re.search(r"(?m)^author .* (\d+) ", header)[1]),
            subject=message.partition("\n")[0],
            keys=frozenset(re.findall(r"(?m)^ *(?:Closes-)?Thread: (\S+)", message)) - {"none"},
            requests=tuple(_requests(message)),
            reverts=frozenset(subject or sha for subject, sha in reverts),
            automatic="joins: automatic" in config.splitlines(),
            handovers=dict(files),
            holds_an_id_twice=len(dict(files)) < len(files),
        )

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
        if key:
            yield Request(key, tuple(subjects.values()))
        else:
            subjects[depth] = subject


def follows_in(text):
    """The field as it is written, in brackets or with a line for each id, and its ids."""
    field = re.search(r"follows:( \[.*\]|(?:\n  - .*)+)", text)
    return field[0], tuple(re.findall(r"\w[^\s,\]]*", field[1]))
