"""The records that still count, as the logbook's lines leave them. Nothing here asks git or the disk."""

from typing import Any, NamedTuple

from handover.chain.change import CLOSE, Change
from handover.chain.closing import asks_to_close
from handover.chain.commit import Commit
from handover.document.items import ItemChange
from handover.logbook.records import (
    EDIT,
    FINAL,
    ChangeRecord,
    Committed,
    Ended,
    HandoverRecord,
    Pushed,
    Record,
)
from handover.message.forge_shapes import reverted_ids

# Of one branch in one worktree. It has several only after a reset or a merge.
_MOST_TIPS = 4


class ThreadTrailer(NamedTuple):
    """One key that a commit named."""

    id: str
    worktree: str
    branch: str | None
    key: str
    # The commit that has its work now, with that one's parents and tree.
    sha: str
    content: str
    time: int
    author: str
    message: str
    # Whether it asks to close the thread; and whether a command or a revert has taken that back.
    closes: bool
    is_overruled: bool = False
    # For such a request, the last commit that went on with the thread on the same branch.
    followed_by: str = ""
    # Whether `sha` is another commit, which this one was folded into.
    is_squashed: bool = False

    @property
    def commit(self) -> Commit:
        """As it was made, but masked: a secret may be why it was thrown away."""
        from handover.base.secrets import masked

        sha, message = self.id.partition(":")[0], masked(self.message)
        return Commit(sha, [], self.time, self.author, "", message, (self.key,))


def trailer_id(sha: str, key: str) -> str:
    return f"{sha}:{key}"


