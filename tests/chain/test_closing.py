"""`Closes-Thread:`."""

import pytest
from harness import message

from handover.message.reading import SQUASH_LINE, Message

pytestmark = pytest.mark.usefixtures("quick_setup")

SUBJECT = "auth: allow for skew"
ASKS = f"{SUBJECT}\n\nThe last case.\n\nCloses-Thread: a\n"
LATER = {"GIT_AUTHOR_DATE": "2090-01-01T00:00Z"}


@pytest.fixture
def opened(repo):
    repo.hand_over(open={"a": "Open.", "b": "Other."})
    return repo


def closing(repo):
    return {
        thread["key"]: thread["closing"] for thread in repo.json("threads")["threads"] if "closing" in thread
    }


def test_the_hook_names_the_key_every_view_shows_it_and_new_meets_it(opened):
    opened.commit(ASKS.replace("Closes", "closes") + "\nCo-Authored-By: B <b@example.com>\n").ok()

    assert opened.git("log", "-1", "--format=%(trailers)").startswith("Thread: a\nCloses-Thread: a\n")
    assert closing(opened) == {"a": opened.head}
    assert opened.json("status")["open"][0]["closing"] == opened.json("thread", "a")["closing"] == opened.head
    for words in (["status"], ["boot"], ["threads"], ["thread", "a"], ["graph", "a"], ["report", "-o", "-"]):
        assert "closing" in opened.handover(*words).stdout, words
    assert opened.states()["a"] == "open"

    assert "closed `a`" in opened.handover("new").stderr
    opened.hand_over()
    assert [(entry["key"], entry["text"]) for entry in opened.json("show")["closed"]] == [("a", SUBJECT)]


def test_open_keeps_it_open_through_a_second_run_and_ends_the_request(opened):
    opened.commit(ASKS, verify=False).ok()
    opened.hand_over(commit=False)

    opened.hand_over(open={"a": "Not quite."}, commit=False)
    opened.hand_over()

    assert (opened.texts()["a"], closing(opened)) == ("Not quite.", {})
    assert opened.json("new")["remarks"] == []


def test_a_handover_that_only_carries_the_key_does_not_end_it(opened):
    opened.commit(ASKS, verify=False).ok()
    opened.write_handover(follows=opened.json("status")["heads"], open={"a": "Open.", "b": "Other."})
    opened.commit_all(verify=False).ok()

    opened.hand_over()

    assert opened.states()["a"] == "closed"


def parallel_work(repo):
    repo.switch("-c", "side", "HEAD~")
    repo.work("a")
    repo.switch("main")
    repo.git("merge", "--no-verify", "--no-edit", "side")


def later_work_beneath(repo):
    asking = repo.head
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.work("a", env=LATER)
    repo.git("cherry-pick", "--allow-empty", asking)


def parallel_rewording(repo):
    repo.switch("-c", "side", "HEAD~")
    repo.hand_over(open={"a": "More to do."})
    repo.switch("main")
    repo.git("merge", "--no-verify", "--no-edit", "side")


def reverted_merge(repo):
    repo.git("branch", "side")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.git("merge", "--no-verify", "--no-ff", "--no-edit", "side")
    repo.commit(
        message(subject="work: undo") + f"\nThis reverts commit {repo.head}, reversing it.", verify=False
    )


@pytest.mark.parametrize(
    ("event", "why"),
    [
        (parallel_work, "doesn't include all the work"),
        (parallel_rewording, "doesn't include all the work"),
        (later_work_beneath, "authored after"),
        (
            lambda repo: repo.commit(f'Revert "{SUBJECT}"\n\nThis reverts commit {"f" * 40}.', verify=False),
            "reverted",
        ),
        (reverted_merge, "reverted"),
    ],
)
@pytest.mark.slow
def test_it_lapses_and_new_says_why_once(opened, event, why):
    opened.commit(ASKS, verify=False).ok()

    event(opened)

    assert closing(opened) == {}
    assert why in opened.handover("new").stderr
    opened.hand_over()
    assert (opened.states()["a"], opened.json("new")["remarks"]) == ("open", [])


def test_a_drafted_closing_goes_when_the_request_lapses(opened):
    opened.commit(ASKS, verify=False).ok()
    opened.hand_over(commit=False)
    opened.work("a")

    opened.hand_over()

    assert (opened.states()["a"], opened.errors("HEAD")) == ("open", [])


def test_it_survives_a_squash(opened):
    opened.switch("-c", "side")
    opened.work("b")
    opened.commit(ASKS, verify=False).ok()
    opened.switch("main")
    opened.git("merge", "--squash", "side")

    opened.commit(message()).ok()

    assert closing(opened) == {"a": opened.head}


def indented(text):
    return "commit abc\nAuthor: A\nDate:   Sat\n\n" + "".join(f"    {line}\n" for line in text.split("\n"))


REVERT = f'Revert "{SUBJECT}"\n\nThis reverts commit abc.'
OTHER = "work: other\n\nWhy.\n\nCloses-Thread: b"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (ASKS + "Closes-Thread: B, c\nCloses-Thread: none\nCloses: #1", ["a", "b", "c"]),
        ("s\n\n    Closes-Thread: a\n\nThread: a", []),
        (f"t (#1)\n\n* {ASKS}\n* {OTHER}", ["a", "b"]),
        (f"t (#1)\n\n* {ASKS}\n* {REVERT}\n\n* {OTHER}", ["b"]),
        (f"{SQUASH_LINE}\n\n{indented(OTHER)}\n{indented(REVERT)}\n{indented(ASKS)}", ["b"]),
        (f"t (#1)\n\n* {SUBJECT}\n\n{SQUASH_LINE}\n\n{indented(OTHER)}\n* {REVERT}", []),
    ],
)
def test_what_a_message_asks_to_close(text, keys):
    assert list(Message(text).closings()) == keys


def test_a_value_that_is_no_key_is_refused(repo):
    assert repo.commit(message() + "Closes-Thread: two words\n").refused_by == ["bad-key"]


def test_a_handover_that_was_picked_twice_is_seen_through_either_commit(opened):
    start = opened.head
    opened.hand_over(open={"a": "Reworded."})
    opened.switch("-c", "topic", start)
    opened.work("none")
    opened.git("cherry-pick", "main")
    opened.commit(ASKS, verify=False).ok()
    asker = opened.head
    opened.switch("main")

    opened.git("merge", "--no-edit", "--no-verify", "topic")

    assert closing(opened) == {"a": asker}


def test_a_closing_line_alone_is_committed_without_a_word(repo):
    repo.work("a")

    assert repo.commit("work: finish\n\nWhy.\n\nCloses-Thread: a").ok().output == ""
    assert "now ends with" in repo.commit("work: go on\n\nWhy.\n\nThread: a, b").ok().output
