"""One thread's markup: its row, and the story that opens below it.

Every user's text passes through `escaped`. The class `said` marks the text that the page's search reads.
"""

import html
import json
from collections.abc import Iterator

from handover.base.secrets import without_certain
from handover.base.text import count, safe
from handover.chain.steps import CARRIED
from handover.chain.threads import CLOSED, OPEN
from handover.document.abridging import abridged, plain_lines_of
from handover.document.items import KINDS, name_of
from handover.forges.shared.links import Links
from handover.report.facts import Thread
from handover.report.timeline import Axis, seconds_of
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.summary import Summary
from handover.stories.telling import (
    StoryEvent,
    collapsed,
    day_of,
    is_draft,
    item_changes,
    label_of,
    text_changes,
)

# Of a text in a row. The story has all of it.
_LONGEST = 300


def escaped(text: str) -> str:
    return html.escape(safe(without_certain(text)))


def lane(thread: Thread, axis: Axis, links: Links | None) -> str:
    key = thread.summary.key
    return (
        f'<details class="lane {" ".join(thread.tags)}"{_data(thread)}>'
        f'<summary id="thread-{key}">{_cells(thread)}<span class="track">'
        f"{axis.track(thread.events, thread.summary.state == CLOSED)}</span></summary>"
        f'<div class="story">{_facts(thread)}{_pieces(thread)}'
        f"<ol>{_events(thread.events, links)}</ol></div></details>"
    )


def _data(thread: Thread) -> str:
    """What the page's script sorts and filters by."""
    times = [int(seconds_of(event)) for event in thread.events if event["kind"] != CARRIED] or [0]
    data = {
        "key": thread.summary.key,
        "born": min(times),
        "changed": max(times),
        "idle": thread.summary.idle_days,
        "due": thread.summary.items.due or "",
        # As `next` has them, with those of any thread that waits for it.
        "priority": thread.summary.urgency.priority,
        "needed": thread.summary.urgency.due,
        "closed": thread.closed_on or "",
        "closer": thread.closed_by or "",
        "owners": thread.owners and json.dumps(thread.owners),
    }
    return "".join(
        f' data-{name}="{escaped(str(value))}"' for name, value in data.items() if value not in ("", [])
    )


def _badge(tag: str) -> str:
    return f' <span class="badge {tag}">{tag.replace("-", " ")}</span>'


def _said(text: str) -> str:
    return f'<span class="said">{escaped(text)}</span>'


def _item(item: str) -> str:
    """The tool's own items are labels too. One such as `ticket PAY-12` is worth finding."""
    return escaped(item) if name_of(item) in KINDS else _said(item)


def _cell(name: str, content: str) -> str:
    """The label is for phones and screen readers, which have no column heads to go by."""
    return f'<span class="cell-{name}"><span class="label">{name} </span>{content} </span>' if content else ""


def _cells(thread: Thread) -> str:
    summary = thread.summary
    tags = [tag for tag in thread.tags if tag != OPEN and not (tag == CLOSED and "folded" in thread.tags)]
    tags += [f"{summary.items.priority}-priority"] if summary.items.priority else []
    cells = [
        f'<span class="name"><b>{summary.key}</b>{"".join(map(_badge, tags))} ',
        *(f'<span class="text">{line}</span> ' for line in (*_lines(summary), *_progress(thread))),
        '</span><span class="cells">',
        _cell("owner", ", ".join(map(_said, thread.owners))),
        _cell("by", escaped(", ".join(thread.authors))),
    ]
    if summary.state == CLOSED:
        cells.append(
            _cell("closed", " by ".join(map(escaped, filter(None, (thread.closed_on, thread.closed_by)))))
        )
    else:
        cells += [_cell("age", f"{thread.counts.age_days}d"), _cell("idle", f"{summary.idle_days}d")]
        cells.append(_cell("due", summary.items.due or ""))
    return "".join(cells) + "</span>"


