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
        ("## Next\n\n**Gate**: it sags\n- Lift it\n- Screw it\n", "**Gate**: it sags"),
        ("## Open\n\n- **Next: mend gate**\n  - Lift it\n  - Screw it\n", "**Next: mend gate**"),
        ("## Next\n\nRun the mower:\n\n```\nmow\n```\n", "Run the mower:"),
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


@pytest.mark.parametrize("heading", ["Must Complete", "Should be done", "Must-complete", "Needs fixed"])
def test_a_heading_that_wants_work_done_does_not_call_it_done(heading):
    assert found(f"## {heading}\n\n- [ ] Mend gate\n") == (["Mend gate"], [])


def test_an_order_that_ends_in_a_word_such_as_completed_is_listed():
    order = "Add a third order state: completed"

    assert found(f"## Next steps\n\n- {order}\n- Fix gate: DONE\n- The gate: fixed\n") == ([], [order])


def test_in_a_todo_file_with_boxes_an_item_without_one_is_doubtful():
    text = "## Soil\n\n- It is clay\n\n## Wood\n\n- [ ] Mend gate\n\n## Next\n\n- Dig hole\n"

    assert found(text, "TODO.md") == (["Mend gate", "Dig hole"], ["It is clay"])


def test_a_known_issue_is_taken_only_if_it_asks_for_work():
    wanted = ["Fix the latch"]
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


@pytest.mark.parametrize("heading", ["Some tips for future sessions", "References"])
def test_an_aside_among_open_work_is_doubtful(heading):
    assert found(f"## To do\n\n- Mend gate\n\n### {heading}\n\n- Clay is slow\n") == (
        ["Mend gate"],
        ["Clay is slow"],
    )


@pytest.mark.parametrize(
    ("opening", "is_outdated"),
    [("> **Superseded by** YARD.md", True), ("This plan is obsolete.", True), ("Archived: see old/", False)],
)
def test_a_file_that_calls_itself_outdated_is_all_doubtful(opening, is_outdated):
    taken, doubtful = found(f"# Yard\n\n{opening}\n\n## Next\n\n- Mend gate\n")

    assert (doubtful if is_outdated else taken) == ["Mend gate"]


def test_a_rewording_is_doubtful_in_a_second_section_but_not_within_one():
    first, again = "The north gate latch sticks after heavy rain", "Oil north gate latch before winter"

    assert found(f"## Open issues\n- {first}\n## Next\n- {again}\n- Paint gate\n") == (
        [first, "Paint gate"],
        [again],
    )
    assert found(f"## Next\n- {first}\n- {again}\n") == ([first, again], [])


def test_a_running_log_is_all_doubtful():
    assert found("".join(f"## Next\n\n- {job}\n\n" for job in ("Dig", "Sow", "Rake"))) == (
        [],
        ["Dig", "Sow", "Rake"],
    )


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

    words = shlex.split(safe(refusal.value.mend))
    if any(section.heading for section in source.root.family[1:-1]):
        assert words[-2] == "--section"
        assert any(part.items for part in parts_of(source, "a.md", (words[-1],), dry_run=False))


def test_labels_in_a_row_do_not_nest_without_end():
    assert found("Soil:\n\n" * 600 + "Next:\n- Mend gate\n") == (["Mend gate"], [])
