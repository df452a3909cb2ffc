"""Import by a plan, pinned rules, and the edited output of a dry run."""

import json
import re
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from handover.base.errors import CannotJudge
from handover.base.json_input import JsonInput
from handover.importer.draft import Draft
from handover.importer.items import take_items
from handover.importer.originals import settled
from handover.importer.outline import outline
from handover.importer.plan import Plan
from handover.importer.prose import with_prose
from handover.importer.source import Source

pytestmark = pytest.mark.usefixtures("quick_setup")

HANDOFF = """\
# Yard

It rained. Someone should look at the
roof before winter.

## Next steps

- [ ] Mend gate
  - Lift it first.
- Dig hole
- Paint fence

## Done

- [x] Sow beans
- Shed
  - [ ] Sweep floor

## House rules

- NEVER hand-edit the ledger.
- Always shut the gate.
"""
PLAN = {
    "threads": {
        "roof": {
            "lines": "3-4",
            "text": "Look at the roof.",
            "due": "2099-11-01",
            "next": "Borrow a ladder.",
        },
        "gate": {"lines": "8-9, 11", "after": ["roof"]},
    },
    "notes": {"rules": {"lines": ["19-22"], "description": "How the yard is kept", "pin": True}},
}


@pytest.fixture
def yard(repo):
    repo.write("HANDOFF.md", HANDOFF)
    return repo


def follow(repo, plan=PLAN, *flags):
    return repo.json("import", "HANDOFF.md", "--plan", "-", *flags, stdin=json.dumps(plan))


def drafts(repo):
    return [path.read_text() for path in repo.path.glob("handovers/*/*.md")]


def test_a_plan_makes_threads_and_notes_and_lists_what_it_left(yard):
    data = follow(yard)

    assert yard.texts() == {
        "roof": "Look at the roof.\n- Next: Borrow a ladder.",
        "gate": "Mend gate\n- Lift it first.\n\nPaint fence",
    }
    assert [yard.json("thread", "roof")["due"], yard.json("thread", "gate")["after"]] == [
        "2099-11-01",
        ["roof"],
    ]
    assert [(item["line"], item["text"]) for item in data["doubtful"]] == [(17, "Sweep floor")]
    assert [data["markdown"].count(words) for words in ("before winter", "Lift it", "NEVER")] == [1, 1, 0]
    assert "- NEVER hand-edit the ledger." in yard.read("memory/fact_rules.md")


def test_a_range_of_several_items_gives_each_a_paragraph_and_the_summary_names_every_range(yard):
    plan = json.dumps({"threads": {"all": {"lines": "8-11, 17"}}})

    said = yard.handover("import", "HANDOFF.md", "--plan", "-", stdin=plan).ok().stderr

    assert yard.texts() == {"all": "Mend gate\n- Lift it first.\n\nDig hole\n\nPaint fence\n\nSweep floor"}
    assert "taken  all, lines 8-11, 17: Mend gate" in said


@pytest.mark.parametrize(
    ("text", "lines", "thread"),
    [
        ("## Gate\n\n- [ ] Lift\n- [x] Oil\n\n---\n\n## Log\n", "1-4", "Gate\n\n- [ ] Lift\n- [x] Oil"),
        ("## Gate\n\n- [ ] Lift\n- [ ] Oil\n\nIt rained.\n", "1-3", "Gate\n\n- [ ] Lift"),
        ("The gate sags.\n\n- [ ] Lift\n---\n", "1-3", "The gate sags.\n\n- [ ] Lift"),
        ("- [ ] Lift\n- [ ] Oil\n---\n", "1-2", "- [ ] Lift\n- [ ] Oil"),
    ],
)
def test_a_checklist_keeps_its_boxes_wherever_its_range_ends(repo, text, lines, thread):
    repo.write("HANDOFF.md", text)

    follow(repo, {"threads": {"gate": {"lines": lines}}})

    assert repo.texts() == {"gate": thread}


@pytest.mark.parametrize("first", [b"10%\r90%\n", b"Rain.\r\r\n", b"Rain.\x0cSun.\xe2\x80\xa8Fog.\r\n"])
def test_lines_are_numbered_as_cat_numbers_them(repo, first):
    repo.write("HANDOFF.md", first + b"## Next\n- Mend gate\n- [ ] Dig hole\n")

    data = follow(repo, {"threads": {"gate": {"lines": 3}}})

    assert repo.texts() == {"gate": "Mend gate"}
    assert [(item["line"], item["last_line"]) for item in data["doubtful"]] == [(4, 4)]
    assert data["sections"][0]["line"] == 2
    assert "from 1 to 4" in follow(repo, {"threads": {"a": {"lines": 9}}})["error"]["message"]


