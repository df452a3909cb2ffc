"""The events of every thread, indexed by key."""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.chain.closing import asks_to_close
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.ledger import Erased, Ledger
from handover.chain.pull_requests import PullRequests
from handover.chain.steps import CARRIED, CLOSED, OPENED, UPDATED, what_happened
from handover.chain.view import View
from handover.document.entry import Entry, as_text
from handover.document.items import REOPENED, ItemTexts, values_of
from handover.document.session_work import SessionWork
from handover.message.forge_shapes import reverted_ids

COMMIT = "commit"
KINDS = (COMMIT, OPENED, UPDATED, CARRIED, CLOSED, REOPENED)


# These are plain tuples, since the cache can hold no others.
# A commit's rank and id, the position within that commit, and a name. Ancestors sort first.
SortKey = tuple[int, str, int, str]
# An entry's text, closing date and items, and the open text that it keeps.
EntryContent = tuple[str, str | None, ItemTexts, str]
# A handover's order, adder and time; its open keys between spaces; the kind and words of each change; its
# author; and how far its writer's clock was ahead of UTC, if it says.
HandoverRow = tuple[SortKey, str, int, str, dict[str, tuple[str, EntryContent]], str, int | None]
# For an entry that is gone: its order, and the time and author of the commit that first held it.
FirstSeen = tuple[SortKey, int, str]


class Event(NamedTuple):
    order: SortKey
    kind: str
    time: int
    commit: str | None
    handover: str | None = None
    # A commit's message is read only when it is shown. Until then, this has at most its recorded subject.
    text: str = ""
    reverts: str | None = None
    # The date in a closing entry, which may not be its handover's, and its writer's offset from UTC.
    closed_on: str | None = None
    utc_offset: int | None = None
    items: ItemTexts = ()
    # Those of the entry that an update replaced.
    items_before: ItemTexts = ()
    # Empty for a commit, like the text.
    author: str = ""
    # The open text that a closing entry keeps.
    about: str = ""
    # The text that an update replaced.
    text_before: str = ""
    pull_request: int | None = None

    def saying(self, words: EntryContent) -> "Event":
        text, closed_on, items, about = words
        return self._replace(text=text, closed_on=closed_on, items=items, about=about)


