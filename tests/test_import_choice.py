"""What import takes, doubts and leaves, judged without a repository."""

import shlex

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from handover.base.errors import CannotJudge
from handover.base.text import safe
from handover.importer.choice import choose
from handover.importer.naming import Keys
from handover.importer.parts import UNJUDGED
from handover.importer.prose import prose
from handover.importer.sections import parts_of
from handover.importer.source import Source

pytestmark = pytest.mark.any_git


def found(text, name="HANDOFF.md"):
    """The first lines of the items that are taken, and of those doubted for a reason of their own."""
    items = [item for part in choose(Source(text), name, ()) for item in part.items if item.doubt != UNJUDGED]
    return tuple(
        [i.text.partition("\n")[0] for i in items if bool(i.doubt) == doubt] for doubt in (False, True)
    )


def unjudged(text):
    parts = choose(Source(text), "HANDOFF.md", ())
    return [(part.heading, item.text) for part in parts for item in part.items if item.doubt == UNJUDGED]


OPEN = """4. What\u2019s next|Noticed but deferred|Not done yet|Current Focus|🎯 NEXT|Areas for improvement
|后续事项|未完成|Próximos pasos|Tareas pendientes|PENDÊNCIAS|Reste à faire|Nächste Schritte|YAPILACAKLAR
|Sonraki Ad\u0131mlar|Следующие шаги|다음 단계|남은 작업들|次にやること|Langkah selanjutnya"""
DOUBTFUL = "Known limitations|Recommendations|Notes for the next session|Job queue|Status and next steps"
DOUBTFUL += "|Tips for future sessions|For the next maintainer (or future me)"
LEFT = "Next steps (done)|Open source|已解决的风险|What we tried to fix|What is working on CI|Next.js setup"


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        *((heading.strip(), (["Mend gate"], [])) for heading in OPEN.split("|")),
        *((heading, ([], ["Mend gate"])) for heading in DOUBTFUL.split("|")),
        *((heading, ([], [])) for heading in LEFT.split("|")),
    ],
)
def test_a_heading_is_judged_by_its_words(heading, expected):
    assert found(f"# T\n\n## {heading}\n\n- Mend gate\n") == expected


@pytest.mark.parametrize(
    "text",
    [
        "DONE:\n  - Dig hole\nNEXT:\n  - Mend gate\nNOTES:\n  - It is clay\n",
        "==========\nNEXT STEPS\n==========\n    - Mend gate\n\n=== SOIL ===\n- It is clay\n",
        "Next steps:\n\nHigh priority:\n7. Mend gate\n\nFiles changed:\n- gate.py\n",
        "# Next Session\n\n## Soil\n\n- It is clay\n\n## To do\n\n- Mend gate\n",
        "## Yard\n\n- [x] Dig hole\n\n## Done\n\n- [x] Sow\n- [ ] Mend gate\n",
        "## Open\n\n- Mend gate\n\n## Known issues\n\nNo known issues.\n\n## Bugs\n\n- None yet 🎉\n",
        "## Next\n\n- Mend gate\n- Dig hole ✅\n- Sow (hecho)\n- Rake\n  - Status: done\n",
        "## Next\n\n### Mend gate\n\n**Problem:** It sags.\n\n- Lift it\n- Screw it\n",
        "## Open\n\n- Mend gate\n\n### Gaps in the hedge\n\nNone currently.\n",
        "## Open\n\n- Mend gate\n\n## Results\n\n- Blockers: **-5%** since May\n",
        "## Notes\n\nNext actions:\n- Mend gate\n",
        "## Checklist\n\n### Woodwork (planned)\n\n- Mend gate\n",
        "## Next\n\n- Mend gate\n  - ✅ Lift it\n  - Screw it\n",
    ],
)
def test_only_the_open_item_is_taken(text):
    assert found(text) == (["Mend gate"], [])


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("It rained.\nNEXT: mend gate\nSOIL: clay\n", "NEXT: mend gate"),
        ("NEXT:\n  mend gate\n---\n\nIt rained.\n", "NEXT:"),
        ("## Yard\n\n✅ Dig hole\n⏳ Mend gate\n", "⏳ Mend gate"),
        ("## Yard\n\n- Dig hole\n- 대문 수리 (예정)\n", "대문 수리 (예정)"),
        ("|Job|Estado|\n|-|-|\n|Dig|Hecho|\n|Mend|En curso|\n", "Mend; Estado: En curso"),
        ("## Gate (in progress)\n\nIt sags.\n\n## Soil\n\nClay.\n", "Gate (in progress)"),
        ("## Current task\n\nMend gate.\n\n- Lift it\n- Screw it\n", "Current task"),
        ("## Next\n\n**Gate**: it sags\n- Lift it\n- Screw it\n", "**Gate**: it sags"),
        ("## Open\n\n- **Next: mend gate**\n  - Lift it\n  - Screw it\n", "**Next: mend gate**"),
        ("## Current issue\n\n### Problem:\n\nIt sags.\n\n### Steps\n\n- Lift\n- Screw\n", "Current issue"),
        ("## Next\n\nRun the mower:\n\n```\nmow\n```\n", "Run the mower:"),
        ("## Limitations\n\n- Locks are not implemented\n", "Locks are not implemented"),
    ],
)
def test_work_is_found_whole_without_a_list_under_a_heading(text, taken):
    assert found(text) == ([taken], [])


