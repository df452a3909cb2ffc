"""What the commands that change a thread refuse, or warn of."""

from collections.abc import Collection, Mapping

from handover.base.errors import Refused
from handover.base.findings import ERROR, WARNING, Finding
from handover.base.keys import did_you_mean, is_in_another_project, near_miss
from handover.base.shell import command
from handover.chain.ledger import Ledger
from handover.chain.rules.files import bad_handover
from handover.chain.rules.links import broken_link
from handover.chain.waits import EntryOf, cycles, describe_cycle
from handover.document.items import ItemChange, values_of


def require_sound(whole: Ledger, followed: Ledger) -> None:
    """Every handover must be readable, and those that the next one follows must have their places."""
    # Beneath the draft, another uncommitted one would be told that `new` mends it.
    as_checked = {fault.identity: fault for fault in broken_link(whole)} if followed.handovers.draft else {}
    faults = [*bad_handover(whole), *(as_checked.get(one.identity, one) for one in broken_link(followed))]
    for fault in (
        fault for fault in faults if fault.severity == WARNING
    ):  # a join that can't just be removed
        fault.severity, fault.mend = ERROR, "it has been edited, so copy what you need from it, and delete it"
    if faults:
        raise Refused(*faults)


def require_known(key: str, known: Collection[str]) -> None:
    if key not in known:
        cause = f"no thread has the key `{key}`{did_you_mean(key, known)}"
        labelled_mends = (
            ("see the keys", "handover threads --all"),
            ("start it", command("handover", "open", key, "its state")),
        )
        raise Refused(
            Finding("unknown-key", cause, labelled_mends[0][1], key=key, labelled_mends=labelled_mends)
        )


def require_sound_after(changes: Mapping[str, ItemChange], known: Collection[str], entry_of: EntryOf) -> None:
    """`entry_of` has these keys' changes applied."""
    waits = {key: others for key, change in changes.items() if (others := values_of("after", change.add))}
    for others in waits.values():
        for other in others:
            if not is_in_another_project(other):
                require_known(other, known)
    require_no_cycle(list(waits), entry_of)


def require_no_cycle(keys: list[str], entry_of: EntryOf) -> None:
    for cycle in cycles(keys, entry_of):
        mend = (
            command("handover", "update", cycle[-2], "--clear", "after")
            if len(cycle) > 2
            else "name another thread"
        )
        raise Refused(Finding("after-cycle", describe_cycle(cycle), mend, key=cycle[0]))


def near_miss_of(key: str, known: Collection[str]) -> list[Finding]:
    """For a key that is about to be opened."""
    other = None if key in known else near_miss(key, sorted(known))
    if other is None:
        return []
    mend = command("handover", "close", key, "--into", other) + "  # if you meant that one"
    return [
        Finding(
            "similar-key", f"`{key}` is a new key, and very like `{other}`", mend, severity=WARNING, key=key
        )
    ]