class Timeline:
    """Columns and plain containers, which can be stored and loaded at little cost."""

    def __init__(self, frozen: bytes = b"") -> None:
        ids, ranks, times, named, reverts, asks, records, gone, recorded, files, pulls = (
            marshal.loads(frozen) if frozen else (b"", b"", b"", {}, {}, {}, {}, {}, {}, {}, None)
        )
        # One row for each commit; the ids stand end to end.
        self._ids: bytes = ids
        self.ranks = array("q", ranks)
        self.times = array("q", times)
        # These three hold indexes of rows. A `Closes-Thread:` also has its reason and its author.
        self.named: dict[str, list[int]] = named
        self.reverts: dict[str, list[tuple[int, str]]] = reverts
        self._asks: dict[str, list[tuple[int, str, str]]] = asks
        self.records: dict[str, HandoverRow] = records
        # By key, the entries that were erased and whose key has been listed again.
        self._gone: dict[str, dict[EntryContent, FirstSeen]] = gone
        # By key, the commits and files that were recorded by the handovers which changed it.
        self.recorded: dict[str, list[tuple[SortKey, str, int, str]]] = recorded
        self.files: dict[str, set[str]] = files
        self._pulls = PullRequests(pulls)

    def frozen(self) -> bytes:
        columns = (self._ids, self.ranks.tobytes(), self.times.tobytes())
        by_name = (self.named, self.reverts, self._asks, self.records, self._gone, self.recorded, self.files)
        return marshal.dumps((*columns, *by_name, self._pulls.frozen()))

    @staticmethod
    @lru_cache(maxsize=1)
    def of(ledger: Ledger) -> "Timeline":
        timeline = Timeline(ledger.snapshot.checkpoint.timeline())
        timeline._add_commits(
            [c for c in ledger.snapshot.commits if c.sha != UNCOMMITTED and not c.is_checkpointed]
        )
        timeline._add_handovers(ledger)
        for erased in (erased for erased, is_relisted in ledger.ever_erased if is_relisted):
            gone, words, trace = (
                timeline._gone.setdefault(erased.entry.key, {}),
                _words(erased.entry),
                _trace(erased),
            )
            gone[words] = min(gone.get(words, trace), trace)
        return timeline

    def sha(self, index: int) -> str:
        width = len(self._ids) // len(self.ranks)
        return self._ids[index * width : (index + 1) * width].hex()

    def _add_handovers(self, ledger: Ledger) -> None:
        handovers = ledger.handovers
        found = {step.handover: step for step in ledger.handovers.recent_steps}
        for name in (name for name in handovers.recent_in_order if name in found):
            step, document = found[name], handovers[name]
            order = (step.adder.rank, step.adder.sha, 1, name)
            for earlier in filter(self.records.__contains__, document.front.follows):
                rank, sha, position, _ = self.records[earlier][0]
                order = max(order, (rank, sha, position + 1, name))
            changes = {entry.key: (kind, _words(entry)) for kind, entry in step.changes}
            if work := document.front.work:
                self._add_work(work, list(changes), order)
            if document.is_join:  # which side a text came from can't be told later
                carried = {
                    key: (entry.text, entry.closed_on, entry.carried().items, "")
                    for key, entry in document.entries.items()
                }
                changes = {key: (CARRIED, words) for key, words in carried.items()} | changes
            self.records[name] = (
                order,
                step.adder.sha,
                step.time,
                f" {' '.join(document.entries)} ",
                changes,
                document.front.author or step.adder.author,
                document.front.utc_offset,
            )

    def _add_work(self, work: SessionWork, keys: list[str], handovers_order: SortKey) -> None:
        rank, sha, position, _ = handovers_order
        just_before = (rank, sha, position - 1)  # and, with a `~`, after any name there
        if work.commits:
            for key in keys:
                rows = [((*just_before, f"~{number:06}"), *one) for number, one in enumerate(work.commits)]
                self.recorded.setdefault(key, []).extend(rows)
                self.files.setdefault(key, set()).update(work.files)

    def keys_of(self, commit: Commit) -> list[str]:
        """Those that it names, and those for which it is recorded, perhaps as it was before a rebase."""
        return [
            *commit.keys,
            *(
                key
                for key, rows in self.recorded.items()
                if any(row[1] == commit.sha or row[2:] == (commit.time, commit.subject) for row in rows)
            ),
        ]

    def _add_commits(self, commits: list[Commit]) -> None:
        named = defaultdict(list, self.named)
        for index, commit in enumerate(commits, len(self.ranks)):
            for key in commit.keys:
                named[key].append(index)
            for key in asks_to_close(commit):
                self._asks.setdefault(key, []).append((index, commit.reason_to_close(key), commit.author))
            for sha in reverted_ids(commit.message):
                self.reverts.setdefault(sha[:7], []).append((index, sha))
        self.named = dict(named)
        self._ids += bytes.fromhex("".join([commit.sha for commit in commits]))
        self.ranks.extend([commit.rank for commit in commits])
        self.times.extend([commit.time for commit in commits])
        self._pulls.add(commits, self._row_of)

    def pull_request_of(self, sha: str) -> int | None:
        return self._pulls.number_of(row) if self.ranks and (row := self._row_of(sha)) >= 0 else None

    def _row_of(self, sha: str) -> int:
        """-1 for a commit from before `since`."""
        wanted = bytes.fromhex(sha)
        return self._ids.find(wanted) // len(wanted)

    def events(self, view: View, keys: list[str]) -> dict[str, list[Event]]:
        """For each key, oldest first."""
        listing: dict[str, list[str]] = {key: [] for key in keys}
        sought = f" {keys[0]} " if len(keys) == 1 else " "
        for name, (_, _, _, listed_keys, _, _, _) in self.records.items():
            if sought in listed_keys:
                for key in listed_keys.split():
                    if key in listing:
                        listing[key].append(name)
        found = {key: self._entry_events(view.written, key, names) for key, names in listing.items()}
        for key in found.keys() & self._gone.keys():
            for words, trace in sorted(self._gone[key].items(), key=lambda item: item[1]):
                text, _, items, about = words
                if not any((e.text, e.items, e.about) == (text, items, about) for e in found[key]):
                    found[key].append(_erased_event(words, trace, found[key]))
        for erased in (erased for erased in view.written.erased if erased.entry.key in found):
            events = found[erased.entry.key]
            events.append(_erased_event(_words(erased.entry), _trace(erased), events))
        for key, events in found.items():
            found[key] = sorted([*events, *self._commit_events(key, events)], key=lambda event: event.order)
            if key in self._asks:
                found[key] = list(self._credited_to_trailers(key, found[key]))
            if key in view.pending and view.pending[key].branch:
                found[key] += [
                    Event((0, "", 0, ""), COMMIT, c.time, c.sha) for c in view.pending[key].commits
                ]
            if key in view.unwritten and (event := _unwritten_event(view, key)).kind != CARRIED:
                found[key].append(event)
        return found

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each key with each text and owner that a handover gave it, and each of its pull requests."""
        if self._pulls.any:
            for key, rows in self.named.items():
                yield from (
                    (key, f"#{number}")
                    for number in dict.fromkeys(map(self._pulls.number_of, rows))
                    if number
                )
        given = [(key, words) for record in self.records.values() for key, (_, words) in record[4].items()]
        for key, (text, _, items, about) in given + [
            (k, words) for k, gone in self._gone.items() for words in gone
        ]:
            yield key, text
            if items or about:
                yield from ((key, more) for more in (about, *values_of("owner", items)) if more)

    def _commit_events(self, key: str, events: list[Event]) -> list[Event]:
        """The commits that name the key, and those that revert one of them or one of these events."""
        commits = {index: self._commit_event(index) for index in self.named.get(key, ())}
        undone = [event.commit for event in (*commits.values(), *events) if event.kind != CARRIED]
        for sha in undone:
            for index, written in self.reverts.get((sha or "")[:7], ()):
                if sha and sha.startswith(written) and not (index in commits and commits[index].reverts):
                    commits[index] = self._commit_event(index)._replace(reverts=sha)
                    undone.append(self.sha(index))
        recorded = self.recorded.get(key, ())
        return [*commits.values(), *(Event(row[0], COMMIT, row[2], row[1], text=row[3]) for row in recorded)]

    def _commit_event(self, index: int) -> Event:
        sha, number = self.sha(index), self._pulls.number_of(index)
        return Event((self.ranks[index], sha, 0, ""), COMMIT, self.times[index], sha, pull_request=number)

    def _credited_to_trailers(self, key: str, events: list[Event]) -> Iterator[Event]:
        """A closing that a `Closes-Thread:` caused is credited to that commit."""
        asks = {self.sha(index): (reason, author) for index, reason, author in self._asks[key]}
        asking: Event | None = None
        for event in events:
            if event.kind == COMMIT and event.commit in asks:
                asking = event
            elif event.kind == REOPENED:
                asking = None
            reason, author = asks[asking.commit or ""] if asking else ("", "")
            is_met = asking and event.kind == CLOSED and reads_alike(event.text, reason)
            yield (
                event._replace(time=asking.time, closed_on=None, author=author)
                if asking and is_met
                else event
            )

    def _entry_events(self, ledger: Ledger, key: str, names: list[str]) -> list[Event]:
        chain = ledger.handovers.chain
        events: dict[str, Event] = {}
        story: list[Event] = []
        for name in sorted(names, key=lambda name: self.records[name][0]):
            order, sha, time, _, changes, author, offset = self.records[name]
            before = next((events[other] for other in chain.follows[name] if other in events), None)
            kind, words = changes.get(key) or (CARRIED, _words_of(before))
            event = Event(order, kind, time, sha or None, name, utc_offset=offset, author=author).saying(
                words
            )
            if before is None:  # it may have been dropped, or closed some handovers ago
                before = next((events[n] for n in reversed(events) if chain.leads_to(n, name)), None)
                event = _after(before, event) if before else event
            else:
                event = event._replace(items_before=before.items, text_before=before.text)
            events[name] = event
            if event.kind == CARRIED and story and story[-1].kind == CLOSED:
                # A closing is repeated, or a branch has not heard of it. Only a join can overrule it.
                if event.closed_on or not chain.leads_to(story[-1].handover or "", name):
                    continue
                event = event._replace(kind=REOPENED)
            story.append(event)
        return story


def _after(before: Event | None, event: Event) -> Event:
    """With its kind, given the thread's last event."""
    if before is None:
        return event._replace(kind=what_happened([], _entry_of(event)))
    kind = what_happened([_entry_of(before)], _entry_of(event))
    return event._replace(kind=kind, items_before=before.items, text_before=before.text)


