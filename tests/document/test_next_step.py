"""A thread's next step, and how its text is cut."""

import json

import pytest
from formatters import FORMATTERS, prettier, reformat
from harness import slow
from hypothesis import given
from strategies import made_of

from handover.document.abridging import abridged, lines_of
from handover.document.next_step import added_lines, appended, step_of, with_step

pytestmark = pytest.mark.usefixtures("quick_setup")


def do(repo, *words, **options):
    return repo.handover(*words, **options).ok()


def thread(repo, key="a"):
    return repo.json("thread", key)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Works.\n- Next: Handle a\n  fast clock.\n- Other.", "Handle a fast clock."),
        ("Works.\n\n* NEXT: Loud.", "Loud."),
        ("\n1. next: Numbered.", "Numbered."),
        ("Next: Old.\nMore.\nnext: Newer.\nLast.", "Newer."),
        ("Works.\n- Next: The item.\n\nNext: A line.", "The item."),
        ("Works. Next: Inside a line.", None),
        ("Works.\nNext:\n- A list.", None),
        ("Works.\n```\n- Next: In code.\n```", None),
        ("Back.\n- Was: Old.\n  - Next: Then.", None),
        ("Mine.\nFrom `b` (owner kim): Theirs.\n- Next: Theirs.", None),
        ("Mine.\n- Next: Mine.\n\nOn the other\nside: Theirs.\n- Next: Theirs.", "Mine."),
        ("Mine.\n\nClosed on the other side on 2026-01-05: Done.\nNext: Theirs.", None),
    ],
)
def test_which_step_is_the_threads_own(text, step):
    assert step_of(text) == step


TEXTS = made_of(["a", "\n", "\n\n", "- ", "  ", "Next: b", "Was: ", "```", "From `x`: "], most=8)


@given(TEXTS, TEXTS)
def test_a_step_can_be_set_in_any_text_and_outlasts_a_line_and_a_fold(text, other):
    text = with_step(f"x{text}".strip(), "The step.")

    for lines in ("A line.", f"From `b`: {other}".strip()):
        assert step_of(appended(text, lines)) == "The step."
    assert step_of(with_step(text, None)) is None
    assert added_lines(text, appended(text, "Next: Another.")) == "Next: Another."


def test_after_four_appends_boot_and_next_show_the_live_step_and_the_newest_line(repo):
    repo.hand_over(open={"a": "Refresh the token.", **{f"k{n}-x": "Filler. " * 40 for n in range(40)}})
    for number in range(4):
        do(
            repo,
            "update",
            "a",
            "--append",
            f"Did part {number}. {'Detail. ' * 12}\nNext: Do part {number + 1}.",
        )
    repo.hand_over()
    repo.work("k1-x, k2-x, k3-x, k4-x", env={"GIT_AUTHOR_DATE": "2090-01-01T00:00Z"})

    for command in ("boot", "next", "status", "threads"):
        shown = do(repo, command).stdout
        assert all(part in shown for part in ("Refresh the token.", "Did part 3.", "Next: Do part 4.")), (
            command
        )
        assert shown.count("Next: ") == 1
    assert "Next: Do part 4." in do(repo, "graph", "a", "--format", "dot").stdout


def test_a_step_is_set_replaced_and_cleared_by_every_route(repo):
    assert repo.json("open", "a", "Works.\nNext: Older.", "--next", "One.")["text"] == "Works.\n- Next: One."
    repo.hand_over()
    assert repo.json("update", "a", "--append", "More.")["text"] == "Works.\nMore.\n- Next: One."
    assert repo.json("update", "a", "--append", "next: Two.")["remarks"] == []
    assert repo.json("update", "a", "--next", "Three.")["remarks"][0].endswith("holds: Two.")

    do(repo, "new", "--changes", "-", stdin=json.dumps({"next": {"a": "Four."}}))
    assert (thread(repo)["next"], thread(repo)["text"]) == ("Four.", "Works.\nMore.\n- Next: Four.")

    assert "next" not in repo.json("update", "a", "--clear", "next")
    repo.hand_over()
    assert repo.texts() == {"a": "Works.\nMore."}


