"""What was tried and decided outlives a thread's text, and the thread."""

import json

import pytest
from harness import slow
from model.views import assert_the_cache_changes_nothing, cache_short_histories

from handover.document.lessons import lessons_in
from handover.document.next_step import appended

pytestmark = pytest.mark.usefixtures("quick_setup")

TRIED, VERIFY = ("tried", "Both ways."), ("verify", "pytest -k leeway")
FENCED = "- Verify:\n  ```sh\n  cd sub\n  make \\\n    test\n  ```"


def lessons(repo, key="leeway"):
    return [(lesson["kind"], lesson["text"]) for lesson in repo.json("thread", key)["lessons"]]


@pytest.fixture
def learned(repo):
    flags = ("--tried", TRIED[1], "--verify", VERIFY[1], "--next", "Write the docs.")
    repo.handover("open", "leeway", "Allows for skew.", *flags).ok()
    repo.hand_over()
    return repo


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Text.\n- Tried: One\n  and more.\nPlain.", [("tried", "One and more.")]),
        (
            "DECIDED: Off.\n* verify: make\n1. Tried: x",
            [("decided", "Off."), ("verify", "make"), ("tried", "x")],
        ),
        ("Done.\n- Was: Text.\n  - Tried: x\n  - Next: y", [("tried", "x")]),
        ("Text.\n\nOn the other side: Tried: x", [("tried", "x")]),
        ("- Verify: grep 'a  b' x", [("verify", "grep 'a  b' x")]),
        (FENCED, [("verify", "cd sub; make test")]),
        ("```\nTried: in code\n```\nWe tried: no\n- Tried:", []),
    ],
)
def test_what_counts_as_a_lesson(text, expected):
    assert lessons_in(text) == expected


def test_a_line_goes_above_the_lessons_and_a_lesson_becomes_an_item_once():
    text = "Text."
    for line in ("tried: One.", "Next: Go.", "Waiting on CI.", "Tried: One.", "Decided: Two."):
        text = appended(text, line)

    assert text == "Text.\nWaiting on CI.\n- Tried: One.\n- Decided: Two.\n- Next: Go."


@pytest.mark.both_kinds
def test_a_new_text_keeps_them_and_prints_what_it_replaced_and_clear_removes_one_kind(learned):
    said = learned.handover("update", "leeway", "Nearly done.").ok().stderr
    assert (lessons(learned), "Allows for skew." in said) == ([TRIED, VERIFY], True)

    learned.handover("update", "leeway", "--clear", "tried", "--tried", "Another.").ok()

    learned.hand_over()
    assert lessons(learned) == [VERIFY, ("tried", "Another.")]


@pytest.mark.both_kinds
def test_one_that_is_edited_out_of_the_draft_stays_out(learned):
    draft = learned.file_of(learned.hand_over(commit=False))
    learned.edit(draft, "  - Tried: Both ways.\n", "")

    learned.hand_over()

    assert lessons(learned) == [VERIFY]


def test_a_closing_entry_keeps_them_and_so_does_the_thread_when_a_commit_brings_it_back(learned):
    learned.handover("close", "leeway", "Shipped.", "--decided", "It is off.").ok()
    closer = learned.hand_over()
    learned.hand_over()
    every = [TRIED, VERIFY, ("decided", "It is off.")]
    assert (lessons(learned), "- Tried: Both ways." in learned.file_of(closer).read_text()) == (every, True)

    learned.work("leeway")
    learned.hand_over()

    assert (learned.states(), lessons(learned)) == ({"leeway": "open"}, every)


@pytest.mark.both_kinds
def test_a_closing_entry_keeps_them_even_if_nothing_else_changed(learned):
    closer = learned.hand_over(close={"leeway": "Shipped."})

    assert "- Tried: Both ways." in learned.file_of(closer).read_text()


@pytest.mark.both_kinds
def test_clearing_the_only_line_says_so(repo):
    repo.handover("open", "a", "Tried: Only this.").ok()

    assert repo.json("update", "a", "--clear", "tried")["text"] == "It has no lessons."


@pytest.mark.both_kinds
def test_a_fold_takes_them_along_and_its_undoing_takes_them_back(learned):
    learned.handover("open", "other", "Text.", "--decided", "Its own.").ok()
    learned.handover("close", "leeway", "--into", "other").ok()
    assert lessons(learned, "other") == [("decided", "Its own."), TRIED, VERIFY]

    learned.handover("open", "leeway", "--reopen").ok()

    assert lessons(learned, "other") == [("decided", "Its own.")]


@pytest.mark.parametrize("ours", [["--tried", "Ours."], *slow(["Reworded.", "--tried", "Ours."])])
def test_a_join_keeps_both_sides(learned, ours):
    for branch, words in (("side", ["--tried", "Theirs."]), ("topic", ours)):
        learned.switch("-c", branch, "main")
        learned.handover("update", "leeway", *words).ok()
        learned.hand_over()
    learned.git("merge", "--no-edit", "side")

    learned.hand_over()

    assert sorted(lessons(learned)) == sorted([TRIED, VERIFY, ("tried", "Ours."), ("tried", "Theirs.")])


