"""A deleted handover is still a link, so the Revert button needs no further commit."""

import pytest
from harness import NO_HOOKS, slow
from model.views import assert_the_cache_changes_nothing, cache_short_histories
from pull_requests import Request, commit, verdict

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.fixture
def landed(repo):
    """A merged request whose handover closes `pay`, adds to `tax` and opens `banner`."""
    repo.hand_over(open={"pay": "Cards fail.", "tax": "VAT."})
    repo.git("branch", "parallel")
    repo.switch("-c", "topic")
    repo.work("banner")
    repo.handover("update", "tax", "--append", "Sweden is done.").ok()
    name = repo.hand_over(close={"pay": "Mended."})
    Request(repo).land("merge")
    return name


def revert(repo, button="merge"):
    """Both the request's check and main's must pass, and say nothing."""
    repo.switch("-C", "undo", "main")
    repo.git("revert", "--no-edit", "-m1", "HEAD")
    request = Request(repo, title='Revert "Do it"')
    assert verdict(repo, request.event()) == []
    assert verdict(repo, request.land(button)) == []


@pytest.mark.parametrize("button", ["merge", *slow("squash", "rebase")])
def test_its_closings_are_withdrawn_its_words_stay_and_new_restores_it(repo, landed, button):
    text = repo.file_of(landed).read_text()
    revert(repo, button)
    clone = repo.clone("fresh")
    assert clone.states() == {"pay": "pending", "tax": "open", "banner": "open"}

    assert "the handover that closed it was deleted" in clone.handover("status").stdout
    clone.handover("new").ok()
    clone.handover("new", "--discard").ok()
    assert clone.git("status", "--porcelain") == ""

    said = clone.handover("new").ok().stderr
    clone.git("add", "-A")
    clone.hand_over()

    assert f"restored {landed}" in said and "reopened `pay`" in said
    assert (clone.file_of(landed).read_text(), clone.git("status", "--porcelain")) == (text, "")
    assert (clone.texts()["pay"], "Sweden is done." in clone.texts()["tax"]) == ("Cards fail.", True)
    assert clone.json("check", "HEAD")["findings"] == []


@pytest.mark.parametrize("start", ["topic", "parallel"])
@pytest.mark.parametrize("button", ["squash", *slow("merge", "rebase")])
def test_a_request_that_was_open_during_the_revert_lands(repo, landed, start, button):
    repo.switch("-c", "other", start)
    repo.work("ship")
    repo.hand_over(open={"banner": "Theirs too."})
    revert(repo)
    repo.switch("other")
    request = Request(repo)

    assert verdict(repo, request.event()) == verdict(repo, request.land(button)) == []

    clone = repo.clone("fresh")
    clone.hand_over()
    assert clone.states() == dict.fromkeys(["pay", "tax", "banner", "ship"], "open")
    assert "Sweden is done." in clone.texts()["tax"]


def test_reverting_the_revert_brings_the_closing_back(repo, landed):
    revert(repo)
    repo.git("revert", "--no-edit", "-m1", "HEAD")

    assert repo.states()["pay"] == "closed"


def test_a_request_to_close_that_the_deleted_handover_only_met_stands_again(repo):
    asker = commit(repo, "Mend it", "Closes-Thread: a")
    repo.hand_over()
    repo.git("revert", "--no-edit", "HEAD")

    assert repo.json("thread", "a")["closing"] == asker
    repo.hand_over()
    assert repo.states() == {"a": "closed"}


def test_one_whose_entries_were_listed_again_is_no_link(repo):
    """As an earlier release mended a deletion."""
    first = repo.hand_over(open={"a": "Open."})
    gone = repo.hand_over(open={"b": "Open."})
    repo.git("revert", "--no-edit", "HEAD")
    repo.write_handover("again", follows=[first], base="f" * 40, open={"a": "Open.", "b": "Open."})
    repo.commit_all(verify=False).ok()

    repo.hand_over(close={"b": "Done."})

    assert (repo.states(), list(repo.path.rglob(f"{gone}.md"))) == ({"a": "open", "b": "closed"}, [])


def test_a_request_that_adds_and_deletes_one_is_refused_until_it_is_restored(repo):
    repo.switch("-c", "topic")
    repo.hand_over(open={"a": "Open."})
    repo.git("revert", "--no-edit", "HEAD")

    refused = repo.handover("check", "--ci", env=Request(repo).event())

    assert refused.refused_by == ["deleted-handover"]
    repo.paste(refused.stdout.partition("\n  hint: ")[2].splitlines()[0])
    assert verdict(repo, Request(repo).event()) == []


def test_one_with_a_broken_link_is_restored_before_it_is_to_be_edited(repo):
    repo.write_handover(follows=["nowhere"], open={"a": "Open."})
    repo.commit_all(verify=False).ok()
    repo.git("rm", "-qr", "handovers")
    repo.commit(verify=False).ok()

    repo.paste(repo.handover("new").hint)

    [finding] = repo.json("check")["findings"]
    assert finding["fix"].startswith("edit") and (repo.path / finding["path"]).exists()


def test_a_checkpoint_that_holds_the_handover_gives_way(repo, landed, monkeypatch):
    cache_short_histories(monkeypatch, 1)
    for step in (*[lambda: repo.work("none")] * 3, lambda: repo.git("rm", "-q", str(repo.file_of(landed)))):
        step()
        repo.commit(env=NO_HOOKS).ok()
        [story] = assert_the_cache_changes_nothing(repo, ("thread", "pay"))

    assert story["state"] == "pending"


def test_a_note_that_a_revert_takes_along_only_warns(repo):
    repo.note("init")
    repo.add_note("first")
    repo.commit_all().ok()
    repo.add_note("second")
    repo.hand_over()
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.handover("check", "HEAD").ok().warned_by == ["deleted-note", "rewritten-log"]

    repo.git("rm", "-q", "*first.md")
    assert repo.errors() == ["deleted-note"]