@pytest.mark.parametrize(
    ("body", "listed"),
    [
        ("- Oil hinge\n  - Top one\n- [x] Dig hole\n- None\n", ["Oil hinge\n- Top one"]),
        ("|Job|Who|\n|-|-|\n|Oil hinge|Kim|\n", ["Oil hinge; Who: Kim"]),
        ("Rain.\n\nSun.\n\nHail.\n", ["Rain.", "Sun.", "Hail."]),
        ("Rain.\n\nSun.\n\nHail.\n\nFog.\n\n- Oil hinge\n", ["Oil hinge"]),
        ("- Shed\n  - [ ] Sweep\n  - Oil hinge\n", ["Oil hinge"]),
    ],
)
def test_what_stands_under_an_unknown_heading_is_listed(body, listed):
    assert unjudged(f"# Notes\n\n## For Kim\n\n{body}") == [("For Kim", text) for text in listed]


@pytest.mark.parametrize("heading", ["Done", "References", "Next"])
def test_what_is_finished_or_background_or_taken_is_not_listed(heading):
    assert unjudged(f"## {heading}\n\n- Oil hinge\n\n### Shed\n\n- Sweep floor\n") == []


def test_a_long_checklist_is_one_thread_unless_a_heading_calls_it_work():
    jobs = ["It opens", "It shuts", "It locks", "Rain runs off"]
    boxes = [f"- [ ] {job}\n" for job in jobs]

    assert found("## Trial plan\n### Gate\n{}{}### Roof\n{}{}".format(*boxes)) == (["Trial plan"], [])
    assert found("".join(["## Trial plan\n", *boxes[:3]])) == (jobs[:3], [])
    assert found("".join(["## Backlog\n", *boxes])) == (jobs, [])
    assert found("".join(["## Trial plan\n### Backlog\n", *boxes])) == (jobs, [])


def test_in_a_todo_file_with_boxes_an_item_without_one_is_doubtful():
    text = "## Soil\n\n- It is clay\n\n## Wood\n\n- [ ] Mend gate\n\n## Next\n\n- Dig hole\n"

    assert found(text, "TODO.md") == (["Mend gate", "Dig hole"], ["It is clay"])


def test_a_known_issue_is_taken_only_if_it_asks_for_work():
    wanted = ["Fix the latch", "The roof still leaks"]
    items = "".join(f"- {item}\n" for item in [*wanted, "The hose is short"])

    assert found(f"## Known issues\n{items}") == (wanted, ["The hose is short"])
    assert (
        found(f"## Open issues\n{items}")
        == found(f"## Bugs\n{items}")
        == ([*wanted, "The hose is short"], [])
    )


def test_a_file_named_todo_is_all_work_but_for_what_is_done():
    text = "# Yard\n\n## Wood\n\n- Mend gate\n\n## Done\n\n- Dig hole\n"

    assert (found(text, "TODO.md"), found(text)) == ((["Mend gate"], []), ([], []))


