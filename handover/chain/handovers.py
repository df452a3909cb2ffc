"""The handovers that one state holds, their chain, and each key's latest entries."""

from functools import cached_property

from handover.base.config import handover_id
from handover.chain.ancestry import Ancestry, Version
from handover.chain.commit import UNCOMMITTED
from handover.chain.deletions import deleted_links
from handover.chain.links import Chain
from handover.chain.state import Snapshot
from handover.chain.steps import Step, changes_in
from handover.document.entry import Entry
from handover.document.items import ItemTexts
from handover.document.next_step import with_lessons_of
from handover.document.reading import Document


class Handovers:
    """A deleted handover counts as there, and is read from history."""

    def __init__(self, snapshot: Snapshot, ancestry: Ancestry) -> None:
        self._documents = snapshot.documents
        self._ancestry = ancestry
        self._checkpoint = checkpoint = snapshot.checkpoint
        self._files = snapshot.files
        self.paths = dict(checkpoint.paths)
        self.duplicates: list[str] = []
        self.deleted: dict[str, Version] = {}
        # The ids that no checkpoint stands for. Any other's text is read only when it is asked for.
        self.recent: list[str] = []
        for path in sorted(snapshot.files.keys() - checkpoint.files.keys()):
            name = handover_id(path)
            if name in self.paths:
                self.duplicates.append(path)
            else:
                self.paths[name] = path
                self.recent.append(name)
        self._read: dict[str, Document] = {}
        self.load(self.recent)
        if gone := ancestry.versions.keys() - self.paths.keys():
            self.deleted = deleted_links(gone, self._read, ancestry, self._documents)
            self.paths |= {name: version.path for name, version in self.deleted.items()}
            self.recent += self.deleted
        # What each of the recent ones follows.
        self._follows = {name: self[name].front.follows for name in self.recent}
        self.heads = self._heads_without(None)

    @cached_property
    def chain(self) -> Chain:
        return Chain(self._checkpoint.follows() | self._follows)

    def _heads_without(self, left_out: str | None) -> list[str]:
        """A checkpoint's handovers follow only each other, so its heads can stand for them all."""
        recent = {name: follows for name, follows in self._follows.items() if name != left_out}
        return Chain(dict.fromkeys(self._checkpoint.heads, ()) | recent).heads

    def blob(self, name: str) -> str:
        return self.deleted[name].blob if name in self.deleted else self._files[self.paths[name]]

    def __getitem__(self, name: str) -> Document:
        if name not in self._read:
            self._read[name] = self._documents[self.blob(name)]
        return self._read[name]

    def load(self, names: list[str]) -> list[Document]:
        self._documents.prefetch(self.blob(name) for name in names if name not in self._read)
        return [self[name] for name in names]

    @cached_property
    def irregular(self) -> list[str]:
        """The handovers that have faults or stray entries."""
        recent = (name for name in self.recent if name not in self.deleted)
        return sorted([*self._checkpoint.irregular, *(n for n in recent if self[n].faults or self[n].strays)])

    @cached_property
    def missing_links(self) -> list[tuple[str, str]]:
        """Each handover with each id that it follows, and that is not there."""
        links = ((name, other) for name, follows in self._follows.items() for other in follows)
        return [(name, other) for name, other in links if other not in self.paths]

    @cached_property
    def uncommitted(self) -> list[str]:
        return list(filter(self.is_uncommitted, self.recent))

    @cached_property
    def open_in_heads(self) -> dict[str, Entry]:
        entries = (entry for head in self.heads for entry in self[head].entries.values())
        return {entry.key: entry for entry in entries if entry.is_open}

    @cached_property
    def recent_steps(self) -> list[Step]:
        steps = []
        for name in self.recent:
            for adder in self._ancestry.adders(name)[:1]:
                document = self[name]
                followed = [self[other] for other in document.front.follows if other in self.paths]
                steps.append(
                    Step(name, adder, document.front.time or adder.time, changes_in(document, followed))
                )
        return steps

    @property
    def is_sound(self) -> bool:
        """Whether every handover can be read and has its place."""
        faulty = any(self[name].faults for name in self.irregular)
        return not (faulty or self.duplicates or self.unlinked)

    def is_uncommitted(self, name: str) -> bool:
        return any(commit.sha == UNCOMMITTED for commit in self._ancestry.adders(name))

    @cached_property
    def draft(self) -> str | None:
        """Of several uncommitted heads none is the draft: they need a join like any others."""
        drafts = [name for name in self.heads if self.is_uncommitted(name) and not self[name].is_join]
        return drafts[0] if len(drafts) == 1 else None

    @cached_property
    def heads_but_draft(self) -> list[str]:
        return self._heads_without(self.draft)

    @cached_property
    def _recent_chain(self) -> Chain:
        return Chain(self._follows)

    @property
    def recent_in_order(self) -> list[str]:
        return self._recent_chain.order

    @property
    def loops(self) -> list[tuple[str, str]]:
        return self._recent_chain.loops

    @cached_property
    def unlinked(self) -> list[str]:
        """The handovers whose place in the chain is unknown."""
        lost = [
            name
            for name, follows in self._follows.items()
            if not self[name].is_placed or any(other not in self.paths for other in follows)
        ]
        return lost + [name for name, _ in self.loops]

    @cached_property
    def _recent_closings(self) -> list[tuple[str, Entry]]:
        return [
            (name, entry) for name in self.recent for entry in self[name].entries.values() if entry.closed_on
        ]

    @cached_property
    def _open_and_closed(self) -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[str, ...]]]:
        """For each key, the handovers with a latest entry that is open, and those that closed it."""
        # Only an entry that no direct follower repeats can be a latest one, and those are few.
        unrepeated = {name: set(self[name].entries) for name in self.recent}
        for key, names in self._checkpoint.latest_open.items():
            for name in names:
                unrepeated.setdefault(name, set()).add(key)
        closings = dict(self._checkpoint.closings)
        opens: dict[str, tuple[str, ...]] = {}
        for name, entry in self._recent_closings:
            closings[entry.key] = (*closings.get(entry.key, ()), name)
        loops = set(self.loops)
        for name in self.recent:
            entries = self[name].entries
            for other in self._follows[name]:
                if other in unrepeated and (name, other) not in loops:
                    unrepeated[other].difference_update(entries)
        for name, keys in unrepeated.items():
            if not keys:
                continue
            entries = self[name].entries
            for key in keys:
                if entries[key].is_open:
                    opens[key] = (*opens.get(key, ()), name)
        for key, names in opens.items():
            if len(names) > 1 or key in closings:
                last = self.chain.last_of(names + closings.get(key, ()))
                opens[key] = tuple(name for name in last if name in names)
        return {key: names for key, names in opens.items() if names}, closings

    @property
    def latest_open(self) -> dict[str, tuple[str, ...]]:
        """For each key with a latest entry that is open, the handovers of those entries."""
        return self._open_and_closed[0]

    @property
    def closings(self) -> dict[str, tuple[str, ...]]:
        """For each key, every handover that closes it."""
        return self._open_and_closed[1]

    @cached_property
    def folds(self) -> frozenset[tuple[str, str]]:
        """Each key that was ever folded, with the key that it went into."""
        return self._checkpoint.folds | {
            (entry.key, into) for _, entry in self._recent_closings if (into := entry.folded_into)
        }

    @cached_property
    def withdrawn(self) -> set[str]:
        """The keys whose last closing is in a deleted handover. A join only repeats that."""
        keys = {entry.key for name, entry in self._recent_closings if name in self.deleted}
        closers = {key: [name for name in self.closings[key] if not self[name].is_join] for key in keys}
        return {
            key
            for key, names in closers.items()
            if names and all(name in self.deleted for name in self.chain.last_of(names))
        }

    def has_closed(self, key: str) -> bool:
        return key in self.closings and key not in self.latest_open

    def latest_closing(self, key: str) -> tuple[str, Entry]:
        name = self.chain.last_of(self.closings[key])[-1]
        return name, self[name].entries[key]

    def last_open(self, key: str) -> Entry | None:
        """The text and the owner that the key had when it was last closed. The text may be unknown.

        If several branches closed it, it has the lessons of them all.
        """
        last, names = self._last_open(key), self.closings.get(key, ())
        closers = self.chain.last_of(name for name in names if not self[name].is_join) if names[1:] else []
        if closers[1:]:
            for name in closers:
                last = last and last._replace(
                    markdown=with_lessons_of(self[name].entries[key].markdown, last.markdown)
                )
        return last

    def _last_open(self, key: str) -> Entry | None:
        names = self.closings.get(key, ())
        owners: ItemTexts = ()
        # A join only repeats a closing, and follows a side that hadn't heard of it.
        for name in sorted(names, key=self._lateness, reverse=True) if names[1:] else names:
            closing, follows = self[name].entries[key], self[name].front.follows
            owners = owners or closing.owner_items
            if was := closing.was:
                return Entry(key, was, None, owners)
            for before in (self[other].entries.get(key) for other in follows if other in self.paths):
                if before and before.is_open:
                    return Entry(key, before.markdown, None, owners or before.owner_items)
        return Entry(key, "", None, owners) if names else None

    def items_before_closing(self, key: str) -> ItemTexts:
        """Those of the key's last open entry, in the handover that its latest closing followed."""
        name = max(self.closings[key], key=self._lateness)
        before = (self[other].entries.get(key) for other in self[name].front.follows if other in self.paths)
        return next((entry.carried().items for entry in before if entry and entry.is_open), ())

    def _lateness(self, name: str) -> tuple[bool, int]:
        return not self[name].is_join, self.chain.position[name]

    def load_closings(self, keys: list[str]) -> None:
        """All that `last_open` reads for these keys, in two requests to git."""
        closers = self.load([name for key in keys for name in self.closings.get(key, ())])
        self.load([other for closer in closers for other in closer.front.follows if other in self.paths])

    def last_listing(self, key: str, among: list[str]) -> list[str]:
        """Those of `among`, which is in the chain's order, that hold the key's last entries there."""
        last: list[str] = []
        for name in reversed(among):
            if not any(self.chain.leads_to(name, other) for other in last) and key in self[name].entries:
                last.append(name)
        return sorted(last)

    def closed_just_before(self, key: str, name: str) -> str | None:
        """The handover that closed the key, if every entry for it just before `name` is a closing."""
        if key not in self.closings:
            return None
        before = [other for other in self.chain.follows[name] if other in self.paths]
        if any(key in self[other].entries and self[other].entries[key].is_open for other in before):
            return None
        closers = [other for other in self.closings[key] if self.chain.leads_to(other, name)]
        if not closers or self.last_listing(key, self.chain.behind(before, but_not=closers)):
            return None
        return self.chain.last_of(closers)[-1]
