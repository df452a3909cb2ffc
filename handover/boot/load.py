"""The boot load: what a session needs to resume, fitted to `boot.max_chars`."""

from functools import partial
from typing import NamedTuple

from handover.base.findings import WARNING, Finding
from handover.base.secrets import without_certain
from handover.boot import work_tree
from handover.boot.commits import Commits
from handover.boot.extras import PINNED, extra_section, read_extras
from handover.boot.faults import faults_section
from handover.boot.fitting import ALL, LEFT_OUT, Part, Reduction, fitted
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
    Reduction("keys", ALL),
    Reduction("faults", 1),
    Reduction("work tree", 1),
    Reduction("prose", 120, least=40),
    Reduction("last session", 80, least=40),
    Reduction("commits", 1),
    Reduction("body", 120, least=40),
    Reduction("work tree", 2),
    Reduction("files and stashes", 3),
    Reduction("marks", ALL, share=0.25),
    Reduction(LEFT_OUT, 1),
    Reduction("leading texts", 80, least=30),
    Reduction("keys elsewhere", 2),
    Reduction("orphans", 3),
    Reduction("hooks", 1),
    Reduction("todos", 3),
    Reduction("how to", 1),
    Reduction("faults", 3),
    Reduction("elsewhere", 80, least=30, share=0.2),
    Reduction("orphans' texts", 120, least=30, share=0.2),
    Reduction("steps", 80, least=30, share=0.3),
    Reduction(PINNED, ALL, share=0.3),
    Reduction("last texts", ALL, least=80, share=0.35),
    Reduction("recalled", 5, share=0.3),
    Reduction("lessons", 300, least=40, share=0.4),
    Reduction("last session", 300, least=40),
    Reduction("prose", 400, least=40),
    Reduction("body", 400, least=40),
    Reduction("files and stashes", 6),
    Reduction("commits", 3),
    Reduction("paths", 1),
    Reduction("how to", 2),
    Reduction("marks", ALL),
    Reduction("leading texts", 200, least=30),
    Reduction("steps", 80, least=30),
    Reduction("keys elsewhere", 5),
    Reduction("texts", 40, least=30),
    Reduction("prose", 1500, least=40, share=0.25),
]
_WANTED = [
    Reduction("faults", 10),
    Reduction("last texts", ALL, least=80),
    Reduction("lessons", ALL, least=40),
    Reduction("recalled", 15),
    Reduction("steps", 400, least=30),
    Reduction("elsewhere", 200, least=30),
    Reduction("orphans", 10),
    Reduction("orphans' texts", 600, least=30),
    Reduction("todos", 15),
    Reduction("commits", 10),
    Reduction("body", 1000, least=40),
    Reduction("leading texts", 600, least=30),
    Reduction("texts", 80, least=30),
    Reduction("prose", 3000, least=40),
    Reduction("files and stashes", 15),
    Reduction("commits", 30),
    Reduction("texts", 400, least=30),
]
_SPARE = [
    Reduction("prose", ALL, least=40),
    Reduction("leading texts", ALL, least=30),
    Reduction("texts", ALL, least=30),
    Reduction("body", 4000, least=40),
    Reduction("todos", ALL),
    Reduction("stale texts", ALL, least=40),
    Reduction("old prose", 1500, least=40),
    *(Reduction(measure, ALL, least=40) for measure in ("elsewhere", "orphans' texts", "body", "old prose")),
    *(Reduction(measure, ALL) for measure in ("faults", "recalled", "keys elsewhere", "orphans")),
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
    first = [Reduction(name, ALL, share=0.5 / len(having)) for name in having]
    rest = [Reduction(name, ALL) for name in having]
    registry.add(reader.project)
    load = fitted(parts, [*_NEEDED, *first, *_WANTED, *rest, *_SPARE], limit)
    return Boot(without_certain(load.text), list(load.left_out), findings)
