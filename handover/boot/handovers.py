"""The heads, and the prose that was last written."""

from typing import NamedTuple

from handover.base.errors import Malformed
from handover.base.text import ago, count, one_line
from handover.boot.section import Section, name, record, section, start_of, word
from handover.chain.handovers import Handovers
from handover.document.prose import is_only_headings, prose_of
from handover.document.receipts import without_receipts
from handover.snapshot.reader import Reader

_MOST_SHOWN = 8
# As many handovers back.
_OLD = 2


class Told(NamedTuple):
    id: str
    path: str
    label: str
    prose: str
    # Whether so many have been written since that it may no longer be true.
    is_old: bool


def last_handovers(reader: Reader, handovers: Handovers) -> list[Told]:
    """The heads and those whose prose still stands, each group newest first."""
    prose, heads = _last_prose(reader, handovers), handovers.heads
    names = sorted(
        {*heads, *prose}, key=lambda n: (n in heads, handovers[n].front.time or 0, n), reverse=True
    )
    told = []
    for one in names:
        text, back = prose.get(one, ("", 0))
        told.append(
            Told(
                one,
                name(reader.repository.shown(handovers.paths[one])),
                _label(handovers, one, back),
                text,
                back >= _OLD,
            )
        )
    return told


def handovers_section(told: list[Told], limit: int, paths: int) -> Section:
    """`limit` is for each one's prose, and `paths` is 1 if there is room for those."""
    if not told:
        return section("Last handover", ["None yet."] if limit else [])
    if not limit:
        return Section("", ("the last handover (`handover show`)",))
    return _section("Last handover" + ("s" if len(told) > 1 else ""), told, limit, paths)


def old_prose_section(told: list[Told], limit: int) -> Section:
    if told and not limit:
        return Section("", (f"older prose (`handover show {word(told[0].id, 'ID')}`)",))
    return _section("Older prose, which may be out of date", told, limit, 0)


def _section(title: str, told: list[Told], limit: int, paths: int) -> Section:
    lines, left_out = [], []
    for one in told[:_MOST_SHOWN]:
        label = f"{one.path}: {one.label}" if paths else one.label
        lines += record(label, *filter(None, [start_of(one.prose, limit)]))
        if len(one.prose) > limit:
            left_out.append(f"the rest of the prose (`handover show {word(one.id, 'ID')}`)")
    if len(told) > _MOST_SHOWN:
        left_out.append(f"{count(len(told) - _MOST_SHOWN, 'handover')} (`handover log`)")
    return section(title, lines, *left_out)


def _label(handovers: Handovers, one: str, back: int) -> str:
    document = handovers[one]
    moment = document.front.moment
    facts = [
        f"{moment:%Y-%m-%d %H:%M}, {ago(moment.timestamp())}" if moment else "no date",
        *(["not committed"] if handovers.is_uncommitted(one) else []),
        *([f"{count(back, 'handover')} back" if back else "earlier"] if one not in handovers.heads else []),
    ]
    return f"{one_line(document.title)} ({', '.join(facts)})"


def _last_prose(reader: Reader, handovers: Handovers) -> dict[str, tuple[str, int]]:
    """Back from each head to the first prose, and how far that is. A draft or a join counts for neither."""
    found: dict[str, tuple[str, int]] = {}
    ends: list[str] = []
    back, waiting = dict.fromkeys(handovers.heads, 0), list(handovers.heads)
    while waiting:
        one = waiting.pop()
        if prose := _prose(reader, handovers.blob(one)):
            found[one] = prose, back[one]
        # Loading the whole chain is far quicker than reading a long run of handovers without prose.
        follows = handovers[one].front.follows if prose else handovers.chain.follows[one]
        counts = len(follows) < 2 and not handovers.is_uncommitted(one)
        if prose and counts:
            ends.append(one)
        else:
            earlier = [other for other in follows if other in handovers.paths and other not in back]
            back |= dict.fromkeys(earlier, back[one] + counts)
            waiting += earlier
    # A side with no prose of its own leads back to what another side has since replaced.
    return {
        one: prose
        for one, prose in found.items()
        if not any(end != one and handovers.chain.leads_to(one, end) for end in ends)
    }


def _prose(reader: Reader, blob: str) -> str:
    stored = None if ":" in blob else reader.objects.get(blob)
    try:
        text = without_receipts(prose_of(stored.data if stored else reader.store.bytes_of(blob)).text)
    except Malformed:  # a link, which is among the faults
        return ""
    return "" if is_only_headings(text.split("\n")) else text
