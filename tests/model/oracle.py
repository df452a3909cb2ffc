"""The promise, worked out slowly and plainly from raw git objects, with none of the product's code."""

import datetime
import re
import subprocess
from functools import cache
from typing import NamedTuple


class Commit(NamedTuple):
    parents: tuple
    authored: int
    keys: frozenset
    handovers: dict


class Handover(NamedTuple):
    follows: tuple
    base: str | None
    date: float | None
    # For each key: "open", "reopened" or "closed".
    entries: dict


class Oracle:
    def __init__(self, path):
        self._git = subprocess.Popen(["git", "cat-file", "--batch"], cwd=path, stdin=-1, stdout=-1)
        for name in ("commit", "ancestors", "_tree", "_handover"):
            setattr(self, name, cache(getattr(self, name)))

    def close(self):
        self._git.communicate()

    def _read(self, name):
        self._git.stdin.write(name.encode() + b"\n")
        self._git.stdin.flush()
        size = int(self._git.stdout.readline().split()[2])
        return self._git.stdout.read(size + 1)[:-1]

    def _entries(self, tree):
        rows = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{20})", self._read(tree))
        return {name.decode(): (mode == b"40000", child.hex()) for mode, name, child in rows}

    def _tree(self, sha):
        found = {}
        for name, (is_folder, child) in self._entries(sha).items():
            found |= self._tree(child) if is_folder else {name[:-3]: self._handover(child)}
        return found

    def _handovers(self, root):
        """Those in the folder that this tree's own configuration names."""
        top = self._entries(root)
        folder = re.search(r"directory: (.*)", self._read(top[".handover.yaml"][1]).decode())[1]
        return self._tree(top[folder][1]) if folder in top else {}

    def _handover(self, sha):
        text = self._read(sha).decode()
        still_open, _, closed = text.partition("## Closed threads")
        entries = {
            key: "reopened" if "reopened" in items else "open"
            for key, items in re.findall(r"(?m)^- `(.+?)`([^:]*):", still_open)
        }
        entries |= dict.fromkeys(re.findall(r"(?m)^- `(.+?)`", closed), "closed")
        base, date = re.search(r"(?m)^base: (.*)", text), re.search(r"(?m)^date: (.*)", text)
        follows = tuple(re.findall(r"[^ ,]+", re.search(r"follows: \[(.*)\]", text)[1]))
        return Handover(
            follows, base and base[1], date and datetime.datetime.fromisoformat(date[1]).timestamp(), entries
        )

    def commit(self, sha):
        header, _, message = self._read(sha).decode().partition("\n\n")
        return Commit(
            tuple(re.findall(r"(?m)^parent (\w+)", header)),
            int(re.search(r"(?m)^author .* (\d+) ", header)[1]),
            frozenset(re.findall(r"(?m)^ *Thread: (\S+)", message)) - {"none"},
            self._handovers(header[5:45]),
        )

    def ancestors(self, sha):
        """Itself included."""
        return frozenset([sha]).union(*map(self.ancestors, self.commit(sha).parents))

    def named(self, tip):
        """Every key that a commit or a handover ever named."""
        commits = [self.commit(sha) for sha in self.ancestors(tip)]
        listed = {
            key for commit in commits for handover in commit.handovers.values() for key in handover.entries
        }
        return listed.union(*(commit.keys for commit in commits))

    def _firsts(self, shas):
        return [sha for sha in shas if self.ancestors(sha) & shas == {sha}]

    def judge(self, tip):
        """Each key's state, and the faults as (rule, key). With a broken link, only that fault."""
        history = {sha: self.commit(sha) for sha in self.ancestors(tip)}
        now = history[tip].handovers
        if any(other not in now for handover in now.values() for other in handover.follows):
            return None, {("broken-link", None)}
        holders, followed = {}, {}
        for sha, commit in history.items():
            for name, handover in commit.handovers.items():
                followed.setdefault(name, set()).update(handover.follows)
                for thing in (name, *((name, key) for key in handover.entries)):
                    holders.setdefault(thing, set()).add(sha)
        added = [(name, sha) for name in now for sha in self._firsts(holders[name])]
        before = {name: _reachable(name, {n: h.follows for n, h in now.items()}) for name in now}
        heads = [name for name in now if not any(name in earlier for earlier in before.values())]
        faults = {("two-heads", None)} if len(heads) > 1 else set()
        pending = set()

        def latest(key, among):
            listing = [name for name in among if key in now[name].entries]
            return [name for name in listing if not any(name in before[other] for other in listing)]

        def is_moved(name, adder):
            return now[name].base is not None and now[name].base not in history[adder].parents

        def covers(name, adder, sha, key):
            handover = now[name]
            if handover.entries.get(key) != "closed":
                return key in handover.entries
            unseen = is_moved(name, adder) and sha != adder and history[sha].authored > handover.date
            return len(handover.follows) < 2 and not unseen

        for sha, commit in history.items():
            later = [(name, adder) for name, adder in added if sha in self.ancestors(adder)]
            for key in commit.keys:
                if not any(covers(name, adder, sha, key) for name, adder in later):
                    pending.add(key)
                    if any(len(now[name].follows) < 2 and not is_moved(name, adder) for name, adder in later):
                        faults.add(("unlisted-thread", key))
        for thing, shas in holders.items():
            if isinstance(thing, str) or tip in shas:
                continue
            name, key = thing
            if not any(
                key in now[other].entries
                and other not in _reachable(name, followed)
                and self.ancestors(adder) & shas
                for other, adder in added
            ):
                faults.add(("erased-thread", key))
        states = {}
        for key in self.named(tip):
            if any(now[name].entries[key] != "closed" and name not in heads for name in latest(key, now)):
                faults.add(("dropped-thread", key))
            for head in heads:
                earlier = {now[name].entries[key] for name in latest(key, before[head])}
                if now[head].entries.get(key) == "open" and earlier == {"closed"}:
                    faults.add(("reused-key", key))
            if any(now[head].entries.get(key, "closed") != "closed" for head in heads):
                states[key] = "open"
            elif key in pending or faults & {("dropped-thread", key), ("erased-thread", key)}:
                states[key] = "pending"
            else:
                assert {now[name].entries[key] for name in latest(key, now)} == {"closed"}, (
                    f"{key} has no state"
                )
                states[key] = "closed"
        return states, faults


def _reachable(start, links):
    seen, stack = set(), list(links[start])
    while stack:
        if (name := stack.pop()) not in seen:
            seen.add(name)
            stack += links.get(name, ())
    return seen