@pytest.mark.parametrize(
    "item",
    [
        "Read PLAN.md",
        "Don't prune in May",
        "Added a latch",
        "And much more",
        "Effort: 2h",
        "Reading the plan",
        "Review this handoff",
    ],
)
def test_what_may_be_no_work_is_doubtful(item):
    assert found(f"## Next\n\n- {item}\n- Mend gate\n") == (["Mend gate"], [item])


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    "entry",
    [
        "## Session {n}\n\n### Next\n\n- {job}\n\n",
        "## Session {n}\n\nIt rained.\n\n## Next\n\n- {job}\n\n",
        "## 2026-03-{n:02}\n\nNext:\n- {job}\n\n",
        "## Сессия от {n:02}.03.2026\n\n### Следующие шаги\n\n- {job}\n\n",
        "[Session {n}]\nNEXT:\n  - {job}\n---\n\n",
        "Session {n}: yard\n\nNEXT STEPS\n----------\n- {job}\n\n",
        "## Session {n}\n## Date: 2026-03-01\n\n### Next\n\n- {job}\n\n",
        "# Yard log, session {n}\n\n## Next\n\n- {job}\n\n",
    ],
)
def test_only_the_newest_entry_of_a_log_is_taken(entry, newest_first):
    entries = [entry.format(n=9, job="Dig hole"), entry.format(n=10, job="Mend gate")]

    assert found("".join(entries[::-1] if newest_first else entries)) == (["Mend gate"], ["Dig hole"])


def test_a_section_beside_a_log_and_sessions_that_are_planned_are_not_older():
    log = "## Session 2\n\nRain.\n\n## Session 1\n\nSun.\n\n## Backlog\n\n- Mend gate\n"
    plan = "## Next\n\n### Session 3\n\n- Mend gate\n\n### Session 4\n\n- Dig hole\n"

    assert (found(log), found(plan)) == ((["Mend gate"], []), (["Mend gate", "Dig hole"], []))


def test_dated_headings_in_different_sections_do_not_hold_what_stands_between():
    text = "## Work\n### 2026-03-01\nRain.\n## Next\n- Mend gate\n## Diary\n### 2026-03-02\nSun.\n"

    assert found(text) == (["Mend gate"], [])


def test_an_entry_with_nothing_below_it_holds_the_sections_beside_it():
    text = "## Session 2\n\n### Next\n\n- Mend gate\n\n## Session 1\n\n## To do\n\n- Dig hole\n"

    assert found(text) == (["Mend gate"], ["Dig hole"])


@pytest.mark.parametrize("heading", ["Some tips for future sessions", "Why in this order?"])
def test_an_aside_among_open_work_is_doubtful(heading):
    assert found(f"## To do\n\n- Mend gate\n\n### {heading}\n\n- Clay is slow\n") == (
        ["Mend gate"],
        ["Clay is slow"],
    )


@pytest.mark.parametrize("heading", ["Before we launch", "Recommendations"])
def test_a_list_of_orders_is_a_plan_where_one_of_facts_is_not(heading):
    orders, facts = ["Fix gate", "Test hose", "Signs"], ["Fix gate", "Clay is slow", "Signs"]

    assert found("\n- ".join([f"## {heading}", *orders])) == (orders, [])
    assert found("\n- ".join([f"## {heading}", *facts])) == ([], facts)


@pytest.mark.parametrize(
    ("done", "item", "is_stale"),
    [
        ("## Yard\n- [x] Oak gate: hung on Monday", "Build the oak gate", True),
        ("## Done\n- Oak gate", "Build the oak gate", True),
        ("## Yard\n- ✅ Task 2.1: woodwork", "Task 2.1: Hang it", True),
        ("## Yard\n- ✅ Task 2.1: oak gate", "Task 2.2: oak gate", False),
        ("## Done\n- Oak gate", "Test the oak gate", False),
        ("## Shed\n- [x] Sweep floor", "⏳ Sweep floor", False),
    ],
)
def test_what_the_file_elsewhere_calls_done_is_doubtful(done, item, is_stale):
    assert found(f"{done}\n\n## Next\n\n- {item}\n") == (([], [item]) if is_stale else ([item], []))


@pytest.mark.parametrize(
    ("opening", "is_outdated"),
    [("> **Superseded by** YARD.md", True), ("This plan is obsolete.", True), ("Archived: see old/", False)],
)
def test_a_file_that_calls_itself_outdated_is_all_doubtful(opening, is_outdated):
    taken, doubtful = found(f"# Yard\n\n{opening}\n\n## Next\n\n- Mend gate\n")

    assert (doubtful if is_outdated else taken) == ["Mend gate"]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("The north gate latch sticks after heavy rain", "Oil north gate latch before winter"),
        ("Buy a longer garden hose for the far beds", "**Garden hose**: ours leaks badly near one end"),
    ],
)
def test_a_rewording_is_doubtful_in_a_second_list_but_not_within_one(first, again):
    two = f"## Open issues\n\n- {first}\n\n## Next\n\n- {again}\n"
    one = f"## Next\n\n### Soon\n\n- {first}\n\n### Later\n\n- {again}\n"

    assert (found(two), found(one)) == (([first], [again]), ([first, again], []))


