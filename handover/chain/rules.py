"""The chain's rules. Each is a function from one state to its findings."""

from collections.abc import Callable, Iterator

from handover.base.config import CONFIG_FILE, handover_id
from handover.base.findings import WARNING, Finding
from handover.base.keys import did_you_mean
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.state import UNCOMMITTED
from handover.document.entry import REOPENED

UNSHALLOW = "git fetch --unshallow"


def bad_handover(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers
    for name in handovers.read:
        for fault in handovers[name].faults if name not in handovers.deleted_but_followed else ():
            place = handovers.paths[name]
            identity = (name, fault.cause)
            yield Finding(
                "bad-handover", fault.cause, fault.fix, path=place, line=fault.line, identity=identity
            )
    for path in handovers.duplicates:
        cause = f"its id is also that of {handovers.paths[handover_id(path)]}"
        yield Finding("bad-handover", cause, "delete or rename one of the two", path=path, identity=path)


def broken_link(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers

    def finding(name: str, other: str, cause: str, fix: str) -> Finding:
        line = handovers[name].front.follows_line
        return Finding(
            "broken-link", cause, fix, path=handovers.paths[name], line=line, identity=(name, other)
        )

    edit = "edit `follows` to name the handover before this one; `handover log` lists them"
    for name in handovers.read:
        for other in handovers.chain.follows[name]:
            if other in handovers.deleted_but_followed:
                cause = f"it follows {other}, which has been removed"
                yield finding(
                    name, other, cause, mends.restore(ledger, handovers.deleted_but_followed[other])
                )
            elif other not in handovers.paths:
                guess = did_you_mean(other, handovers.paths.keys() - {name})
                fix = mends.new(ledger) if name == handovers.draft else edit
                yield finding(name, other, f"it follows {other}, which is no handover here{guess}", fix)
    for name, other in handovers.loops:
        yield finding(name, other, f"it follows {other}, which leads back to it: a cycle", edit)


def two_heads(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers
    # A handover that is unlinked may really follow one of the heads; a join, several.
    excused = sum(
        max(len(handovers.chain.follows[name]), 1 if handovers[name].is_placed else 2)
        for name in handovers.unlinked
    )
    if len(ledger.heads) - excused > 1:
        cause = f"the chain has {len(ledger.heads)} heads: {', '.join(ledger.heads)}"
        yield Finding("two-heads", cause, mends.join(ledger), path=handovers.paths[ledger.heads[-1]])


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
            fix = mends.new(ledger, f'{flag} {key}="where it stands"')
            yield Finding("unlisted-thread", cause, fix, key=key, path=path)
        else:
            named = f"`{key}` was named by {commit.sha[:7]} ({commit.subject[:72]})"
            finding = _to_carry(
                ledger, "unlisted-thread", key, f"{named} and is not listed here", path, commit.sha
            )
            if name == ledger.handovers.draft and key in ledger.handovers[name].entries:
                finding.message = f"{named} after this draft closed it"
                finding.fix = mends.new(ledger, f'--reopen {key}="where it stands"')
                finding.choices = (("keep it open", finding.fix), finding.choices[1])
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
            choices=(("list it again", carry), ("restore the file", mends.restore(ledger, version))),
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


def handover_due(ledger: Ledger) -> Iterator[Finding]:
    count, limit = len(ledger.since_head), ledger.config.remind_after
    if count > limit:
        since = "since the last handover" if ledger.heads else "with no handover"
        cause = f"{count} commits have passed {since}: {count}>{limit}"
        yield Finding("handover-due", cause, mends.new(ledger), severity=WARNING)


def _to_carry(ledger: Ledger, rule: str, key: str, cause: str, path: str, identity: str) -> Finding:
    carry, close = mends.new(ledger), mends.new(ledger, f'--close {key}="what closed it"')
    choices = (("carry it", carry), ("close it", close))
    return Finding(rule, cause, carry, key=key, path=path, choices=choices, identity=identity)


def cautions(ledger: Ledger) -> Iterator[Finding]:
    for line, cause in ledger.config.unknown_fields:
        fix = "correct it, or upgrade handover if a teammate's newer version wrote it"
        yield Finding("unknown-field", cause, fix, severity=WARNING, path=CONFIG_FILE, line=line)
    if ledger.snapshot.is_cut:
        cause = "this clone is shallow, so threads that only older commits name can't be seen"
        yield Finding("shallow-history", cause, UNSHALLOW, severity=WARNING)


_RULES: dict[str, Callable[[Ledger], Iterator[Finding]]] = {
    "bad-handover": bad_handover,
    "broken-link": broken_link,
    "two-heads": two_heads,
    "dropped-thread": dropped_thread,
    "unlisted-thread": unlisted_thread,
    "erased-thread": erased_thread,
    "reused-key": reused_key,
    "handover-due": handover_due,
}
CHAIN_RULES = (*_RULES, "rewritten-chain", "config-removed", "deleted-note", "rewritten-log")


def judge_chain(ledger: Ledger) -> list[Finding]:
    return [finding for rule in (*_RULES.values(), cautions) for finding in rule(ledger)]


def excuse_inherited(findings: list[Finding], ledger: Ledger, earlier: Ledger) -> None:
    """Lowers to a warning each fault that `earlier` already had."""
    inherited = {finding.identity for finding in judge_chain(earlier)}
    for finding in findings:
        adds_a_head = finding.rule == "two-heads" and len(ledger.heads) > len(earlier.heads)
        if finding.identity in inherited and not adds_a_head:
            finding.severity = WARNING
