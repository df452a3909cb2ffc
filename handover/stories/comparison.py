"""What was opened, updated, closed, reopened and advanced between two states."""

from collections import defaultdict
from typing import NamedTuple

from handover.base.markdown import inline
from handover.base.results import CommitId, Key, TextOnly
from handover.base.text import count
from handover.chain.commit import Commit
from handover.chain.steps import CARRIED, CLOSED, OPENED, UPDATED, what_happened
from handover.chain.threads import OPEN, PENDING
from handover.chain.timeline import Timeline
from handover.chain.urgency import Waits
from handover.chain.view import View
from handover.document.items import REOPENED, ItemTexts
from handover.document.next_step import without_any_steps
from handover.git import walk
from handover.snapshot.reader import Reader


class Changed(NamedTuple):
    key: Key
    text: str
    # Whether it is shown with a change that no handover holds yet.
    unwritten: bool = False
    # A closed thread's last open text, and whether that is news since the earlier state.
    about: str | None = None
    is_about_new: TextOnly[bool] = False
    # An open thread's items that still hold, and its next step.
    items: TextOnly[ItemTexts] = ()
    step: TextOnly[str | None] = None


class Advanced(NamedTuple):
    key: Key
    # Oldest first.
    commits: list[CommitId]


class Comparison(NamedTuple):
    opened: list[Changed]
    updated: list[Changed]
    closed: list[Changed]
    reopened: list[Changed]
    # Each `Closes-Thread:` that still stands, with its commit's subject.
    closing: list[Changed]
    advanced: list[Advanced]


def compare(reader: Reader, before: View | None, after: View, commits: list[Commit]) -> Comparison:
    """`commits` are those that only `after` holds, oldest first. With no `before`, every thread is new."""
    changed, blockers = defaultdict(list), Waits(after).blockers
    for key in sorted(after.known):
        if (kind := _kind(key, before, after)) != CARRIED:
            about, earlier = after.about(key), before.open.get(key) if before else None
            is_new = not (earlier and earlier.text == about)
            thread = Changed(key, after.text_of(key), key in after.unwritten, about, is_new)
            if key in after.open:
                holding = after.items_of(key).still_true(blockers.get(key, []))
                items = tuple(item for item in holding if item != REOPENED)  # its heading says that
                thread = thread._replace(items=items, step=after.step_of(key))
            changed[kind].append(thread)
    shas = {commit.sha for commit in commits}
    closing = [Changed(key, asked.subject) for key, asked in after.closing.items() if asked.commit in shas]
    return Comparison(
        changed[OPENED],
        changed[UPDATED],
        changed[CLOSED],
        changed[REOPENED],
        sorted(closing),
        _advanced(reader, after, commits),
    )


def as_markdown(comparison: Comparison) -> str:
    """Each line stands alone, so it may be cut after any of them."""
    sections = {
        "Opened": list(map(_with_text, comparison.opened)),
        "Reopened": list(map(_with_text, comparison.reopened)),
        "Updated": list(map(_with_text, comparison.updated)),
        "Closed": list(map(_with_text, comparison.closed)),
        "Closing with the next handover": list(map(_with_text, comparison.closing)),
        "Advanced": [f"- {inline(key)}: {count(len(shas), 'commit')}" for key, shas in comparison.advanced],
    }
    parts = ["\n".join([f"### {heading}", "", *lines]) for heading, lines in sections.items() if lines]
    return "\n\n".join(parts) or "No thread has changed."


def _with_text(thread: Changed) -> str:
    parts = [
        f"- {inline(thread.key)}{' (unwritten)' if thread.unwritten else ''}:",
        inline(without_any_steps(thread.text) if thread.step else thread.text),
        f"[{inline(', '.join(thread.items))}]" if thread.items else "",
        f"Next: {inline(thread.step)}" if thread.step else "",
        f"Was: {inline(thread.about)}" if thread.about and thread.is_about_new else "",
    ]
    return " ".join(filter(None, parts))


def _kind(key: str, before: View | None, after: View) -> str:
    earlier, entry = before and before.last_entry_of(key), after.next_entry_of(key)
    if entry is None or (key in after.pending and before and before.state(key) in (OPEN, PENDING)):
        return CARRIED
    kind = what_happened([earlier] if earlier else [], entry.carried())
    # It may have been reopened in between, and closed again in the same words.
    if kind == CARRIED and before and not entry.is_open and _is_closed_anew(key, before, after):
        return CLOSED
    return kind


def _is_closed_anew(key: str, before: View, after: View) -> bool:
    """A join only repeats a closing."""
    added = set(after.handovers.closings.get(key, ())).difference(before.handovers.closings.get(key, ()))
    return key in after.unwritten or any(not after.handovers[name].is_join for name in added)


def _advanced(reader: Reader, after: View, commits: list[Commit]) -> list[Advanced]:
    handing_over = {commit.sha for commit in commits if commit.keys and commit.changed_handovers}
    bare = walk.changing_only(reader.repository, handing_over, after.config.is_handover)
    named = defaultdict(list)
    for commit in commits:
        if commit.sha not in bare:
            for key in commit.keys:
                named[key].append(commit.sha)
    if reader.project.is_private:
        shas = {commit.sha for commit in commits}
        for key, rows in Timeline.of(after.written).recorded.items():
            if recorded := [sha for order, sha, *_ in rows if order[1] in shas]:
                named[key] += recorded
    return [Advanced(key, named[key]) for key in sorted(named)]