def _entry_of(event: Event) -> Entry:
    return Entry("", event.text, event.closed_on, event.items)


def _words_of(event: Event | None) -> EntryContent:
    return (event.text, event.closed_on, event.items, "") if event else ("", None, (), "")


def _words(entry: Entry) -> EntryContent:
    return entry.text, entry.closed_on, entry.carried().items, as_text(entry.was or "")


def _trace(erased: Erased) -> FirstSeen:
    commit = erased.appeared
    return (commit.rank, commit.sha, 1, erased.handover), commit.time, commit.author


def _erased_event(words: EntryContent, trace: FirstSeen, others: list[Event]) -> Event:
    order, time, author = trace
    before = max((event for event in others if event.order < order), default=None, key=lambda e: e.order)
    event = _after(before, Event(order, "", time, order[1], order[3], author=author).saying(words))
    return event._replace(text_before="")


def _unwritten_event(view: View, key: str) -> Event:
    """It comes last, and has neither a commit nor a handover."""
    entry, before = view.unwritten[key], view.written.last_entry_of(key)
    kind = what_happened([before] if before else [], entry)
    event = Event((0, "", 0, ""), kind, view.unwritten_times[key], None).saying(_words(entry))
    return event._replace(items_before=before.carried().items, text_before=before.text) if before else event
