"""The boot load: what a session needs to resume, fitted to `boot.max_chars`."""

from functools import partial
from typing import NamedTuple

from handover.base.findings import WARNING, Finding
from handover.base.secrets import without_certain
from handover.boot import work_tree
from handover.boot.commits import Commits
from handover.boot.extras import PINNED, extra_section, read_extras
from handover.boot.faults import faults_section
from handover.boot.fitting import ALL, LEFT_OUT, Allowance, Part, fitted
from handover.boot.handovers import handovers_section, last_handovers, old_prose_section
from handover.boot.how_to import how_to_section
from handover.boot.last_session import last_session_section, unfinished_session
from handover.boot.lessons import about_the_work_in_hand, lessons_section
from handover.boot.set_up import gaps_in_set_up, set_up_section
from handover.boot.threads import ROOMS, ThreadList, elsewhere_section, last_touched, orphans_section
from handover.boot.todos import todos_section
from handover.gate import verdict
from handover.logbook.upcoming import Upcoming
from handover.snapshot import registry, todos
from handover.snapshot.reader import Reader
from handover.stories.agenda import agenda
from handover.stories.elsewhere import look_elsewhere

# Every key, and then a little of everything, so that no long part can crowd out another.
_NEEDED = [
    Allowance("keys", ALL),
    Allowance("faults", 1),
    Allowance("work tree", 1),
    Allowance("prose", 120, least=40),
    Allowance("last session", 80, least=40),
    Allowance("commits", 1),
    Allowance("body", 120, least=40),
    Allowance("work tree", 2),
    Allowance("files and stashes", 3),
    Allowance("marks", ALL, share=0.25),
    Allowance(LEFT_OUT, 1),
    Allowance("leading texts", 80, least=30),
    Allowance("keys elsewhere", 2),
    Allowance("orphans", 3),
    Allowance("hooks", 1),
    Allowance("todos", 3),
    Allowance("how to", 1),
    Allowance("faults", 3),
    Allowance("elsewhere", 80, least=30, share=0.2),
    Allowance("orphans' texts", 120, least=30, share=0.2),
    Allowance("steps", 80, least=30, share=0.3),
    Allowance(PINNED, ALL, share=0.3),
    Allowance("last texts", ALL, least=80, share=0.35),
    Allowance("recalled", 5, share=0.3),
    Allowance("lessons", 300, least=40, share=0.4),
    Allowance("last session", 300, least=40),
    Allowance("prose", 400, least=40),
    Allowance("body", 400, least=40),
    Allowance("files and stashes", 6),
    Allowance("commits", 3),
    Allowance("paths", 1),
    Allowance("how to", 2),
    Allowance("marks", ALL),
    Allowance("leading texts", 200, least=30),
    Allowance("steps", 80, least=30),
    Allowance("keys elsewhere", 5),
    Allowance("texts", 40, least=30),
    Allowance("prose", 1500, least=40, share=0.25),
]
_WANTED = [
    Allowance("faults", 10),
    Allowance("last texts", ALL, least=80),
    Allowance("lessons", ALL, least=40),
    Allowance("recalled", 15),
    Allowance("steps", 400, least=30),
    Allowance("elsewhere", 200, least=30),
    Allowance("orphans", 10),
    Allowance("orphans' texts", 600, least=30),
    Allowance("todos", 15),
    Allowance("commits", 10),
    Allowance("body", 1000, least=40),
    Allowance("leading texts", 600, least=30),
    Allowance("texts", 80, least=30),
    Allowance("prose", 3000, least=40),
    Allowance("files and stashes", 15),
    Allowance("commits", 30),
    Allowance("texts", 400, least=30),
]
_SPARE = [
    Allowance("prose", ALL, least=40),
    Allowance("leading texts", ALL, least=30),
    Allowance("texts", ALL, least=30),
    Allowance("body", 4000, least=40),
    Allowance("todos", ALL),
    Allowance("stale texts", ALL, least=40),
    Allowance("old prose", 1500, least=40),
    *(Allowance(measure, ALL, least=40) for measure in ("elsewhere", "orphans' texts", "body", "old prose")),
    *(Allowance(measure, ALL) for measure in ("faults", "recalled", "keys elsewhere", "orphans")),
]


class Boot(NamedTuple):
    text: str
    left_out: list[str]
    findings: list[Finding]


def boot_load(reader: Reader, session: str | None = None, most: int | None = None) -> Boot:
    """`session` is the one that it is for, and `most` the characters that its agent shows."""
    limit = min(reader.config.boot["max_chars"], most or ALL) - 1  # the last newline
    look_at_work_tree = work_tree.start_looking(reader.code)
    upcoming = Upcoming(reader)
    view, elsewhere = upcoming.view, look_elsewhere(reader, upcoming, upcoming.view)
    threads, told = agenda(view, elsewhere), last_handovers(reader, view.handovers)
    extras, warnings = read_extras(reader, view)
    findings = sorted(
        [*verdict.judge(reader, view.written), *warnings, *elsewhere.warnings],
        key=lambda f: f.severity == WARNING,
    )
    numbered = {
        PINNED if extra.title == PINNED else f"extra {number}": extra for number, extra in enumerate(extras)
    }
    tree = look_at_work_tree(view)
    parts = [
        Part(partial(faults_section, findings), ("faults",)),
        Part(partial(set_up_section, gaps_in_set_up(reader, view)), ("hooks",)),
        Part(partial(handovers_section, [one for one in told if not one.is_old]), ("prose", "paths")),
        Part(partial(last_session_section, unfinished_session(reader, view, session)), ("last session",)),
        Part(partial(work_tree.work_tree_section, tree), ("work tree", "files and stashes")),
        Part(partial(todos_section, list(todos.read(reader.code.repository).waiting)), ("todos",)),
        Part(Commits(reader, upcoming).section, ("commits", "body")),
        Part(ThreadList(threads, last_touched(reader, view)).section, ("keys", "marks", *ROOMS)),
        Part(partial(elsewhere_section, threads.elsewhere), ("keys elsewhere", "elsewhere")),
        Part(partial(lessons_section, about_the_work_in_hand(reader, view, tree)), ("recalled",)),
        Part(partial(orphans_section, elsewhere.orphans), ("orphans", "orphans' texts")),
        *(Part(partial(extra_section, extra), (name,)) for name, extra in numbered.items()),
        Part(partial(old_prose_section, [one for one in told if one.is_old]), ("old prose",)),
        Part(partial(how_to_section, view.config, reader.project.is_private), ("how to",)),
    ]
    # The files and notes have up to half the room before the other parts grow to their full length.
    having = [name for name, extra in numbered.items() if extra.lines]
    first = [Allowance(name, ALL, share=0.5 / len(having)) for name in having]
    rest = [Allowance(name, ALL) for name in having]
    registry.add(reader.project)
    load = fitted(parts, [*_NEEDED, *first, *_WANTED, *rest, *_SPARE], limit)
    return Boot(without_certain(load.text), list(load.left_out), findings)
