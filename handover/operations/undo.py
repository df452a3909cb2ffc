"""`handover undo`."""

from typing import Literal, NamedTuple

from handover.author import record
from handover.author.changes import Requested
from handover.author.new import next_handover, upcoming_for_new
from handover.base.results import Inline, Key
from handover.git.repository import Whereabouts
from handover.logbook.taking_back import describe, newest_command, undone
from handover.logbook.upcoming import Upcoming, current
from handover.operations.authoring import writing


class Undone(NamedTuple):
    ok: Literal[True]
    # The threads that the command had changed. Empty if there was nothing to undo.
    keys: list[Key]
    # All that was taken back, word for word.
    remarks: list[str]
    # How many threads still have unwritten changes.
    unwritten: int
    place: Inline[Whereabouts]


def undo() -> Undone:
    with writing() as reader:
        reader.repository.require_work_tree()
        upcoming = Upcoming(reader)
        typed = newest_command(upcoming)
        remarks = [f"took back {describe(one.change)}" for one in typed] or ["there is nothing to undo"]
        ended = undone(typed)
        if upcoming.record and not set(ended.ids).isdisjoint(upcoming.record.took):
            written = next_handover(reader, upcoming_for_new(reader, unrecorded=[ended]), Requested())
            record.save(reader, written)
            record.restage(reader, written)
            remarks.append(f"also removed that change from the draft {written.id}")
        elif typed:
            upcoming.book.append([ended])
        keys, unwritten = dict.fromkeys(one.change.key for one in typed), current(reader).unwritten_times
        return Undone(True, list(keys), remarks, len(unwritten), reader.code.repository.whereabouts)
