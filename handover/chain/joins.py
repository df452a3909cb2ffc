"""What a join of the heads lists. Nothing here may depend on a clock, an author or chance."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.chain.handovers import Handovers
from handover.document import items
from handover.document.entry import Entry, closing_entry
from handover.document.next_step import bare, step_of, with_step, without_steps

# For each key, the commits that name it and that no handover up to this head covers.
Uncovered = Callable[[str], dict[str, set[str]]]


class Join(NamedTuple):
    entries: dict[str, Entry]
    changed_on_both_sides: list[str]


def join(handovers: Handovers, uncovered: Uncovered) -> Join:
    sides = _Sides(handovers, uncovered)
    joined = {key: sides.joined(key) for key in handovers.open_in_heads}
    return Join({key: entry for key, (entry, _) in joined.items()}, [key for key in joined if joined[key][1]])


class _Sides:
    def __init__(self, handovers: Handovers, uncovered: Uncovered) -> None:
        self._handovers = handovers
        self._uncovered = cache(uncovered)

    def joined(self, key: str) -> tuple[Entry, bool]:
        """The text and each item are merged apart. With whether two sides changed the same one."""
        rivals = self._rivals(key)
        entries = list(dict.fromkeys(rivals.values()))
        still_open = [entry for entry in entries if entry.is_open]
        if len(entries) == 1 or not still_open:
            return entries[0], False
        base = self._where_they_parted(key, [head for head, entry in rivals.items() if entry.is_open])
        written, clash = items.merged(base.items if base else (), [entry.items for entry in still_open])
        text, is_contested = _merged_text(base, entries)
        return Entry(key, text, None, written), clash or is_contested

    def _where_they_parted(self, key: str, heads: list[str]) -> Entry | None:
        chain = self._handovers.chain
        shared = set.intersection(*(set(chain.behind([head])) for head in heads))
        last = set(self._last_entries(key, [name for name in chain.order if name in shared]))
        return (
            next((entry for entry in last if entry.is_open), None)
            if len(last) == 1 and len(heads) > 1
            else None
        )

    def _rivals(self, key: str) -> dict[str, Entry]:
        """The key's entries on the sides that no other side has overtaken."""
        last = {head: entry for head in self._handovers.chain.heads if (entry := self._last_entry(key, head))}
        current = {
            head: entry
            for head, entry in last.items()
            if not any(
                _differ(entry, last[other])
                and self._is_untouched(entry, head, other)
                and not self._is_untouched(last[other], other, head)
                for other in last
            )
        }
        return current or last

    def _last_entry(self, key: str, head: str) -> Entry | None:
        if key in self._handovers[head].entries:
            return self._handovers[head].entries[key].carried()
        if key not in self._handovers.closings:
            return None
        entries = self._last_entries(key, self._handovers.chain.behind([head]))
        return max(entries, key=lambda entry: entry.is_open, default=None)

    def _last_entries(self, key: str, among: list[str]) -> list[Entry]:
        return [
            self._handovers[name].entries[key].carried() for name in self._handovers.last_listing(key, among)
        ]

    def _is_untouched(self, entry: Entry, head: str, other: str) -> bool:
        """Whether `head`'s side has left the thread as it was where the two sides parted."""
        chain = self._handovers.chain
        shared = chain.behind([head])
        own = set(chain.behind([head], but_not=[other]))
        parted = self._last_entries(entry.key, [name for name in shared if name not in own])
        if not any(map(entry.reads_as, parted)):
            return False
        theirs = self._last_entry(entry.key, other)
        if not entry.is_open or (theirs and theirs.is_open):
            return True
        # Their closing stands only if it had seen all the work that this side's handovers cover.
        unseen = self._uncovered(other).get(entry.key, set())
        return unseen <= self._uncovered(head).get(entry.key, set())


def _merged_text(base: Entry | None, entries: list[Entry]) -> tuple[str, bool]:
    """The text, and whether it had to keep both sides' words. The next step is merged separately."""
    still_open = [entry for entry in entries if entry.is_open]
    old_step = step_of(base.markdown) if base else None
    steps = {entry: step_of(entry.markdown) for entry in still_open}
    new_steps = [step for step in steps.values() if step != old_step]
    step = next(filter(None, new_steps), None) if new_steps else old_step
    texts = {entry: without_steps(entry.markdown) for entry in still_open}
    most_changed = _most_changed(still_open, texts, without_steps(base.markdown) if base else None)
    first = most_changed[0]
    parts = [first.markdown if steps[first] == step else with_step(first.markdown, step)]
    for entry in entries:
        so_far = "\n".join(parts)
        if entry.is_open:
            differs = entry in most_changed and not reads_alike(texts[entry], texts[first])
            extra_lines = _lines_not_in(texts[entry], so_far) if differs else ""
            extra_step = None if steps[entry] in (step, old_step) else steps[entry]
            if extra := with_step(extra_lines, extra_step):
                parts.append(f"On the other side: {extra}")
        else:
            was = _lines_not_in(entry.was or "", so_far).strip("\n")
            kept = closing_entry("", entry.disposition, "", (), was)
            parts.append(f"Closed on the other side on {entry.closed_on}: {kept.markdown}")
    labelled = (part.replace(": \n", ":\n", 1) for part in parts[1:])
    return "\n\n".join(dict.fromkeys([parts[0], *labelled])), len(parts) > 1


def _most_changed(entries: list[Entry], texts: dict[Entry, str], old: str | None) -> list[Entry]:
    """The entries with new words or, failing that, with a new layout or, failing that, all."""
    edited = [entry for entry in entries if texts[entry] != old]
    reworded = [entry for entry in edited if old is None or not reads_alike(texts[entry], old)]
    return reworded or edited or entries


def _lines_not_in(text: str, said: str) -> str:
    """What both sides have is said once. A text with a code block stays whole, since its lines may recur."""
    if "```" in text or "~~~" in text:
        return text
    known = {bare(line) for line in said.split("\n")} - {""}
    kept = re.sub(
        r"\n{3,}", "\n\n", "\n".join(line for line in text.split("\n") if bare(line) not in known)
    ).strip("\n")
    # A list can't start on the label's line.
    return f"\n{kept}" if re.match(r"\s|[-*+] |\d+[.)] ", kept) else kept


def _differ(one: Entry, other: Entry) -> bool:
    return one != other and (one.is_open or other.is_open)