def _lines(summary: Summary) -> Iterator[str]:
    """What stands below a row's key."""
    yield _said(abridged(plain_lines_of(summary.text), _LONGEST))
    if summary.about:
        yield f"Was: {_said(abridged(plain_lines_of(summary.about), _LONGEST))}"
    yield from (_said(lesson.told) for lesson in summary.lessons)
    if summary.next:
        yield f"Next: {_said(summary.next)}"
    yield from (escaped(f"Note: {told}") for told in summary.surprises)
    if summary.holds:
        yield f"Held: {escaped('; '.join(hold.detail for hold in summary.holds))}"
    yield from (f"Elsewhere: {escaped(work.line(_LONGEST, summary.text))}" for work in summary.elsewhere)


def _progress(thread: Thread) -> Iterator[str]:
    if thread.pieces:
        yield f"Progress: {sum(is_done for _, is_done in thread.pieces)} of {len(thread.pieces)} done"


def _pieces(thread: Thread) -> str:
    """Those that are unfinished come first."""
    told = []
    for piece, is_done in sorted(thread.pieces, key=lambda pair: pair[1]):
        state = "closing" if piece.closing else "overdue" if piece.overdue else piece.state
        facts = [piece.items.owner and f"owner {piece.items.owner}"]
        facts += [] if is_done else [work.where for work in piece.elsewhere]
        said = escaped(", ".join(filter(None, facts)))
        told.append(f'<div><a href="#thread-{piece.key}">{piece.key}</a>{_badge(state)} {said}</div>')
    return f'<div class="facts pieces">{"".join(told)}</div>' if told else ""


def only_elsewhere(works: list[KeyedWork]) -> str:
    told = "".join(f"<dt>{key}</dt><dd>{_said(work.line(_LONGEST))}</dd>" for key, work, _ in works)
    return f'<section id="elsewhere"><h2>Only on other branches</h2><dl>{told}</dl></section>' if told else ""


def _facts(thread: Thread) -> str:
    summary = thread.summary
    counts, items = thread.counts, summary.items.still_true(summary.blocked_by)
    facts = [f"{count(counts.commits, 'commit')}, carried through {count(counts.carried, 'handover')}"]
    facts += [", ".join(map(_item, items))] if items else []
    facts += [f"{summary.closing[:7]} asks to close it"] if summary.closing else []
    for how, keys in thread.links.items():
        facts.append(f"{how} " + ", ".join(f'<a href="#thread-{key}">{key}</a>' for key in keys))
    facts.append(f'<a class="permalink" href="#thread-{summary.key}">Link to this thread</a>')
    return f'<p class="facts">{" ".join(f"<span>{fact}</span>" for fact in facts)}</p>'


def _events(events: list[StoryEvent], links: Links | None) -> str:
    told = []
    for event in collapsed(events):
        changes = item_changes(event)
        if event["kind"] == CARRIED:
            parts = [event["text"]]
        else:
            parts = [_said(text)] if (text := text_changes(event)) else []
            parts += [f'<span class="item">{escaped(change)}</span>' for change in changes]
            parts.append(_source(event, links))
            parts += [f'<p class="said">{escaped(event["body"])}</p>'] if event.get("body") else []
            parts += [f"<p>Was: {_said(event['about'])}</p>"] if "about" in event else []
        label = label_of(event)
        told.append(
            f'<li class="{label}"><time>{day_of(event["date"])}</time> <b>{label}</b> '
            f"<div>{' '.join(parts)}</div></li>"
        )
    return "".join(told)


def _source(event: StoryEvent, links: Links | None) -> str:
    if "unwritten" in event:
        return _badge("unwritten")
    author = f"{_said(event['author'])}, " if event.get("author") else ""
    if "handover" in event:
        names = [escaped(event["handover"])]
    else:
        names = [_linked(event["commit"][:7], links and links.commit(event["commit"]))]
    if number := event.get("pull_request"):
        names.append(_linked(f"#{number}", links and links.request(number)))
    return f"{_badge('draft') * is_draft(event)} <small>{author}{', '.join(names)}</small>"


def _linked(text: str, address: str | None) -> str:
    return f'<a href="{escaped(address)}" rel="noreferrer">{_said(text)}</a>' if address else _said(text)
