"""The entries of the next handover: what is carried, what a draft changed, and what is asked now."""

from collections.abc import Callable

from handover.author.changes import Changes
from handover.author.refusals import near_miss_of, require_known, require_sound_after
from handover.author.todos import key_for
from handover.base import shell
from handover.base.errors import Refused
from handover.base.findings import Finding
from handover.base.formatting import reads_alike
from handover.chain.closing import Request
from handover.chain.ledger import Ledger
from handover.chain.unwritten import Applied, Change, NamedByOthers
from handover.document.entry import Entry, as_markdown
from handover.document.items import REOPENED, merged


class NextEntries:
    """`ledger` is the state without the draft."""

    def __init__(self, ledger: Ledger, squashed: dict[str, str]) -> None:
        """`squashed` has a text for each key of a squash in progress."""
        self._ledger = ledger
        self._entries = {key: entry.carried() for key, entry in ledger.open.items()}
        self._added: dict[str, str] = {}
        self._clashes: list[str] = []
        # The keys whose writer has overruled a `Closes-Thread:`.
        self.kept_open: set[str] = set()
        self.warnings: list[Finding] = []
        for key, pending in ledger.pending.items():
            named_by = pending.commits[-1].sha[:7] if pending.commits else ""
            source = "its last entry" if pending.lost else f"commit {named_by}" if named_by else "the squash"
            summary = None if pending.lost else squashed.get(key)
            self._entries[key] = Entry(key, as_markdown(summary)) if summary else pending.entry(key)
            self._added[key] = f"added `{key}` from {source}: {self._entries[key].text}"

    def keep_draft(
        self,
        drafted: dict[str, Entry],
        followed: dict[str, Entry] | None,
        named_by_others: Callable[[str], bool],
    ) -> None:
        """`followed` is None if the handover that the draft followed is not here."""
        for key, entry in drafted.items():
            now = self._ledger.open.get(key)
            before = now if followed is None else followed.get(key)
            if before and before.is_open and before.carried() == entry.carried():
                continue
            if before and before.is_open and now != before and before.carried().reads_as(entry.carried()):
                continue  # a change of layout gives way to what other work has done
            if (
                (request := self._ledger.requests.get(key))
                and not entry.is_open
                and reads_alike(entry.text, request.subject)
            ):
                continue  # it only met the request, which is weighed afresh
            reworded = now is not None and (before is None or not reads_alike(before.markdown, now.markdown))
            if not entry.is_open and (reworded or named_by_others(key)):
                how = "reworded" if reworded else "named"
                self._clashes.append(
                    f"withdrew the closing of `{key}` ({entry.text}): other work has since {how} it"
                )
                continue
            if now and reworded and not reads_alike(now.markdown, entry.markdown):
                if self._is_untyped(entry, before):
                    entry = entry._replace(markdown=now.markdown)
                else:
                    self._clashes.append(
                        f"kept the draft's text for `{key}`; other work has it as: {now.text}"
                    )
            elif entry.is_open and before and before.is_open and self._ledger.handovers.has_closed(key):
                self._clashes.append(f"reopened `{key}`: the draft changes it, and other work has closed it")
            if now and entry.is_open:
                earlier = before.carried().items if before and before.is_open else ()
                entry = entry._replace(items=merged(earlier, [entry.carried().items, now.carried().items])[0])
            self._entries[key] = entry.carried()
            self._added.pop(key, None)
            if request and not self._is_untyped(entry, before) and named_by_others(key):
                self.kept_open.add(key)

    def _is_untyped(self, entry: Entry, before: Entry | None) -> bool:
        """Whether the draft's text was only carried, or taken from a commit."""
        if before:
            return reads_alike(entry.markdown, before.markdown)
        return any(
            entry.key in c.keys and any(reads_alike(entry.text, text) for text in (c.subject, c.summary))
            for c in self._ledger.snapshot.commits
        )

    def keep_unwritten(self, changes: list[Change], named_by_others: NamedByOthers) -> None:
        applied = Applied(changes, self._ledger, self._entry_of, named_by_others)
        self._entries |= applied.entries
        self._added = {key: remark for key, remark in self._added.items() if key not in applied.entries}
        self._clashes += applied.remarks
        self.kept_open |= applied.overruled

    def _entry_of(self, key: str) -> Entry | None:
        return self._entries.get(key) or self._ledger.entry_of(key)

    def apply(self, changes: Changes, today: str) -> None:
        known_before = self._known
        for key, (verb, text) in changes.states.items():
            self.warnings += near_miss_of(key, known_before) if verb == "open" else []
            entry = self._entries.get(key)
            closed = not entry.is_open if entry else self._ledger.handovers.has_closed(key)
            if verb == "open" and closed:
                raise _closed(key, "is closed, and `--open` doesn't reopen")
            if verb != "open" and entry is None:
                require_known(key, self._known)
                if verb == "close":
                    raise _closed(key, "is closed already")
            items = entry.items if entry and entry.is_open and verb != "close" else ()
            self._entries[key] = Entry(key, as_markdown(text), today if verb == "close" else None, items)
            self._added.pop(key, None)
        for key, change in changes.items.items():
            require_known(key, self._known)
            if not (entry := self._entries.get(key)) or not entry.is_open:
                raise _closed(key, "is closed, so its items can't change")
            self._entries[key] = entry._replace(items=change.applied_to(entry.items))
            require_sound_after(key, change, self._known, self._entry_of)
        self._open_todos(changes.todos)
        self.kept_open.update(changes.states, changes.items)
        self._meet_requests(today)

    def _open_todos(self, texts: list[str]) -> None:
        for text in texts:
            markdown = as_markdown(text)
            if not any(reads_alike(entry.markdown, markdown) for entry in self._entries.values()):
                key = key_for(text, self._known)
                self._entries[key] = Entry(key, markdown)
                self._added[key] = f"opened `{key}` from a todo: {text}"

    def _meet_requests(self, today: str) -> None:
        for key, request in sorted(self._ledger.requests.items()):
            entry, asker = self._entries.get(key), f"commit {request.commit[:7]}"
            if not (entry and entry.is_open):
                continue
            if request.lapses:
                if self._has_just_lapsed(key, request):
                    self._clashes.append(
                        f"`{key}` stays open, though {asker} asked to close it: {request.lapses[0][1]}"
                    )
            elif key in self.kept_open:
                carried = key in self._ledger.open and self._ledger.open[key].carried() == entry
                still = "; the request stands until the entry changes" if carried else ""
                self._clashes.append(f"kept `{key}` open, though {asker} asks to close it{still}")
            else:
                self._entries[key] = Entry(key, as_markdown(request.subject) or "Closed by a commit.", today)
                self._added[key] = f"closed `{key}`, as {asker} asked: {request.subject}"

    def _has_just_lapsed(self, key: str, request: Request) -> bool:
        """Whether no handover's writer can have been told yet."""
        ledger, cause = self._ledger, request.lapses[0][2]
        if request.is_met and all(commit.sha != request.commit for commit in ledger.uncovered.get(key, ())):
            return False
        handovers = ledger.handovers
        joined = (
            name for head in ledger.heads if handovers[head].is_join for name in handovers[head].front.follows
        )
        is_unseen = cause in joined or (
            cause in ledger.heads
            and any(ledger.is_moved(cause, adder) for adder in ledger.ancestry.adders(cause))
        )
        return is_unseen or any(commit.sha in (request.commit, cause) for commit in ledger.since_head)

    @property
    def _known(self) -> set[str]:
        return self._ledger.known | self._entries.keys()

    @property
    def changed(self) -> set[str]:
        head = self._ledger.open
        return {
            key for key, entry in self._entries.items() if key not in head or head[key].carried() != entry
        }

    @property
    def entries(self) -> list[Entry]:
        was_closed = self._ledger.handovers.has_closed
        return [
            entry._replace(items=(*entry.items, REOPENED)) if entry.is_open and was_closed(key) else entry
            for key, entry in self._entries.items()
        ]

    @property
    def remarks(self) -> list[str]:
        return [*self._added.values(), *self._clashes]


def _closed(key: str, problem: str) -> Refused:
    fix = shell.command("handover", "new", "--reopen", f"{key}=why it is back")
    return Refused(Finding("reused-key", f"`{key}` {problem}", fix, key=key))
