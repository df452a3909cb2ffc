"""`lost-line`: what a merged request said of threads, and its button threw away."""

from collections.abc import Iterator

from handover.base.findings import Finding
from handover.chain import mends
from handover.chain.closing import REVERTED, asks_to_close
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.threads import CLOSED
from handover.forges.shared.events import Merged
from handover.gate.ranges import Judged, commits_in
from handover.gate.requests import described
from handover.snapshot.reader import Reader


def judge_merged(reader: Reader, event: Merged, tip: str) -> Judged:
    """By the target's present tip, so that the same run passes once the mend has landed."""
    config = reader.config_at(tip)
    if config is None or config.is_unchained(event.target):
        return Judged(0, [])
    ledger, description = Ledger(reader.revision(tip, config)), described(event.wording, event.number)
    replaced = commits_in(reader, event.head, [f"^{tip}"], config)
    texts = dict.fromkeys(description.keys, description.subject)
    texts |= {key: commit.summary_for(key) for commit in replaced for key in commit.keys}
    reasons = dict.fromkeys(description.closings(), description.subject)
    reasons |= _closings_asked(reader, event.head, replaced)
    for key in list(_closings_kept(reader, event, ledger, tip) if reasons else ()):
        reasons.pop(key, None)
    findings = [
        _lost(ledger, event, key, text, reasons.get(key))
        for key, text in texts.items()
        if key not in ledger.known or (key in reasons and ledger.state(key) != CLOSED)
    ]
    return Judged(len(replaced), findings, ledger.is_cut or reader.is_cut(replaced, config))


def _closings_asked(reader: Reader, head: str, commits: list[Commit]) -> dict[str, str]:
    """Without those that the request itself took back, by a revert or in a handover."""
    asked = {key: commit.reason_to_close(key) for commit in commits for key in asks_to_close(commit)}
    if own := reader.ledger_at(head) if asked else None:
        return {
            key: reason
            for key, reason in asked.items()
            if key in own.requests
            and not any(
                why == REVERTED or by in own.handovers.paths for _, why, by in own.requests[key].lapses
            )
        }
    return asked


def _closings_kept(reader: Reader, event: Merged, ledger: Ledger, tip: str) -> Iterator[str]:
    """A request that has lapsed was not lost."""
    repository = reader.repository
    is_earlier = event.base and not repository.is_ancestor(event.head, event.base)
    forks = [event.base] if is_earlier else repository.merge_bases(tip, event.head)
    yield from ledger.closing
    for commit in commits_in(reader, tip, [f"^{sha}" for sha in forks], ledger.config):
        yield from asks_to_close(commit)


def _lost(ledger: Ledger, event: Merged, key: str, text: str, reason: str | None) -> Finding:
    if reason is None:
        line, mend = "Thread", mends.new(ledger, "--open", f"{key}={text}")
    elif key in ledger.known:
        line, mend = "Closes-Thread", mends.new(ledger, "--close", f"{key}={reason}")
    else:
        line, mend = (
            "Closes-Thread",
            mends.new(ledger, "--open", f"{key}={text}", "--close", f"{key}={reason}"),
        )
    cause = f"pull request #{event.number} said `{line}: {key}`, and that line did not reach {event.target}"
    return Finding("lost-line", cause, mend, key=key)
