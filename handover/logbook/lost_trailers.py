"""The `Thread:` and `Closes-Thread:` lines that a fixup, a squash or a deleted branch took."""

from collections.abc import Iterator

from handover.branches.clone import Branches
from handover.chain.change import CLOSE, Change
from handover.chain.ledger import Ledger
from handover.chain.threads import CLOSED, Pending
from handover.document.entry import as_markdown
from handover.git import walk
from handover.logbook.live import Live, ThreadTrailer, trailer_id
from handover.message.forge_shapes import pull_request_in
from handover.message.reading import Message, without_request_number
from handover.snapshot.reader import Reader


class LostTrailers:
    def __init__(self, reader: Reader, ledger: Ledger, live: Live, branches: Branches) -> None:
        self._reader, self._ledger, self._live, self._branches = reader, ledger, live, branches
        # Those whose work HEAD has. Each comes back by itself.
        self.recovered: list[ThreadTrailer] = []
        self.closings: list[ThreadTrailer] = []
        # Those whose work is gone too.
        self.orphaned: list[ThreadTrailer] = []
        # Those with an unknown key, whose work a remote's default branch has and the local one lacks.
        self.unpulled: list[ThreadTrailer] = []
        for line in (*live.named.values(), *self._on_landed_branches()):
            closes = line.closes and self._may_close(line.key) and not self._has_lapsed(line)
            if line.key in ledger.known and not closes:
                continue
            landing = branches.in_head(line.sha)
            if landing is None:
                if not (branches.in_default(line.sha) or branches.is_kept(line.sha)):
                    self.orphaned.append(line._replace(closes=closes))
                elif line.key not in ledger.known and self._awaits_a_pull(line):
                    self.unpulled.append(line)
            elif landing != line.sha or line.is_squashed:
                if line.key not in ledger.known:
                    self.recovered.append(line)
                if closes and self._is_last_word(line, landing):
                    self.closings.append(line)

    @property
    def pending(self) -> dict[str, Pending]:
        found: dict[str, Pending] = {}
        for line in self.recovered:
            found.setdefault(line.key, Pending([], None, branch=line.branch or "HEAD")).commits.append(
                line.commit
            )
        return found

    @property
    def spent(self) -> dict[str, str]:
        """By id, the key of each line that says nothing new here, and that no branch is yet to bring."""
        branches, telling = (
            self._branches,
            {one.id for one in (*self.recovered, *self.closings, *self.orphaned)},
        )
        return {
            line.id: line.key
            for line in self._live.named.values()
            if line.id not in telling
            and (
                branches.in_head(line.sha)
                if branches.in_default(line.sha)
                else not branches.is_kept(line.sha)
            )
        }

    @property
    def changes(self) -> list[Change]:
        return list({line.key: _closing(line) for line in self.closings}.values())

    def _awaits_a_pull(self, line: ThreadTrailer) -> bool:
        branches = self._branches
        return branches.checked_out == branches.default and bool(branches.in_default(line.sha))

    def _has_lapsed(self, line: ThreadTrailer) -> bool:
        """As for a request that was kept: a review's fixes in the same squashed pull request don't count."""
        if line.is_overruled or not line.followed_by:
            return line.is_overruled
        landing = self._branches.in_head(line.sha)
        if landing is None or landing == line.sha or landing != self._branches.in_head(line.followed_by):
            return True
        if self._ledger.config.pull_requests:
            return False
        [squash] = walk.messages_of(self._reader.repository, [landing])
        return pull_request_in(squash.message, is_merge=False) is None

    def _may_close(self, key: str) -> bool:
        return self._ledger.state(key) != CLOSED and key not in self._ledger.closing

    def _is_last_word(self, line: ThreadTrailer, landing: str) -> bool:
        """Whether nothing has named the thread, changed its entry or reverted the work since that landed."""
        from handover.branches.commits import CommitReader

        reader, request = self._reader, self._ledger.requests.get(line.key)
        if request and request.commit == landing:
            return False
        since = CommitReader(reader, self._ledger.handovers, reader.parents, [landing], [])
        subject = without_request_number(walk.messages_of(reader.repository, [landing])[0].subject)
        return not any(
            line.key in commit.keys
            or line.key in commit.entries
            or landing.startswith(commit.reverts)
            or subject in Message(commit.subject).reverted_subjects()
            for tip in reader.parents
            for commit in since.commits_of(tip)
        )

    def _on_landed_branches(self) -> Iterator[ThreadTrailer]:
        """Those of commits that were made in another clone, for as long as their branch is here."""
        branches, live = self._branches, self._live
        wanted: dict[tuple[str, str], tuple[str, bool]] = {}
        if not branches.is_alone:
            for name, shown, tip in branches.chained:
                one = branches.by_tip.get(tip)
                if not (one and one.landed) or (name != shown and branches.is_stale(one.time)):
                    continue
                for key, sha, closes in one.last_trailers:
                    closes = closes and not branches.is_stale(one.time) and self._may_close(key)
                    trailer = trailer_id(sha, key)
                    is_new = trailer not in live.named and trailer not in live.ended_trailers
                    if is_new and (closes or key not in self._ledger.known):
                        wanted.setdefault((sha, key), (shown, closes))
        commits = {c.sha: c for c in walk.messages_of(self._reader.repository, {sha for sha, _ in wanted})}
        for (sha, key), (branch, closes) in wanted.items():
            said = (commits[sha].time, commits[sha].author, commits[sha].message)
            yield ThreadTrailer(trailer_id(sha, key), "", branch, key, sha, "", *said, closes)


def _closing(line: ThreadTrailer) -> Change:
    why = as_markdown(line.commit.reason_to_close(line.key)) or "Closed by a commit."
    return Change(CLOSE, line.key, why, time=line.time, source=f"commit {line.id[:7]}", is_fresh=True)
