import pytest
from harness import slow

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.fixture
def fork(repo):
    """Runs `ours` on main and `theirs` on a side branch, each ending in a handover."""
    repo.join_manually()

    def run(ours, theirs):
        repo.hand_over(open={"a": "Base.", "b": "Other."})
        repo.switch("-c", "side")
        theirs()
        repo.switch("main")
        ours()

    return run


def merged(repo):
    """Merges the side branch with a join, and returns what `merge` said."""
    repo.git("merge", "--no-commit", "side")
    said = repo.handover("merge").ok().output
    repo.commit(verify=repo.gated).ok()
    assert repo.errors("HEAD") == []
    return said


def test_gits_merge_is_refused_until_the_hint_writes_a_join(repo, fork):
    fork(lambda: repo.hand_over(open={"c": "Ours."}), lambda: repo.hand_over(close={"a": "Done."}))

    result = repo.run("git", "merge", "--no-edit", "side")

    assert result.refused_by == ["two-heads"]
    repo.paste(result.hint)
    repo.git("commit", "--no-edit")
    assert repo.errors("HEAD") == []
    assert repo.states() == {"a": "closed", "b": "open", "c": "open"}


@pytest.mark.parametrize(
    ("ours", "theirs", "texts"),
    [
        ({"open": {"a": "Ours."}}, {"open": {"a": "Theirs."}}, ["Ours.", "Theirs."]),
        ({"open": {"a": "Ours."}}, {"close": {"a": "Done."}}, ["Ours.", "Done."]),
        *slow(
            ({}, {"close": {"a": "Done."}}, None),
            ({"close": {"a": "Done."}}, {"close": {"a": "Also done."}}, None),
            ({}, {"open": {"a": "New."}}, ["New."]),
            ({"open": {"a": "Same."}}, {"open": {"a": "Same."}}, ["Same."]),
        ),
    ],
)
def test_a_diamond(repo, fork, ours, theirs, texts):
    fork(
        lambda: repo.hand_over(**ours), lambda: (repo.hand_over(**theirs), repo.hand_over(open={"c": "New."}))
    )

    said = merged(repo)

    assert repo.states() == {"a": "open" if texts else "closed", "b": "open", "c": "open"}
    if texts:
        assert all(text in repo.texts()["a"] for text in texts)
        assert "Base." not in repo.texts()["a"]
    assert ("both texts" in said) == (len(texts or ()) == 2)


def test_work_that_the_closer_never_saw_keeps_the_thread_open(repo, fork):
    fork(lambda: (repo.work("a"), repo.hand_over()), lambda: repo.hand_over(close={"a": "Done."}))

    merged(repo)

    assert repo.states()["a"] == "open"


def test_work_that_no_handover_covers_is_pending_after_the_join(repo, fork):
    fork(lambda: (repo.hand_over(), repo.work("a")), lambda: repo.hand_over(close={"a": "Done."}))

    merged(repo)

    assert repo.states()["a"] == "pending"


def test_a_thread_reopened_on_one_side_is_open(repo):
    repo.hand_over(open={"a": "Base."})
    repo.hand_over(close={"a": "Done."})
    repo.switch("-c", "side")
    repo.hand_over(reopen={"a": "Back."})
    repo.switch("main")
    repo.hand_over()

    merged(repo)

    assert repo.texts() == {"a": "Back."}


@pytest.mark.slow
def test_two_people_write_the_same_join_and_can_merge_each_other(repo, fork):
    fork(lambda: repo.hand_over(open={"a": "Ours."}), lambda: repo.hand_over(open={"a": "Theirs."}))
    other = repo.clone("other")
    other.git("config", "user.name", "Other")
    other.switch("side")
    other.git("rebase", "origin/main")
    theirs = other.json("merge", "--commit", env={"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "1"})
    merged(repo)

    assert repo.read(theirs["path"]) == theirs["markdown"]
    repo.git("pull", "--no-rebase", "--no-edit", str(other.path), "side")
    assert repo.errors("HEAD") == []


@pytest.mark.slow
def test_three_heads(repo):
    repo.hand_over(open={"a": "Base."})
    for branch, changes in (("one", {}), ("two", {"open": {"a": "New."}}), ("three", {"open": {"b": "B."}})):
        repo.switch("-c", branch, "main")
        repo.hand_over(**changes)
    repo.run("git", "merge", "--no-edit", "one", "two")

    repo.handover("merge", "--commit").ok()

    assert repo.texts() == {"a": "New.", "b": "B."}
    assert repo.errors("HEAD") == []


@pytest.mark.slow
def test_a_draft_is_left_out_of_the_join_and_its_commit(repo, fork):
    fork(repo.hand_over, repo.hand_over)
    draft = repo.hand_over(open={"mine": "Drafted."}, commit=False)
    repo.git("merge", "--no-verify", "--no-edit", "side")
    assert repo.handover("new").refused_by == ["two-heads"]

    join = repo.json("merge", "--commit")

    assert draft not in join["markdown"]
    assert repo.git("show", "--name-only", "--format=") == join["path"]
    repo.hand_over()
    assert set(repo.texts()) == {"a", "b", "mine"}
    assert "id" not in repo.json("merge")


@pytest.mark.slow
def test_a_squash_of_several_handovers_onto_a_moved_main(repo, fork):
    fork(repo.hand_over, lambda: (repo.work("c"), repo.hand_over(), repo.hand_over(close={"b": "Done."})))
    repo.git("merge", "--squash", "side")

    assert repo.handover("new").hint == "handover merge"
    repo.paste(repo.commit().hint)

    repo.commit().ok()
    assert repo.states() == {"a": "open", "b": "closed", "c": "open"}


def test_a_rebased_handover_is_moved_and_no_fault(repo):
    repo.switch("-c", "side")
    repo.hand_over()
    repo.switch("main")
    repo.work("beneath")
    repo.git("rebase", "main", "side")

    assert repo.errors("HEAD") == []
    assert repo.states() == {"beneath": "pending"}


@pytest.mark.slow
def test_commit_takes_a_join_that_was_written_earlier(repo, fork):
    fork(repo.hand_over, repo.hand_over)
    repo.git("merge", "--no-verify", "--no-edit", "side")
    repo.paste(repo.handover("check").hint)

    repo.paste(repo.handover("check", "HEAD").hint)

    assert repo.errors("HEAD") == []