def test_a_thread_that_two_branches_closed_has_the_lessons_of_both(learned):
    for branch in ("side", "topic"):
        learned.switch("-c", branch, "main")
        learned.handover("close", "leeway", "Done.", "--tried", branch).ok()
        learned.hand_over()
    learned.git("merge", "--no-edit", "side")

    learned.hand_over()

    assert sorted(lessons(learned)) == sorted([TRIED, VERIFY, ("tried", "side"), ("tried", "topic")])


@pytest.mark.both_kinds
def test_changes_have_the_same_names(learned):
    changes = {
        "decided": {"leeway": ["One.", "Two."]},
        "verify": {"leeway": None},
        "close": {"leeway": "Done."},
    }

    learned.handover("new", "--changes", "-", stdin=json.dumps(changes)).ok()

    assert lessons(learned) == [TRIED, ("decided", "One."), ("decided", "Two.")]


@pytest.mark.parametrize("view", ["status", "next", "boot"])
@pytest.mark.both_kinds
def test_a_view_cuts_them_last(learned, view):
    learned.handover("update", "leeway", *(f"--append=Line {n}. {'word ' * 150}" for n in range(15))).ok()

    said = learned.handover(view).ok().stdout

    assert ("Tried: Both ways.\n" in said, "Verify: pytest -k leeway\n" in said) == (True, True)


@pytest.mark.both_kinds
def test_several_threads_are_one_command_and_a_key_is_no_reason(repo):
    repo.hand_over(open=dict.fromkeys("abc", "Open."))
    refused = repo.handover("close", "a", "b")
    assert refused.refused_by == ["key-as-reason"]

    repo.paste(refused.hint)
    assert repo.states() == {"a": "closed", "b": "closed", "c": "open"}

    repo.handover("undo").ok()
    assert repo.handover("update", "a,nope", "--waiting").refused_by == ["unknown-key"]
    assert repo.json("status")["unwritten"] == 0


def test_a_command_of_several_lines_is_kept_as_it_was_written_or_else_refused(repo):
    repo.hand_over(open={"job": f"Old.\n{FENCED}"})

    repo.handover("update", "job", "New.").ok()

    assert repo.texts()["job"] == f"New.\n{FENCED}"
    assert "several lines" in repo.handover("update", "job", "--verify", "cd sub\nmake").stderr


@pytest.mark.parametrize("words", [("a", "b,c"), ("--stale", "b")])
def test_keys_are_no_reason_in_any_form(repo, words):
    repo.work("a, b, c", env={"GIT_AUTHOR_DATE": "2020-01-01T00:00Z"})

    assert repo.handover("close", *words).refused_by == ["key-as-reason"]


def test_a_handover_that_only_lists_a_stale_thread_leaves_it_stale(repo, monkeypatch):
    for key in ("listed", "reworded"):
        repo.work(key, env={"GIT_AUTHOR_DATE": "2020-01-01T00:00Z"})

    repo.hand_over(open={"reworded": "Taken up again."})

    cache_short_histories(monkeypatch, 1)
    for _ in range(3):
        repo.hand_over()
        [listed] = assert_the_cache_changes_nothing(repo, ("threads",))
        assert [thread["key"] for thread in listed["threads"] if thread["stale"]] == ["listed"]


def test_stale_stands_for_every_stale_thread(repo):
    assert repo.handover("close", "--stale", "Dropped.").refused_by == ["unknown-key"]
    for key in ("a", "b"):
        repo.work(key, env={"GIT_AUTHOR_DATE": "2020-01-01T00:00Z"})
    repo.work("fresh")

    assert repo.json("close", "--stale", "Dropped.")["keys"] == ["a", "b"]
    assert repo.states() == {"a": "closed", "b": "closed", "fresh": "pending"}


def test_a_commit_keeps_handovers_out_of_code_search(repo):
    repo.hand_over()

    assert "\n*.md" in repo.git("show", "HEAD:handovers/.ignore")


@pytest.mark.both_kinds
def test_a_new_text_for_several_threads_prints_each_old_one_once(repo):
    repo.hand_over(open={"a": "First.", "b": "Second.", "c": "Third."})
    repo.handover("update", "b", "--append", "Unwritten.").ok()

    said = repo.handover("update", "a,b,c", "Put off.").ok().stderr

    assert [said.count(text) for text in ("First.", "Second.", "Third.")] == [1, 1, 1]


@pytest.mark.both_kinds
def test_a_stray_word_that_replaces_several_texts_has_a_mend_for_each(repo):
    texts = {"a": "First.", "b": "Second."}
    repo.hand_over(open=texts)

    for remark in repo.json("update", "a,b", "--owner", "Kim", "Lee")["remarks"]:
        repo.paste(remark.partition("put the text back with: ")[2])

    assert repo.texts() == texts