class Live:
    def __init__(self) -> None:
        # By id, oldest first.
        self.typed: dict[str, ChangeRecord] = {}
        self.written: dict[str, HandoverRecord] = {}
        self.named: dict[str, ThreadTrailer] = {}
        # Where each of those stands in the logbook.
        self.position: dict[str, int] = {}
        # For a record that a later one replaced: the committed versions of the file that it still describes.
        self.only_in: dict[str, tuple[str, ...]] = {}
        # The commits that each was amended or rebased from.
        self.earlier: dict[str, tuple[str, ...]] = {}
        # For a change with a text: the next one on its thread and branch that set another.
        self.replaced_by: dict[str, str] = {}
        # By worktree and branch, the last commits made there.
        self.tips: dict[tuple[str, str | None], list[str]] = {}
        self.pushed: dict[str, int] = {}
        # The lines of commits that were discarded or dealt with, which a branch may still show.
        self.ended_trailers: set[str] = set()
        # By worktree, the id of its last command.
        self.last_command: dict[str, str] = {}
        # By worktree, when it last wrote a handover.
        self.last_written: dict[str, int] = {}

    def add(self, record: Record, position: int) -> None:
        if isinstance(record, ChangeRecord):
            self._add_typed(record, position)
        elif isinstance(record, HandoverRecord):
            self._add_written(record, position)
        elif isinstance(record, Committed):
            self._add_commits(record, position)
        elif isinstance(record, Ended):
            self._end(record)
        elif isinstance(record, Pushed) and record.time:
            self.pushed[record.branch] = record.time
        else:
            self.pushed.pop(record.branch, None)

    def _add_typed(self, typed: ChangeRecord, position: int) -> None:
        self.typed[typed.id] = typed
        # An edit was made in the draft, which lacks any change that was typed since.
        self.position[typed.id] = self.position.get(typed.draft or "", 0) if typed.role == EDIT else position
        self.last_command[typed.worktree] = typed.command
        if not typed.orphans:
            self._overrule(
                [one for one in self._closings(typed.change.key) if one.worktree == typed.worktree]
            )

    def _add_written(self, written: HandoverRecord, position: int) -> None:
        for old in [
            one for one in self.written.values() if one.path == written.path and one.id != written.id
        ]:
            blobs = self.only_in.get(old.id) or tuple(b for b in written.older if b not in old.older)
            if blobs:
                self.only_in[old.id] = blobs
            else:
                del self.written[old.id]
        self._replace_texts(set(written.took))
        self.written[written.id], self.position[written.id] = written, position
        self.last_written[written.worktree] = written.time

    def _replace_texts(self, taken: set[str]) -> None:
        """A handover has taken these changes, and none of the earlier ones."""
        newer: dict[tuple[str, str, str | None], str] = {}
        for one in reversed(self.typed.values()):
            if one.change.text and one.change.verb != CLOSE:
                place = (one.change.key, one.worktree, one.branch)
                if one.id in taken:
                    newer[place] = one.id
                elif place in newer:
                    self.replaced_by.setdefault(one.id, newer[place])

    def _end(self, ended: Ended) -> None:
        if ended.why != FINAL:
            self.replaced_by = {old: new for old, new in self.replaced_by.items() if new not in ended.ids}
        for name in ended.ids:
            for records in (self.typed, self.written, self.named):
                records.pop(name, None)
            if ":" in name and ended.why != FINAL:
                self.ended_trailers.add(name)

    def _add_commits(self, record: Committed, position: int) -> None:
        place = (record.worktree, record.branch)
        for commit, tree in record.commits:
            content = " ".join([*commit.parents, tree])
            if record.rewritten is None:
                self._follow_commit(commit, content, place)
            closes = asks_to_close(commit)
            for key in commit.keys:
                name, said = trailer_id(commit.sha, key), (commit.time, commit.author, commit.message)
                line = ThreadTrailer(
                    name, record.worktree, record.branch, key, commit.sha, content, *said, key in closes
                )
                self.named.setdefault(name, line)
                self.position.setdefault(name, position)
            tips = [sha for sha in self.tips.get(place, ()) if sha not in (commit.sha, *commit.parents)]
            self.tips[place] = [*tips[1 - _MOST_TIPS :], commit.sha]
        if record.rewritten:
            self._rewrite(record.rewritten)

    def _follow_commit(self, commit: Commit, content: str, place: tuple[str, str | None]) -> None:
        """A new commit may reword, revert or go on from one that named a key."""
        here = [one for one in self.named.values() if (one.worktree, one.branch) == place]
        reverted, parents = tuple(reverted_ids(commit.message)), content.rpartition(" ")[0]
        self._overrule(
            [one for one in self.named.values() if one.sha.startswith(reverted)] if reverted else []
        )
        for one in here:
            is_amended = one.content.rpartition(" ")[0] == parents
            if one.closes and one.key in commit.keys and not is_amended:
                self.named[one.id] = self.named[one.id]._replace(followed_by=commit.sha)
        for one in here:
            if one.content == content and one.sha != commit.sha and not one.is_squashed:
                self._rewrite({one.sha: commit.sha})

    def _rewrite(self, became: dict[str, str]) -> None:
        sources: dict[str, list[str]] = {}
        for old, new in became.items():
            if old != new:
                sources.setdefault(new, []).append(old)
        for one in [one for one in self.named.values() if became.get(one.sha, one.sha) != one.sha]:
            new = became[one.sha]
            heir = self.named.get(trailer_id(new, one.key))
            is_on_new_commit = heir and (heir.closes or not one.closes)
            was_squashed = one.is_squashed or len(sources[new]) > 1
            # If no squash took it, the user has reworded it away.
            if is_on_new_commit or not was_squashed:
                del self.named[one.id]
                if heir and one.closes:
                    self.named[heir.id] = heir._replace(
                        is_overruled=one.is_overruled, followed_by=one.followed_by
                    )
            else:
                self.named[one.id] = one._replace(sha=new, content="", is_squashed=True)
        for one in [one for one in self.named.values() if one.followed_by in became]:
            self.named[one.id] = one._replace(followed_by=became[one.followed_by])
        for new, olds in sources.items():
            self.earlier[new] = (*olds, *(sha for old in olds for sha in self.earlier.get(old, ())))
        for typed in [one for one in self.typed.values() if not became.keys().isdisjoint(one.work)]:
            work = dict.fromkeys(became.get(sha, sha) for sha in typed.work)
            self.typed[typed.id] = typed._replace(work=tuple(work))
        for place, tips in self.tips.items():
            self.tips[place] = list(dict.fromkeys(became.get(sha, sha) for sha in tips))

    def _closings(self, key: str) -> list[ThreadTrailer]:
        return [one for one in self.named.values() if one.closes and one.key == key]

    def _overrule(self, lines: list[ThreadTrailer]) -> None:
        self.named.update((one.id, one._replace(is_overruled=True)) for one in lines if one.closes)

    def commits(self) -> list[str]:
        """All that the records rest on, the likeliest tips first."""
        places = self._places()
        tips = [sha for place, some in self.tips.items() if place in places for sha in some]
        work = [sha for one in self.typed.values() for sha in one.work]
        return [*reversed(tips), *(one.sha for one in reversed(self.named.values())), *reversed(work)]

    def branches(self) -> set[str]:
        """Those that the changes and the commits are from."""
        return {branch for _, branch in self._places() if branch}

    def _places(self) -> set[tuple[str, str | None]]:
        records: list[ChangeRecord | ThreadTrailer] = [*self.typed.values(), *self.named.values()]
        return {(one.worktree, one.branch) for one in records}

    def frozen(self) -> tuple[Any, ...]:
        """As the cache can hold it, and without what no record needs any more."""
        ids, places, commits = {*self.typed, *self.written, *self.named}, self._places(), set(self.commits())
        branches = self.branches()
        return (
            [
                (*one[:4], (*one.change[:4], tuple(one.change.items), *one.change[5:]), *one[5:])
                for one in self.typed.values()
            ],
            list(map(tuple, self.written.values())),
            list(map(tuple, self.named.values())),
            {name: value for name, value in self.position.items() if name in ids},
            {name: value for name, value in self.only_in.items() if name in ids},
            {sha: value for sha, value in self.earlier.items() if sha in commits},
            {place: value for place, value in self.tips.items() if place in places},
            {branch: value for branch, value in self.pushed.items() if branch in branches},
            {old: new for old, new in self.replaced_by.items() if old in ids},
            self.ended_trailers,
            self.last_command,
            self.last_written,
        )

    @classmethod
    def thawed(cls, frozen: tuple[Any, ...]) -> "Live":
        live, (typed, written, named, *plain) = cls(), frozen
        for row in typed:
            change = Change._make((*row[4][:4], ItemChange(*row[4][4]), *row[4][5:]))
            live.typed[row[0]] = ChangeRecord._make((*row[:4], change, *row[5:]))
        live.written = {row[0]: HandoverRecord._make(row) for row in written}
        live.named = {row[0]: ThreadTrailer._make(row) for row in named}
        live.position, live.only_in, live.earlier, live.tips, live.pushed, *plain = plain
        live.replaced_by, live.ended_trailers, live.last_command, live.last_written = plain
        return live
