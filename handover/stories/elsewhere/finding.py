"""Gathering the work in every other place, and leaving out what is no news here."""

import time
from collections.abc import Iterator
from functools import cache

from handover.base.formatting import reads_alike
from handover.base.text import iso_date
from handover.chain.activity import DAY, last_advanced
from handover.chain.commit import UNCOMMITTED
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.chain.view import View
from handover.document.items import values_of
from handover.git import refs, walk
from handover.snapshot.reader import Reader
from handover.stories.elsewhere import worktrees
from handover.stories.elsewhere.branches import Branches, Unlanded, efforts_in
from handover.stories.elsewhere.lost import LostLine, still_matters
from handover.stories.elsewhere.pieces import Effort, PieceReader, efforts_of
from handover.stories.elsewhere.work import Elsewhere, Place, Work


def find(reader: Reader, view: View, branches: list[refs.Branch], *, stale_too: bool) -> Elsewhere:
    repository, config = reader.repository, reader.config
    author = repository.author_later()
    default = refs.default_branch(repository, config.default_branch)
    bases = sorted({branch.tip for branch in branches if branch.name == default}) or reader.parents
    listed = repository.worktrees() if repository.has_other_worktrees else []
    trees = [tree for tree in listed if repository.is_other(tree) and not config.is_unchained(tree.branch)]
    # Not the first: that is the main one, which git may list by its git folder.
    deserted = {tree.branch for tree in listed[1:] if not tree.exists}
    uncommitted = {tree.path: worktrees.start_looking(tree.path, config.directory) for tree in trees}
    others = [
        b
        for b in branches
        if b.name != default and not (config.unchained_branches and config.is_unchained(b.name))
    ]
    tips = {branch.tip for branch in others}.union(tree.head for tree in trees if tree.head).difference(
        reader.parents
    )
    found = Branches(reader, view, tips if bases else set(), bases)
    finder = _Finder(reader, view, stale_too)
    local = {branch.tip for branch in others if branch.name == branch.shown}.union(
        tree.head for tree in trees
    )
    found.settle(lambda tip, one: any(finder.news(one, tip, is_remote=tip not in local)))
    names, paths = {b.name for b in others if b.name == b.shown}, {tree.branch for tree in trees}
    works, email = [], author()[1].lower()
    for name, shown, tip in others:
        one = found.by_tip.get(tip)
        if (
            one
            and one.efforts
            and shown not in paths
            and (news := list(finder.news(one, tip, is_remote=name != shown)))
        ):
            place = Place(
                name, shown, tip, one.time, None, finder.is_stale(one), name in names, name in deserted
            )
            works += [finder.work(effort, place, email) for effort in news]
    for path, head, branch in trees:
        one, name = found.by_tip.get(head or ""), branch or (head or "")[:12]
        efforts = {
            effort.key: effort for effort in (finder.news(one, head or "", is_remote=False) if one else ())
        }
        for effort in (effort for effort in uncommitted[path]() if finder.is_news(effort, head or "")):
            below = efforts.get(effort.key) or effort._replace(shas=())
            efforts[effort.key] = effort._replace(shas=(*below.shas, UNCOMMITTED), commits=below.commits)
        place = Place(
            name, name, head or "", one.time if one else 0, path, bool(one and finder.is_stale(one)), True
        )
        works += [finder.work(effort, place, email) for effort in efforts.values()]
    places = {branch.shown: found.by_tip.get(branch.tip) for branch in others}
    lost = finder.lost_lines({name: one for name, one in places.items() if one and one.lost}, names)
    ahead = [branch for branch in branches if branch.name == default and branch.tip not in reader.parents]
    return Elsewhere(view, works, lost, dict(_closed_ahead(reader, view, ahead)) if ahead else {})


def _closed_ahead(reader: Reader, view: View, branches: list[refs.Branch]) -> Iterator[tuple[str, str]]:
    """Each key that one of these has closed, or asked to, in the commits that HEAD lacks."""
    pieces = PieceReader(reader, view, [branch.tip for branch in branches], reader.parents, [])
    for branch in branches:
        for effort in efforts_of(pieces.pieces_of(branch.tip)):
            if effort.is_closing or (effort.said and effort.said[0] and not effort.subject):
                yield effort.key, branch.shown


