"""`lost-line`: what a merged request said of threads, and its button threw away."""

from collections.abc import Iterator
from functools import cached_property

from handover.base.config import handover_id
from handover.base.findings import Finding
from handover.base.text import one_line
from handover.chain import mends
from handover.chain.closing import REVERTED, asks_to_close
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.reverts import Reverts
from handover.chain.threads import CLOSED
from handover.forges.shared.events import Merged
from handover.gate import severity
from handover.gate.ranges import Judged, commits_in
from handover.gate.requests import described
from handover.gate.severity import Fact
from handover.snapshot.reader import Reader


def judge_merged(reader: Reader, event: Merged, tip: str) -> Judged:
    """By the target's present tip, so that the same run passes once the mend has landed."""
    config = reader.config_at(tip)
    if config is None or config.is_unchained(event.target):
        return Judged(0, [])
    ledger = Ledger(reader.revision(tip, config))
    request = _MergedRequest(reader, event, ledger, tip)
    findings = [*request.lost_lines(), *request.lost_reverts()]
    severity.decide(findings, config, {Fact.SHOWN_ON_THE_TIP: event.head == tip})
    return Judged(len(request.replaced), findings, ledger.is_cut or reader.is_cut(request.replaced, config))


class _MergedRequest:
    def __init__(self, reader: Reader, event: Merged, ledger: Ledger, tip: str) -> None:
        self._reader, self._event, self._ledger, self._tip = reader, event, ledger, tip
        # Its own commits, as far as the target lacks them.
        self.replaced = commits_in(reader, event.head, [f"^{tip}"], ledger.config)

    def lost_lines(self) -> Iterator[Finding]:
        ledger, description = self._ledger, described(self._event.wording, self._event.number)
        texts = dict.fromkeys(description.keys, description.subject)
        texts |= {key: commit.summary_for(key) for commit in self.replaced for key in commit.keys}
        reasons = dict.fromkeys(description.closings(), description.subject) | self._closings_asked()
        for key in list(self._closings_kept() if reasons else ()):
            reasons.pop(key, None)
        for key, text in texts.items():
            is_closing_lost = key in reasons and ledger.state(key) != CLOSED
            if (key not in ledger.known or is_closing_lost) and not self._default_has(key, reasons):
                flags = [] if key in ledger.known else ["--open", f"{key}={text}"]
                flags += ["--close", f"{key}={reasons[key]}"] if key in reasons else []
                line = "Closes-Thread" if key in reasons else "Thread"
                yield self._finding(key, f"said `{line}: {key}`, and that line", flags)

    def lost_reverts(self) -> Iterator[Finding]:
        """A squash under another title doesn't say what it reverts, so the thread would stay closed."""
        ledger, reverts = self._ledger, Reverts(self.replaced, self._reader.store.relations)
        undone = {key: revert for revert, keys in reverts.undoing.items() for key in keys}
        for key, revert in undone.items():
            is_closing = key in ledger.closing and ledger.closing[key].commit in reverts.taken_out[revert]
            if is_closing or (ledger.state(key) == CLOSED and not self._is_answered(key)):
                last = ledger.about(key) or ledger.text_of(key)
                text = f"{key}={one_line(last, 400)} Pull request #{self._event.number} reverted its work."
                flags = ["--open" if is_closing else "--reopen", text]
                yield self._finding(key, f"reverted work on `{key}`, and the line that says so", flags)

    def _finding(self, key: str, what: str, flags: list[str]) -> Finding:
        cause = f"pull request #{self._event.number} {what} did not reach {self._event.target}"
        return Finding("lost-line", cause, mends.new(self._ledger, *flags), key=key)

    def _closings_asked(self) -> dict[str, str]:
        """Without those that the request itself took back, by a revert or in a handover."""
        asked = {key: one.reason_to_close(key) for one in self.replaced for key in asks_to_close(one)}
        if own := self._reader.ledger_at(self._event.head) if asked else None:
            return {
                key: reason
                for key, reason in asked.items()
                if key in own.requests
                and not any(
                    why == REVERTED or by in own.handovers.paths for _, why, by in own.requests[key].lapses
                )
            }
        return asked

    @cached_property
    def _since_the_fork(self) -> list[Commit]:
        """The target's commits that the request's author didn't have."""
        repository, event = self._reader.repository, self._event
        is_earlier = event.base and not repository.is_ancestor(event.head, event.base)
        forks = [event.base] if is_earlier else repository.merge_bases(self._tip, event.head)
        return commits_in(self._reader, self._tip, [f"^{sha}" for sha in forks], self._ledger.config)

    def _closings_kept(self) -> Iterator[str]:
        """A request that has lapsed was not lost."""
        yield from self._ledger.closing
        for commit in self._since_the_fork:
            yield from asks_to_close(commit)

    def _is_answered(self, key: str) -> bool:
        """Whether a handover has closed the thread anew since."""
        later = {handover_id(path) for one in self._since_the_fork for path, _ in one.changed_handovers}
        return not later.isdisjoint(self._ledger.handovers.closings.get(key, ()))

    def _default_has(self, key: str, closings: dict[str, str]) -> bool:
        """A backport's lines are those of work that the default branch has had."""
        ledger = self._on_the_default_branch
        if ledger is None or key not in ledger.known:
            return False
        return key not in closings or ledger.state(key) == CLOSED or key in ledger.requests

    @cached_property
    def _on_the_default_branch(self) -> Ledger | None:
        default = self._reader.default_branch_in(self._ledger.config)
        others = default.everywhere if default.name != self._event.target else []
        return self._reader.ledger_at(others[0].tip) if others else None
