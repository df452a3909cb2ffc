"""How a thread stands now. Every view shows these same values."""

import time
from typing import NamedTuple

from handover.base.results import CommitId, Inline, Key, TextOnly, Wait
from handover.base.text import count, today
from handover.chain.activity import DAY, idle_since
from handover.chain.lapses import untold_lapses
from handover.chain.threads import CLOSED, State
from handover.chain.urgency import Urgency, Waits
from handover.chain.view import View
from handover.chain.waits import unfinished
from handover.document.items import Items
from handover.document.lessons import Lesson
from handover.stories.elsewhere.work import Elsewhere, Work

REASONS = ("after", "until", "waiting", "closing", "owner", "elsewhere")

_KEYS_NAMED = 3


class Hold(NamedTuple):
    why: str
    # The reason in a few words, such as `after flaky-ci`.
    detail: str


class Lapsed(NamedTuple):
    """A request to close a thread, until the next handover's writer has been told of it."""

    commit: CommitId
    why: str


class Summary(NamedTuple):
    key: Key
    state: State
    text: str
    items: Inline[Items]
    idle_days: int
    overdue: bool
    stale: bool
    # The commit whose request to close it stands.
    closing: CommitId | None
    lapsed: Lapsed | None
    # The commit that reverted its work after it was closed.
    reverted: CommitId | None
    # Whether the handover that closed it has been deleted.
    is_withdrawn: TextOnly[bool]
    # Where it is from, if only a commit that was squashed has named it.
    recovered_from: TextOnly[str | None]
    # The default branch, if it has closed the thread since HEAD left it.
    closed_ahead: TextOnly[str | None]
    # Whether it is shown with a change that no handover holds yet.
    unwritten: bool
    # A closed thread's last open text.
    about: str | None
    next: str | None
    lessons: list[Lesson]
    # The unfinished threads that it waits for; and those that wait for it, if any do.
    blocked_by: list[Wait]
    blocks: list[Key] | None
    elsewhere: list[Work]
    # How many of the threads that it waits for are closed.
    waits_met: TextOnly[int]
    urgency: TextOnly[Urgency]
    advanced: TextOnly[int]
    holds: TextOnly[tuple[Hold, ...]] = ()
    # Only where several projects are shown.
    project: str | None = None

    @property
    def hold(self) -> Hold | None:
        return next(iter(self.holds), None)

    @property
    def marks(self) -> list[str]:
        """What stands in brackets wherever the thread is shown: its entry's items, and what is true of it."""
        facts = {
            f"{self.waits_met}/{self.waits_met + len(self.blocked_by)} done": self.waits_met
            and self.blocked_by,
            "overdue": self.overdue,
            f"stale for {count(self.idle_days, 'day')}": self.stale,
            "closing": self.closing,
            "unwritten": self.unwritten,
        }
        return [
            *self.items.still_true(self.blocked_by),
            *(fact for fact, holds in facts.items() if holds),
            *self.surprises,
        ]

    @property
    def surprises(self) -> list[str]:
        """Why it is unfinished, where a reader would think otherwise."""
        told = (
            [f"{self.lapsed.commit[:7]}'s request to close it lapsed: {self.lapsed.why}"]
            if self.lapsed
            else []
        )
        told += [f"reverted by {self.reverted[:7]}"] if self.reverted else []
        told += ["the handover that closed it was deleted"] if self.is_withdrawn else []
        told += [f"closed on {self.closed_ahead}, which this branch is behind"] if self.closed_ahead else []
        return [*told, self.recovered_from] if self.recovered_from else told

    @property
    def blocking(self) -> list[str]:
        """One more mark, if others wait for it."""
        keys = self.blocks or []
        more = f" and {len(keys) - _KEYS_NAMED} more" if keys[_KEYS_NAMED:] else ""
        return [f"blocks {' and '.join(keys[:_KEYS_NAMED])}{more}"] if keys else []

    @property
    def marks_beside_hold(self) -> list[str]:
        said = (
            (self.hold.why, *(part.partition(" (")[0] for part in self.hold.detail.split(", ")))
            if self.hold
            else ()
        )
        return [mark for mark in self.marks if mark not in said]


def summaries(view: View, keys: list[str], elsewhere: Elsewhere, owner: str | None = None) -> list[Summary]:
    """Overdue threads first, then stale ones, and otherwise in the order of `keys`.

    With `owner`, those of someone else are held.
    """
    now, day, advanced, waits = (
        time.time(),
        today(),
        idle_since(view.written) | view.unwritten_times,
        Waits(view),
    )
    view.handovers.load_closings([key for key in keys if key not in view.open])
    found, lapses = [], untold_lapses(view.written)
    for key in keys:
        pending, request = view.pending.get(key), lapses.get(key)
        state, items = view.state(key) or CLOSED, view.items_of(key)
        idle, is_live = max(0, int(now - advanced.get(key, now)) // DAY), state != CLOSED
        is_due, works = is_live and key not in view.closing, elsewhere.of(key)
        is_fresh_elsewhere = any((now - work.time) // DAY <= view.config.stale_after_days for work in works)
        summary = Summary(
            key,
            state,
            view.text_of(key),
            items,
            idle,
            overdue=is_due and items.due is not None and items.due < day,
            stale=is_due
            and not is_fresh_elsewhere
            and idle > view.config.stale_after_days
            and (items.until or "") <= day,
            closing=view.closing[key].commit if key in view.closing else None,
            lapsed=Lapsed(request.commit, request.lapses[0][1]) if request and is_live else None,
            reverted=pending.revert.sha if pending and pending.revert else None,
            is_withdrawn=bool(pending) and key in view.written.withdrawn,
            recovered_from=pending.origin if pending and pending.branch else None,
            closed_ahead=elsewhere.closed_ahead.get(key) if is_live else None,
            unwritten=key in view.unwritten,
            about=view.about(key),
            next=view.step_of(key),
            lessons=view.lessons_of(key),
            blocked_by=waits.blockers.get(key, []),
            blocks=waits.held_back_by(key) or None,
            elsewhere=works,
            waits_met=sum(not unfinished(other, view.awaited_entry_of) for other in items.after),
            urgency=waits.urgency_of(key, items),
            advanced=advanced.get(key, 0),
        )
        found.append(summary._replace(holds=_holds(summary, view, day, owner)) if is_live else summary)
    return sorted(
        found, key=lambda one: (not one.overdue, (one.overdue and one.items.due) or "", not one.stale)
    )


def _holds(thread: Summary, view: View, day: str, owner: str | None) -> tuple[Hold, ...]:
    items = thread.items
    details = (
        ", ".join(f"after {other}{view.doubt_about(other)}" for other in thread.blocked_by),
        (items.until or "") > day and f"until {items.until}",
        items.waiting and "waiting",
        thread.closing and f"closing, as {thread.closing[:7]} asks",
        owner and items.owner and not items.is_owned_by(owner) and f"owner {items.owner}",
        next(filter(None, (_held_by(work, owner) for work in thread.elsewhere)), None),
    )
    return tuple(Hold(why, str(detail)) for why, detail in zip(REASONS, details, strict=True) if detail)


def _held_by(work: Work, owner: str | None) -> str | None:
    if work.holds or (owner and work.has_other_owner_than(owner)):
        return work.where
    is_done = (work.state == CLOSED or work.is_closing) and not work.place.is_stale
    return f"closed {work.where}" if is_done else None