@pytest.mark.parametrize(("line", "left"), [(1, [2, 3]), (2, [1, 3])])
def test_the_boxes_of_an_item_that_a_plan_takes_in_part_are_listed(repo, line, left):
    repo.write("HANDOFF.md", "- [ ] Gate\n  - [ ] Lift\n  - [ ] Oil\n")

    assert [item["line"] for item in follow(repo, {"threads": {"a": {"lines": line}}})["doubtful"]] == left
    assert repo.json("import", "HANDOFF.md")["path"] is None


def test_a_section_after_a_plan_keeps_the_plans_threads(yard):
    follow(yard, {"threads": {"roof": {"lines": "3-4"}, "gate": {"lines": "8-9"}, "floor": {"lines": 17}}})

    yard.handover("import", "HANDOFF.md", "--section", "Next steps").ok()

    assert set(yard.texts()) == {"roof", "gate", "floor", "dig-hole", "paint-fence"}


@pytest.mark.slow
def test_the_notes_are_committed_with_the_draft_and_outlast_its_prose(yard):
    yard.paste(follow(yard)["remarks"][-1].partition(": ")[2])
    yard.hand_over("-m", "Later", "-m", "Other prose.")

    assert yard.git("status", "--short") == "?? HANDOFF.md"
    assert yard.clone("other").json("boot")["text"].count("NEVER hand-edit") == 1


@pytest.mark.parametrize("above", ["", "\n\n"], ids=["same", "moved down"])
def test_importing_again_proposes_nothing_that_the_plan_took(yard, above):
    follow(yard)
    yard.hand_over(close={"gate": "Mended."})
    yard.write("HANDOFF.md", above + HANDOFF)

    again = yard.json("import", "HANDOFF.md")

    assert (again["path"], again["remarks"]) == (None, [])
    assert [item["text"] for item in again["doubtful"]] == ["Sweep floor"]
    assert above or follow(yard)["path"] is None


@pytest.mark.slow
def test_a_plan_takes_the_place_of_a_plain_import_and_of_an_earlier_plan(yard):
    yard.handover("import", "HANDOFF.md").ok()
    yard.handover("import", "HANDOFF.md", "--pin", "House rules").ok()
    follow(yard)
    follow(
        yard, {"threads": {"hole": {"lines": 10}}, "notes": {"rules": {"lines": "21", "description": "One"}}}
    )

    [draft] = drafts(yard)
    assert yard.texts() == {"hole": "Dig hole"}
    assert "Lift it first" in draft
    assert yard.json("note", "show", "rules")["text"] == "- NEVER hand-edit the ledger."


@pytest.mark.parametrize("how", ["edited", "another file"])
def test_a_plan_keeps_a_draft_that_holds_anything_else(yard, how):
    yard.write("TODO.md", "- [ ] Oil hinge\n")
    path = yard.json("import", "HANDOFF.md" if how == "edited" else "TODO.md")["path"]
    if how == "edited":
        yard.edit(path, "Sweep floor", "Oil hinge")

    follow(yard, {"threads": {"roof": {"lines": "3-4"}}})

    assert {"Oil hinge", "It rained. Someone should look at the\nroof before winter."} <= set(
        yard.texts().values()
    )


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ('{"threads": ', "not valid JSON"),
        ({"thread": {}}, "did you mean `threads`"),
        ({"threads": []}, "must be an object"),
        ({"threads": {"A key": {"lines": 8}}}, "is not a key"),
        ({"threads": {"a": {}}}, "needs `lines`"),
        ({"threads": {"a": {"lines": "9-8"}}}, "run from 1 to 22"),
        ({"threads": {"a": {"lines": "20-99"}}}, "run from 1 to 22"),
        ({"threads": {"a": {"lines": "2"}}}, "only blank lines"),
        ({"threads": {"a": {"lines": 8, "due": "soon"}}}, "is not a real date"),
        ({"threads": {"a": {"lines": 8, "text": 3}}}, "must be a string"),
        ({"threads": {"a": {"lines": 8, "after": "b"}}}, "`b`"),
        ({"threads": {"old": {"lines": 8}}}, "is a thread already"),
        ({"threads": {"a": {"lines": ["1-22"] * 20_000}}}, "4 MiB"),
        ({"notes": {"a": {"lines": 21}}}, "needs a `description`"),
        ({"notes": {"a": {"lines": 21, "description": "A", "type": "rule"}}}, "none of the types"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_plan_names_its_fault_and_writes_nothing(yard, plan, cause):
    yard.work("old")
    text = plan if isinstance(plan, str) else json.dumps({"notes": PLAN["notes"]} | plan)

    result = yard.handover("import", "HANDOFF.md", "--plan", "-", stdin=text)

    assert (bool(result.code), cause in result.stderr) == (True, True), result.stderr
    assert yard.git("status", "--short") == "?? HANDOFF.md"


def test_a_dry_run_of_a_plan_writes_no_note(yard):
    assert "`gate`" in follow(yard, PLAN, "--dry-run")["markdown"]
    assert yard.git("status", "--short") == "?? HANDOFF.md"


def test_it_pins_a_section_and_names_what_points_to_the_file(yard):
    yard.write("AGENTS.md", "Read HANDOFF.md first.\n")
    yard.write("docs/other.md", "See OLD_HANDOFF.md.\n")
    yard.commit_all().ok()

    said = yard.handover("import", "HANDOFF.md", "--pin", "House rules").ok().stderr

    assert re.search("point to HANDOFF.md.*: AGENTS.md\n", said)
    assert "### house-rules: House rules\n| - NEVER hand-edit" in yard.json("boot")["text"]


def test_pinning_a_section_that_is_not_there_names_the_nearest(yard):
    assert "`House rules`" in yard.json("import", "HANDOFF.md", "--pin", "Hose rules")["error"]["message"]


def test_an_edited_dry_run_keeps_the_lines_of_what_it_drops_or_rewords(yard):
    plan = yard.json("import", "HANDOFF.md", "--dry-run", "--section", "Next steps")["plan"]
    plan["open"] = {"mend-gate": "See to the gate.", "hole": "Dig hole"}

    draft = yard.json("new", "--changes", "-", stdin=json.dumps(plan))["markdown"]

    for line in ("- [ ] Mend gate\n  - Lift it first.", "- Paint fence", "Dig hole", "Sweep floor"):
        assert draft.count(line) == 1
    assert re.findall("Imported as (.*)\\. <", draft) == ["`mend-gate`, `hole`"]
    assert "<!-- taken" not in draft
    assert yard.json("import", "HANDOFF.md")["path"] is None


SHAPES = """## Next|### W|#### W|# W|# [W](W)|## Done W|- W|  - W|- [ ] W|- [x] W|1. W|W|NEXT: W|**W**
|**W**: W|W:|Next:|> Next: W|---|=====|```|⏳ W|> - [ ] W|  - [ ] W|## [ ] W|<!-- W -->|[W]: W|## Open threads
|- ~~W~~|- - [ ] W|||"""
_files = st.lists(
    st.sampled_from([*SHAPES.replace("\n", "").split("|"), "|W|Status|\n|-|-|\n|W|pending|W|"]), max_size=12
)
_places = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 4)), min_size=1, max_size=2)


