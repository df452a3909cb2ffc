"""Taking a command back, and the one validator behind every change."""

import pytest


def undo(repo):
    return " ".join(repo.json("undo")["remarks"])


@pytest.mark.both_kinds
def test_each_undo_goes_one_command_further_back_and_prints_it(job):
    job.handover("update", "job", "First.", "--owner", "kim").ok()
    job.handover("close", "job", "Second.").ok()

    assert undo(job) == "took back the closing of `job`: Second."
    assert job.texts() == {"job": "First."}
    assert undo(job) == "took back the update of `job` (owner kim): First."
    assert undo(job) == "there is nothing to undo"
    assert (job.texts(), job.json("search", "Second")["results"]) == ({"job": "Not begun."}, [])


@pytest.mark.both_kinds
def test_it_leaves_other_worktrees_alone(job, tree):
    tree.handover("update", "job", "Theirs.").ok()

    assert (undo(job), tree.texts()) == ("there is nothing to undo", {"job": "Theirs."})


@pytest.mark.both_kinds
def test_undoing_a_fold_takes_the_text_back_out(job):
    job.hand_over(open={"twin": "The same work."})
    job.handover("close", "twin", "--into", "job").ok()

    undo(job)

    assert job.texts() == {"job": "Not begun.", "twin": "The same work."}


def test_it_reaches_into_the_draft(job):
    job.handover("update", "job", "--append", "Kept.").ok()
    job.handover("update", "job", "--append", "A slip.").ok()
    draft = job.file_of(job.hand_over("-m", "A title", commit=False))

    undo(job)

    assert ["Kept." in draft.read_text(), "A slip." in draft.read_text()] == [True, False]


def test_discard_prints_all_that_it_takes_back(job):
    job.hand_over("-m", "A title", "-m", "Some prose.", open={"drafted": "One."}, commit=False)
    job.handover("update", "job", "Two.").ok()

    said = job.handover("new", "--discard").ok().output

    assert all(text in said for text in ("A title", "Some prose.", "One.", "Two."))
    assert job.texts() == {"job": "Not begun."}


@pytest.mark.both_kinds
def test_no_way_of_reopening_overwrites_an_open_thread(job):
    for words in (["new", "--reopen", "job=Other."], ["open", "--reopen", "job", "Other."]):
        assert job.handover(*words).refused_by == ["open-thread"]


@pytest.mark.both_kinds
def test_reopening_names_the_items_that_it_leaves_out_with_a_mend(job):
    job.handover("update", "job", "--due", "2099-01-01", "--priority", "high").ok()
    job.hand_over()
    job.hand_over(close={"job": "Done."})

    [remark] = job.json("open", "--reopen", "job")["remarks"]

    job.paste(remark.partition("To set them again: ")[2])
    assert sorted(job.json("thread", "job")["items"])[:2] == ["due 2099-01-01", "priority high"]