def test_a_list_that_mostly_repeats_another_is_all_doubtful():
    jobs = ["Mend gate", "Dig hole", "Sow beans"]
    text = "\n- ".join(["## Backlog", *jobs]) + "\n- ".join(["\n## Next", *jobs, "Planting"])

    assert found(text) == (jobs, [*jobs, "Planting"])


def test_a_log_without_dates_is_all_doubtful():
    assert found("".join(f"## Next\n\n- {job}\n\n" for job in ("Dig", "Sow", "Rake"))) == (
        [],
        ["Dig", "Sow", "Rake"],
    )


def test_a_restatement_is_doubtful_but_a_series_is_not():
    text = (
        "## Pending\n\n- Gate latch\n- Paint shed 1\n\n## Next\n\n- Add the gate's latches\n- Paint shed 2\n"
    )

    assert found(text) == (["Gate latch", "Paint shed 1", "Paint shed 2"], ["Add the gate's latches"])


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Task 3.3: Mend the gate", "mend-gate"),
        ("Next: Task 3.3 \u2014 mend gate", "mend-gate"),
        ("**Step 2** Mend gate", "mend-gate"),
        ("**[W.I.P]** Mend gate", "mend-gate"),
        ("Optional: mend gate", "mend-gate"),
        ("Current task\n\nMend gate.", "mend-gate"),
        ("Task 3.3", "task-3-3"),
        ("⏳ Mend Kim\u2019s gate", "mend-kim-gate"),
        ("Kap\u0131y\u0131 onar", "kapiyi-onar"),
        ("Straße fegen", "strasse-fegen"),
        ("Починить ворота", "pochinit-vorota"),
        ("대문 수리", "daemun-suli"),
    ],
)
def test_a_key_names_the_work(text, key):
    assert Keys(()).take(text, "abcd") == key


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.text("ab1 -#*_`$'\":=.(\\!é한🎯\x1b\u202e\xa0", min_size=1, max_size=7), min_size=1, max_size=3
    )
)
@example(["--help", "`a ` b"])
def test_a_hint_that_names_a_section_takes_something(names):
    source = Source("".join(f"## {name}\n\n- Mend gate\n\n" for name in names) + "## Old\n\n- [x] Dig\n")

    with pytest.raises(CannotJudge) as refusal:
        parts_of(source, "a.md", ("zzz",), dry_run=False)

    words = shlex.split(safe(refusal.value.fix))
    if any(section.heading for section in source.root.family[1:-1]):
        assert words[-2] == "--section"
        assert any(part.items for part in parts_of(source, "a.md", (words[-1],), dry_run=False))


class NothingEarlier:
    has_draft = False

    def holds(self, lines):
        return False


SHAPES = """## Next|### W|#### W|# W|## Done W|- W|  - W|- [ ] W|- [x] W|1. W|W|NEXT: W|**W**|**W**: W
|W:|Next:|> Next: W|---|=====|```|⏳ W|W · W · W|## W (pending)|## Session 1 W|## Session 2 W
|W · W · ~~W~~|## Testing checklist W|||"""


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*SHAPES.replace("\n", "").split("|"), "|W|Status|\n|-|-|\n|W|pending|W|"]),
        max_size=12,
    )
)
@example(["## Next", "W · W · ~~W~~"])
def test_no_word_is_lost_whatever_is_ticked(shapes):
    first, *rest = "\n".join(shapes).split("W")
    source = Source(first + "".join(f"w{number}x{after}" for number, after in enumerate(rest)))
    items = [item for part in choose(source, "a.md", ()) for item in part.items]

    left = prose(source, [(item, "0", "key") for item in items], [], NothingEarlier())

    kept = [left, source.title.heading if source.title else "", *(item.text for item in items)]
    assert [n for n in range(len(rest)) if f"w{n}x" not in " ".join(kept)] == []


def test_labels_in_a_row_do_not_nest_without_end():
    assert found("Soil:\n\n" * 600 + "Next:\n- Mend gate\n") == (["Mend gate"], [])