class _Finder:
    def __init__(self, reader: Reader, view: View, stale_too: bool) -> None:
        self._reader, self._view, self._stale_too = reader, view, stale_too
        self._stale_before = int(time.time()) - view.config.stale_after_days * DAY
        self._advanced = cache(lambda: last_advanced(view.written) | view.unwritten_times)

    def is_stale(self, unlanded: Unlanded) -> bool:
        return unlanded.time <= self._stale_before

    def news(self, unlanded: Unlanded, tip: str, *, is_remote: bool) -> Iterator[Effort]:
        """Of a stale branch on a remote, only the keys that would be lost with it count."""
        is_forgotten, known = is_remote and self.is_stale(unlanded), self._view.known
        for effort in efforts_in(unlanded) if self._stale_too or not is_forgotten else ():
            if effort.key not in known or (not is_forgotten and self.is_news(effort, tip)):
                yield effort

    def lost_lines(self, branches: dict[str, Unlanded], local: set[str]) -> list[LostLine]:
        """Only of landings that HEAD has: what lands later may come with a handover that lists the key."""
        reader, view = self._reader, self._view
        found: dict[tuple[str, str], tuple[str, bool]] = {}
        is_here = cache(reader.head_has)
        for name, one in branches.items():
            for key, closes, sha, when, landing in (
                one.lost if name in local or not self.is_stale(one) else ()
            ):
                closes = closes and not self.is_stale(one)
                if still_matters(view, key, when, closes=closes) and is_here(landing):
                    found.setdefault((key, sha), (name, closes))
        commits = {c.sha: c for c in walk.messages_of(reader.repository, {sha for _, sha in found})}
        return [LostLine(key, name, commits[sha], closes) for (key, sha), (name, closes) in found.items()]

    def is_news(self, effort: Effort, tip: str) -> bool:
        if effort.key not in self._view.known:
            return True
        return not (
            self._is_closed_after(effort, tip) or (not effort.commits and self._says_nothing_new(effort))
        )

    def _is_closed_after(self, effort: Effort, tip: str) -> bool:
        view, key = self._view, effort.key
        handovers = view.handovers
        if view.state(key) == CLOSED and self._advanced().get(key, 0) > effort.time:
            return True
        if key not in handovers.closings:
            return view.state(key) == CLOSED and self._advanced().get(key, 0) == effort.time
        closer = handovers.latest_closing(key)[0]
        closed = handovers[closer].front.time or 0
        # Within one second, only history can tell which came first.
        return closed > effort.time or (
            closed == effort.time and not self._reader.objects.get(f"{tip}:{handovers.paths[closer]}")
        )

    def _says_nothing_new(self, effort: Effort) -> bool:
        """Any `new` lists the pending threads and meets the requests, which is no work on them."""
        ledger, key = self._view.written, effort.key
        closed_on, text, items = effort.said or (None, "", ())
        here = ledger.next_entry_of(key)
        if (
            here
            and (here.is_open, here.carried().items) == (not closed_on, items)
            and reads_alike(here.text, text)
        ):
            return effort.shas != (UNCOMMITTED,) or key in ledger.pending
        commits = (commit for commit in ledger.snapshot.commits if key in commit.keys)
        texts = (c.reason_to_close(key) if closed_on else c.summary_for(key) for c in commits)
        is_plain = closed_on or set(items) <= set(here.items if here else ())
        return bool(is_plain) and any(reads_alike(text, other) for other in texts)

    def work(self, effort: Effort, place: Place, email: str) -> Work:
        here = self._view.written.open.get(effort.key)
        said = effort.said or (here and (None, here.text, here.items))
        if said is None or (said[0] and effort.subject):
            state, text, items = PENDING, effort.subject, said[2] if said else ()
        else:
            state, text, items = CLOSED if said[0] else OPEN, said[1], said[2]
        return Work(
            place.shown,
            place.worktree,
            effort.author,
            iso_date(effort.time),
            effort.commits,
            state,
            text,
            next(iter(values_of("owner", items)), None) if items else None,
            effort.key,
            place,
            effort.time,
            effort.email == email,
            effort.shas,
            effort.subject,
            effort.is_closing,
            items,
        )
