"""`joins: automatic`."""

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")


def land(repo, name, start, **verbs):
    repo.switch("-c", name, start)
    repo.hand_over(**verbs)
    repo.switch("main")
    repo.git("merge", "--no-ff", "--no-edit", name)


@pytest.fixture
def forked(repo):
    repo.configure("joins: automatic\n")
    repo.hand_over(open={"a": "Open.", "b": "Open.", "c": "Open."})
    repo.git("tag", "fork")
    land(repo, "left", "fork", close={"a": "Done."})
    land(repo, "right", "fork", open={"b": "Reworded."})
    return repo


def joins(repo):
    return [path.name for path in repo.path.glob("handovers/*/*join*")]


def test_views_show_the_join_and_new_commits_it_with_the_handover(forked):
    assert (len(forked.json("status")["heads"]), forked.json("check", "HEAD")["findings"]) == (2, [])
    assert (forked.texts(), forked.states()["a"]) == ({"b": "Reworded.", "c": "Open."}, "closed")
    planned = forked.json("merge", "--dry-run")

    forked.handover("new", "--commit").ok()

    assert forked.read(planned["path"]) == planned["markdown"]
    assert forked.json("show")["follows"] == [planned["id"]]
    assert len(forked.git("show", "--format=", "--name-only").split()) == 2
    assert forked.git("status", "--short") == ""


@pytest.mark.slow
def test_an_uncommitted_join_is_rewritten_with_the_draft(forked):
    forked.hand_over(open={"d": "Drafted."}, commit=False)
    [first] = joins(forked)
    forked.git("stash", "-u")
    land(forked, "third", "fork", close={"c": "Done."})
    forked.paste("git stash pop && git add handovers")

    forked.hand_over()

    assert len(joins(forked)) == 1 and joins(forked) != [first]
    assert (forked.texts(), forked.git("status", "--short")) == ({"b": "Reworded.", "d": "Drafted."}, "")


@pytest.mark.slow
def test_a_join_that_was_edited_is_kept(forked):
    forked.edit(forked.json("merge")["path"], "Reworded.", "By hand.")

    forked.hand_over()

    assert forked.texts()["b"] == "By hand."


@pytest.mark.slow
def test_a_fork_that_its_writer_could_see_is_refused_and_the_hint_mends_it(forked):
    forked.write_handover(follows=forked.json("status")["heads"][:1], open=dict.fromkeys("bc", "Open."))
    result = forked.commit_all()
    assert "two-heads" in result.refused_by

    forked.paste(result.hint)

    forked.commit().ok()
    assert len(forked.json("status")["heads"]) == 1


def test_joins_are_automatic_unless_that_is_set(forked):
    forked.configure("format: 1\n")
    assert forked.errors() == []

    forked.join_manually()
    assert forked.errors() == ["two-heads"]


@pytest.mark.slow
def test_a_join_that_keeps_both_texts_does_not_end_a_request(forked):
    land(forked, "third", "fork", open={"b": "Reworded otherwise."})
    forked.commit("work: finish\n\nDone.\n\nCloses-Thread: b\n", verify=False).ok()

    forked.hand_over()

    assert forked.states()["b"] == "closed"
