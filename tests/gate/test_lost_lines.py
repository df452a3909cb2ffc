"""Lines that a button threw away: named by the job, and recovered from the branch in a clone."""

import pytest
from pull_requests import Request, commit

pytestmark = pytest.mark.usefixtures("quick_setup")


def lost(request):
    return {f["key"]: f["message"].split("`")[1].split(":")[0] for f in request.after_merging()}


@pytest.fixture
def topic(repo):
    repo.hand_over(open={"known": "Open."})
    repo.switch("-c", "topic")
    return repo


def test_each_lost_line_is_named_and_the_same_run_passes_after_its_mend(topic):
    commit(topic, "Begin it", "It's `odd`.", "Thread: fresh, known")
    commit(topic, "Finish both", "Closes-Thread: known, brief")
    request = Request(topic, "Thread: told")
    request.land("squash")
    topic.git("branch", "-D", "topic")

    closes = dict.fromkeys(["known", "brief"], "Closes-Thread")
    assert lost(request) == {"fresh": "Thread", "told": "Thread"} | closes
    for finding in request.after_merging():
        topic.paste(finding["fix"])
    assert request.after_merging() == []
    assert topic.states() == {"fresh": "open", "told": "open", "known": "closed", "brief": "closed"}


@pytest.mark.parametrize("button", ["merge", "rebase"])
def test_only_the_description_is_lost_where_the_commits_land(topic, button):
    commit(topic, "Finish it", "Closes-Thread: a")
    commit(topic, "Mend it", "Thread: a, known")
    request = Request(topic, "Closes-Thread: a, known\r\nThread: b")

    request.land(button)

    assert lost(request) == {"known": "Closes-Thread", "b": "Thread"}


def test_a_line_that_the_forge_wrapped_loses_its_last_key(topic):
    commit(topic, "Do it")
    request = Request(topic, "Thread: a, b, c")

    request.land("squash", "Thread: a, b,\nc")

    assert lost(request) == {"c": "Thread"}


def test_a_closing_that_the_request_took_back_is_not_lost(topic):
    topic.git("revert", "--no-edit", commit(topic, "Finish it", "Closes-Thread: known"))
    commit(topic, "Finish another", "Closes-Thread: other")
    topic.hand_over(open={"other": "Not quite."})
    request = Request(topic)
    topic.git("branch", "-f", "main", "topic~4")

    request.land("squash")

    assert lost(request) == {}


def test_a_clone_without_the_requests_ref_cannot_judge(topic):
    request = Request(topic)
    request.head = "f" * 40

    error = topic.json("check", "--ci", env=request.event(merged=True))["error"]

    assert error["fix"] == "git fetch origin refs/pull/7/head"


def test_a_key_that_only_a_landed_branch_knows_is_pending_until_new_lists_it(topic):
    work = commit(topic, "Begin it", "Why.", "Thread: fresh")
    Request(topic).land("squash")

    for words in (["status"], ["next"], ["boot"], ["threads"], ["thread", "fresh"], ["report", "-o", "-"]):
        assert "from topic, whose `Thread:` line a squash dropped" in topic.handover(*words).ok().stdout, (
            words
        )
    assert [event["commit"] for event in topic.json("thread", "fresh")["events"]] == [work]
    assert (topic.states()["fresh"], topic.errors()) == ("pending", [])
    assert "added `fresh` from topic" in topic.handover("new").stderr
    topic.git("branch", "-D", "topic")
    topic.hand_over()
    assert topic.texts()["fresh"] == "Begin it. Why."


def test_a_change_to_such_a_key_outlives_the_branch(topic):
    commit(topic, "Begin it", "Thread: fresh")
    Request(topic).land("squash")

    topic.handover("close", "fresh", "Done.").ok()
    topic.git("branch", "-D", "topic")
    topic.hand_over()

    assert [topic.json("thread", "fresh")[field] for field in ("state", "about")] == ["closed", "Begin it"]


@pytest.mark.slow
def test_a_lost_closing_comes_back_only_where_it_has_landed(topic):
    commit(topic, "Finish it", "Closes-Thread: known, fresh")
    Request(topic).land("squash")
    topic.switch("-c", "behind", "main~")
    assert ("fresh" in topic.states(), "close" in topic.handover("new", "--dry-run").stderr) == (False, False)
    topic.switch("main")

    topic.hand_over()

    assert topic.states() == {"known": "closed", "fresh": "closed"}
    topic.hand_over(reopen={"known": "Back."})
    assert "closed" not in topic.handover("new").ok().stderr