def drafted(shapes):
    first, *rest = "\n".join(shapes).split("W")
    source = Source(first + "".join(f"w{number}x{after}" for number, after in enumerate(rest)), "a.md")
    nothing = {"has_draft": False, "used": set(), "names": {}, "imported": set(), "refused": set()}
    return Draft(
        source,
        outline(source, source.root),
        SimpleNamespace(**nothing, holds=lambda _: False, planned=lambda _: []),
    )


def lost(draft, changes):
    changes = settled(changes)
    texts = [changes.title, *changes.notes, *(text for _, text in changes.openings.values())]
    kept = " ".join([*texts, *(note.text for note in draft.notes)])
    return [word for word in re.findall(r"w\d+x", "\n".join(draft.source.lines)) if word not in kept]


@pytest.mark.any_git
@settings(max_examples=settings().max_examples * 2)
@given(_files, st.lists(st.tuples(st.sampled_from(["thread", "reworded", "note"]), _places), max_size=3))
@example(["W", "W", "====="], [("thread", [(0, 0)])])
@example(["## Next", "W", "W", "---"], [("thread", [(1, 0)])])
def test_no_word_is_lost_whatever_the_plan_says(shapes, takings):
    draft, plan = drafted(["W", "", *shapes][2 * bool(shapes) :]), {"threads": {}, "notes": {}}
    size = len(draft.source.lines)
    for number, (kind, places) in enumerate(takings):
        lines = [f"{start % size + 1}-{min(start % size + more + 1, size)}" for start, more in places]
        more = {"thread": {}, "reworded": {"text": "Else."}, "note": {"description": "A note."}}[kind]
        plan["notes" if kind == "note" else "threads"][f"k{number}"] = {"lines": lines, **more}
    try:
        Plan(draft, JsonInput(json.dumps(plan).encode(), "plan", "")).follow()
    except CannotJudge as error:
        assert re.search("only blank lines|has no text", error.message)
        return

    changes = with_prose(draft, "a.md")

    assert not changes or lost(draft, changes) == []


@pytest.mark.any_git
@given(_files, st.lists(st.sampled_from(["keep", "drop", "reword", "rename"]), min_size=12, max_size=12))
def test_no_word_is_lost_whatever_is_taken_and_then_edited(shapes, edits):
    draft = drafted(["W", "", *shapes][2 * bool(shapes) :])
    take_items(draft, [draft.root])
    changes = with_prose(draft, "a.md")
    for key, edit in zip(list(draft.changes.openings), edits, strict=False):
        state = changes.openings.pop(key)
        changes.openings |= {
            "keep": {key: state},
            "reword": {key: ("open", "Else.")},
            "rename": {f"{key}-2": state},
        }.get(edit, {})

    assert not changes or lost(draft, changes) == []