def test_a_fold_and_a_closing_keep_a_step_without_making_it_anyones(repo):
    do(repo, "open", "a", "Mine.")
    do(repo, "open", "b", "Theirs.", "--next", "Their step.")
    do(repo, "close", "b", "--into", "a")
    assert [thread(repo, key).get("next") for key in "ab"] == [None, None]

    do(repo, "update", "a", "--next", "My step.")

    assert (thread(repo)["next"], "Their step." in thread(repo)["text"]) == ("My step.", True)
    assert "Next: Their step." not in do(repo, "next").stdout


@pytest.mark.parametrize(
    ("theirs", "text"),
    [
        (["--next", "Theirs."], "Works.\n- Next: Mine.\n\nOn the other side:\n- Next: Theirs."),
        *slow(
            (["--append", "Theirs."], "Works.\nTheirs.\n- Next: Mine."),
            (["--clear", "next"], "Works.\n- Next: Mine."),
        ),
    ],
)
def test_a_join_merges_the_step_as_an_item(repo, theirs, text):
    do(repo, "open", "a", "Works.", "--next", "Old.")
    repo.hand_over()
    repo.git("branch", "side")
    for branch, flags in (("main", ["--next", "Mine."]), ("side", theirs)):
        repo.switch(branch)
        do(repo, "update", "a", *flags)
        repo.hand_over("-m", branch)
    repo.git("merge", "--no-verify", "--no-edit", "main")

    remarks = repo.json("merge")["remarks"]

    assert (thread(repo)["text"], bool(remarks)) == (text, "other side" in text)


@pytest.mark.slow
@pytest.mark.any_git
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_a_step_survives_a_formatter(repo, formatter):
    step = "Handle a clock that runs fast, and then one that runs slow."
    texts = {"a": "Retries once, as it should.", "b": "One.\n\nTwo.", "c": "List:\n- x", "d": "Next: Only."}
    for key, text in (texts | {"gone": "Folded away."}).items():
        do(repo, "open", key, text, "--next", step if key in texts else "Not theirs.")
    do(repo, "close", "gone", "--into", "a")
    prettier(repo, "--check", repo.file_of(repo.hand_over())).ok()

    reformat(repo, formatter)
    do(repo, "update", "a", "--append", "More.")

    assert [thread(repo, key)["next"] for key in texts] == [step] * 4


@pytest.mark.parametrize(
    ("limit", "shown"),
    [
        (60, "First line. Second. Third. Fourth. Last line."),
        (36, "First line. ... Fourth. Last line."),
        (26, "First line. ... Last line."),
    ],
)
def test_the_middle_is_cut_first(limit, shown):
    assert abridged(lines_of("First line.\nSecond.\nThird.\nFourth.\nLast line.\n- Next: x"), limit) == shown


@given(made_of(["word ", "x" * 50, "\n"], most=30))
def test_a_text_is_never_longer_than_its_room(text):
    assert all(len(abridged(lines_of(text), limit)) <= limit for limit in (30, 100))


def test_a_story_shows_what_each_change_added_or_removed(repo):
    do(repo, "open", "a", "Works.", "--next", "One.")
    repo.hand_over()
    do(repo, "update", "a", "--append", "More.", "--next", "Two.")

    story = do(repo, "thread", "a").stdout

    assert story.count("Works.") == 1
    assert [line[22:] for line in story.splitlines()[-3:]] == [
        "- Next: One.  (unwritten)",
        "+ More.",
        "+ Next: Two.",
    ]
    assert thread(repo)["events"][-1]["text"] == "Works.\nMore.\n- Next: Two."


@pytest.mark.slow
def test_a_step_that_arrives_from_another_branch_is_told_and_so_is_the_other_sides_in_a_join(repo):
    repo.hand_over(open={"job": "Begun."})
    for branch in ("one", "two"):
        repo.switch("-c", branch, "main")
        repo.handover("update", "job", "--next", f"Step {branch}.").ok()
        repo.hand_over()
    repo.switch("main")
    repo.handover("update", "job", "--next", "Mine.").ok()
    repo.git("merge", "-q", "one")

    assert "someone else changed it to: Step one." in repo.handover("new", "--commit").ok().output

    repo.git("merge", "-q", "--no-edit", "--no-verify", "two")
    repo.handover("merge", "--commit").ok()
    shown = repo.handover("next").stdout
    assert ("Mine." in shown, "Step two." in shown, shown.count("Next:")) == (True, True, 1)
