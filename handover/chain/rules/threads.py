"""Rules that keep a thread from being lost."""

from collections.abc import Iterator

from handover.base.findings import WARNING, Finding
from handover.base.shell import command, operands
from handover.chain import mends
from handover.chain.change import between
from handover.chain.commit import UNCOMMITTED
from handover.chain.ledger import Ledger
from handover.chain.missed_edits import late_edits
from handover.chain.threads import CLOSED
from handover.chain.waits import cycles, describe_cycle
from handover.document.items import REOPENED, ItemChange, values_of


def dropped_thread(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers
    if not ledger.dropped:
        return
    follower = {other: name for name, follows in sorted(handovers.chain.follows.items()) for other in follows}
    for key, names in ledger.dropped.items():
        name = names[-1]
        if handovers[follower[name]].faults or any(
            key in handovers[other].entries for other in handovers.unlinked
        ):
            continue
        cause = f"`{key}` was open in {name} and is missing here"
        yield _to_carry(ledger, "dropped-thread", key, cause, handovers.paths[follower[name]], identity=name)


def unlisted_thread(ledger: Ledger) -> Iterator[Finding]:
    for key, (commit, name) in sorted(ledger.unlisted.items()):
        if ledger.handovers[name].faults:
            continue
        path = ledger.handovers.paths[name]
        if commit.sha == UNCOMMITTED:
            flag = "--reopen" if ledger.handovers.has_closed(key) else "--open"
            cause = f"this commit names `{key}`, and its handover doesn't list it"
            mend = mends.new(ledger, flag, f"{key}=where it stands")
            yield Finding("unlisted-thread", cause, mend, key=key, path=path)
        else:
            named = f"`{key}` was named by {commit.sha[:7]} ({commit.subject[:72]})"
            finding = _to_carry(
                ledger, "unlisted-thread", key, f"{named} and is not listed here", path, commit.sha
            )
            if name == ledger.handovers.draft and key in ledger.handovers[name].entries:
                finding.message = f"{named} after this draft closed it"
                finding.mend = mends.new(ledger, "--reopen", f"{key}=where it stands")
                finding.labelled_mends = (("keep it open", finding.mend), finding.labelled_mends[1])
            finding.commit = commit.sha
            yield finding


def erased_thread(ledger: Ledger) -> Iterator[Finding]:
    for name, entry, version, appeared in ledger.erased:
        cause = f"the entry for `{entry.key}` that {appeared.sha[:7]} committed in {name} is gone"
        carry = mends.new(ledger)
        yield Finding(
            "erased-thread",
            cause,
            carry,
            key=entry.key,
            path=ledger.handovers.paths.get(name, version.path),
            commit=appeared.sha,
            labelled_mends=(
                ("list it again", carry),
                ("restore the file", mends.restore_handover(ledger, version)),
            ),
            identity=name,
        )


def reused_key(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers
    for head in ledger.heads:
        for key, entry in handovers[head].entries.items():
            if (
                entry.is_open
                and REOPENED not in entry.items
                and (closer := handovers.closed_just_before(key, head))
            ):
                edit = f"write the entry as - `{key}` (reopened): ..., or give new work a new key"
                yield Finding(
                    "reused-key",
                    f"`{key}` was closed in {closer}, and is open here without `(reopened)`",
                    mends.new(ledger) if head == handovers.draft else edit,
                    key=key,
                    path=handovers.paths[head],
                    identity=head,
                )


def after_cycle(ledger: Ledger) -> Iterator[Finding]:
    if not any(values_of("after", entry.items) for entry in ledger.handovers.open_in_heads.values()):
        return
    for cycle in cycles(sorted(ledger.open), ledger.next_entry_of):
        mend = command("handover", "update", cycle[0], "--clear", "after")
        yield Finding("after-cycle", describe_cycle(cycle), mend, severity=WARNING, key=cycle[0])


def outdated_entry(ledger: Ledger) -> Iterator[Finding]:
    for edit in late_edits(ledger):
        key, now, after = edit.after.key, ledger.entry_of(edit.after.key), edit.after
        if now and edit.is_in(now):
            continue
        cause = f"editing `{key}` in this handover has no effect, since a later one lists it"
        change = between(edit.before, after)
        if ledger.state(key) == CLOSED:
            words = operands(key, after.text if after.is_open else "where it stands")
            mend = command("handover", "open", "--reopen", *ItemChange(add=change.items.add).flags, *words)
        elif not after.is_open:
            mend = command("handover", "close", *operands(key, after.text))
        elif now and edit.was_current and edit.is_in(edit.merged_into(now)):
            cause = f"`{key}` was changed here while another branch wrote the handover after it"
            mend = mends.new(ledger)
        else:
            texts = [after.text] if change.text or change.append or not change.items.flags else []
            mend = command("handover", "update", *change.items.flags, *operands(key, *texts))
        path, commit = ledger.handovers.paths[edit.handover], edit.commit.sha or None
        yield Finding("outdated-entry", cause, mend, severity=WARNING, key=key, path=path, commit=commit)


def handover_due(ledger: Ledger) -> Iterator[Finding]:
    count, limit = len(ledger.since_head), ledger.config.remind_after
    if count > limit:
        since = "since the last handover" if ledger.heads else "with no handover"
        cause = f"{count} commits have passed {since}: {count}>{limit}"
        yield Finding("handover-due", cause, mends.new(ledger), severity=WARNING)


def _to_carry(ledger: Ledger, rule: str, key: str, cause: str, path: str, identity: str) -> Finding:
    carry, close = mends.new(ledger), mends.new(ledger, "--close", f"{key}=what closed it")
    labelled_mends = (("carry it", carry), ("close it", close))
    return Finding(rule, cause, carry, key=key, path=path, labelled_mends=labelled_mends, identity=identity)


RULES = {
    "dropped-thread": dropped_thread,
    "unlisted-thread": unlisted_thread,
    "erased-thread": erased_thread,
    "reused-key": reused_key,
    "after-cycle": after_cycle,
    "outdated-entry": outdated_entry,
    "handover-due": handover_due,
}
