"""Gathering the work in every other place, and leaving out what is no news here."""

import os
from collections.abc import Iterator
from functools import cached_property

from handover.base.formatting import reads_alike
from handover.base.text import iso_date
from handover.branches.commits import PlainEntry, ThreadWork
from handover.branches.unmerged import Unmerged
from handover.chain.activity import last_advanced
from handover.chain.commit import UNCOMMITTED
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.chain.view import View
from handover.document.items import values_of
from handover.git import refs
from handover.git.repository import Worktree
from handover.logbook.places import Away
from handover.logbook.records import ChangeRecord
from handover.logbook.upcoming import Upcoming
from handover.snapshot.reader import Reader
from handover.stories.elsewhere import worktrees
from handover.stories.elsewhere.work import Checkout, Work
from handover.stories.elsewhere.worktrees import Uncommitted


class Finder:
    def __init__(self, reader: Reader, upcoming: Upcoming, view: View) -> None:
        self._reader, self._view = reader, view
        self._branches, self._places = upcoming.branches, upcoming.places
        self._unwritten = upcoming.places.away
        self._wait_for_author = reader.code.repository.author_later()

    def works(self) -> list[Work]:
        branches, repository, config = self._branches, self._reader.code.repository, self._reader.config
        trees = [
            t for t in branches.worktrees if repository.is_other(t) and not config.is_unchained(t.branch)
        ]
        drafts = {tree.path: worktrees.start_looking(self._reader, tree.path) for tree in trees}
        checked_out = {tree.branch for tree in trees}
        waited_on = [place.branch for place in self._unwritten if place.branch]
        works: list[Work] = []
        for branch in dict.fromkeys([*branches.chained, *waited_on]) if waited_on else branches.chained:
            if branch.shown not in checked_out:
                works += self._on_branch(branch, self._unwritten.get(Away(None, branch), []))
        for tree in trees:
            works += self._in_worktree(tree, drafts[tree.path]())
        return works

    def committed_works(self) -> list[Work]:
        return [work for branch in self._branches.chained for work in self._on_branch(branch, [])]

    @cached_property
    def _author(self) -> tuple[str, str]:
        name, email = self._wait_for_author()
        return name, email.lower()

    @cached_property
    def _advanced(self) -> dict[str, int]:
        return last_advanced(self._view.written) | self._view.unwritten_times

    @cached_property
    def _deserted(self) -> set[str | None]:
        # Not the first: that is the main one, which git may list by its git folder.
        return {tree.branch for tree in self._branches.worktrees[1:] if not tree.exists}

    def _on_branch(self, branch: refs.Branch, typed: list[ChangeRecord]) -> list[Work]:
        name, shown, tip = branch
        found, time = self._work_at(tip, typed, {}, is_remote=name != shown)
        if not found:
            return []
        is_stale, is_local = self._branches.is_stale(time), name in self._branches.local
        place = Checkout(name, shown, tip, time, None, is_stale, is_local, name in self._deserted)
        return [self._work(one, place) for one in found]

    def _in_worktree(self, tree: Worktree, drafted: Uncommitted) -> list[Work]:
        path, tip, name = tree.path, tree.head or "", tree.branch or (tree.head or "")[:12]
        own = self._unwritten.get(Away(os.path.realpath(path), None), [])
        typed = [one for one in own if not self._places.is_drafted(one, path)]
        typed += self._unwritten.get(Away(None, refs.Branch(name, name, tip)), [])
        found, time = self._work_at(tip, typed, drafted, is_remote=False)
        place = Checkout(name, name, tip, time, path, self._branches.is_stale(time), True)
        return [self._work(one, place) for one in found]

    def _work_at(
        self, tip: str, typed: list[ChangeRecord], drafted: Uncommitted, *, is_remote: bool
    ) -> tuple[list[ThreadWork], int]:
        """What is news there, and when that place was last worked in."""
        unmerged = None if self._branches.is_alone else self._branches.by_tip.get(tip)
        time = unmerged.time if unmerged else 0
        if not (typed or drafted):
            return list(self._news(unmerged, tip, is_remote=is_remote)) if unmerged else [], time
        committed = {one.key: one for one in unmerged.work} if unmerged else {}
        found = {one.key: one for one in self._news(unmerged, tip, is_remote=False)} if unmerged else {}

        def start(key: str) -> PlainEntry | None:
            here = self._view.written.next_entry_of(key)
            there = drafted[key][1] if key in drafted else key in committed and committed[key].entry
            return there or (here and worktrees.plain(here))

        for key, (when, entry) in (drafted | worktrees.with_changes(typed, start)).items():
            work, time = (
                ThreadWork(key, when, *self._author, (UNCOMMITTED,), 0, entry, "", False),
                max(time, when),
            )
            if key in found:
                found[key] = work._replace(shas=(*found[key].shas, UNCOMMITTED), commits=found[key].commits)
            elif self._is_news(work, tip):
                found[key] = work
        return list(found.values()), time

    def _news(self, unmerged: Unmerged, tip: str, *, is_remote: bool) -> Iterator[ThreadWork]:
        """Of a stale branch on a remote, only the keys that would be lost with it count."""
        branches, known = self._branches, self._view.known
        is_forgotten = is_remote and branches.is_stale(unmerged.time) and not branches.stale_work
        if not unmerged.plain_work or (is_forgotten and not branches.stale_keys):
            return
        if branches.landed_in_head:
            unmerged = unmerged.with_landings(branches.landed_in_head)
        for work in unmerged.work:
            if work.key not in known or (not is_forgotten and self._is_news(work, tip)):
                yield work

    def _is_news(self, work: ThreadWork, tip: str) -> bool:
        if work.key not in self._view.known:
            return True
        return not (self._is_closed_after(work, tip) or (not work.commits and self._says_nothing_new(work)))

    def _is_closed_after(self, work: ThreadWork, tip: str) -> bool:
        view, key = self._view, work.key
        handovers = view.handovers
        if view.state(key) == CLOSED and self._advanced.get(key, 0) > work.time:
            return True
        if key not in handovers.closings:
            return view.state(key) == CLOSED and self._advanced.get(key, 0) == work.time
        closer = handovers.latest_closing(key)[0]
        closed = handovers[closer].front.time or 0
        # Within one second, only history can tell which came first.
        return closed > work.time or (
            closed == work.time and not self._reader.objects.get(f"{tip}:{handovers.paths[closer]}")
        )

    def _says_nothing_new(self, work: ThreadWork) -> bool:
        """Any `new` lists the pending threads and meets the requests, which is no work on them."""
        ledger, key = self._view.written, work.key
        closed_on, text, items = work.entry or (None, "", ())
        here = ledger.next_entry_of(key)
        if (
            here
            and (here.is_open, here.carried().items) == (not closed_on, items)
            and reads_alike(here.text, text)
        ):
            return work.shas != (UNCOMMITTED,) or key in ledger.pending
        commits = (commit for commit in ledger.snapshot.commits if key in commit.keys)
        texts = (c.reason_to_close(key) if closed_on else c.summary_for(key) for c in commits)
        is_plain = closed_on or set(items) <= set(here.items if here else ())
        return bool(is_plain) and any(reads_alike(text, other) for other in texts)

    def _work(self, work: ThreadWork, place: Checkout) -> Work:
        here = self._view.written.open.get(work.key)
        said = work.entry or (here and (None, here.text, here.items))
        if said is None or (said[0] and work.subject):
            state, text, items = PENDING, work.subject, said[2] if said else ()
        else:
            state, text, items = CLOSED if said[0] else OPEN, said[1], said[2]
        return Work(
            place.shown,
            place.worktree,
            work.author,
            iso_date(work.time),
            work.commits,
            state,
            text,
            next(iter(values_of("owner", items)), None) if items else None,
            work.key,
            place,
            work.time,
            work.email == self._author[1],
            work.shas,
            work.subject,
            work.is_closing,
            items,
        )
