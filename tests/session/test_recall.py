"""A lesson comes back when its file is touched, though its thread is closed and nobody pinned it."""

import json

import pytest
from harness import slow
from pull_requests import Request

pytestmark = pytest.mark.usefixtures("quick_setup")


def touch(repo, arguments, session="s", cwd=""):
    event = {"session_id": session, "cwd": str(repo.path / cwd), "tool_input": arguments}
    said = repo.run("handover-hook", "file-touched", "--agent", "claude", stdin=json.dumps(event)).ok()
    text = json.loads(said.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
    return [line for line in text.split("\n") if line.startswith("| ")]


@pytest.fixture
def learned(repo):
    repo.work("none", file="src/signer.py")
    repo.switch("-c", "topic")
    repo.work("leeway", "auth: allow for skew", file="src/timed.py")
    lessons = ("--tried", "Both ways.", "--decided", "It stays out of signer.py.", "--verify", "make check")
    repo.handover("close", "leeway", "Shipped.", *lessons).ok()
    repo.hand_over()
    Request(repo).land("merge")
    repo.hand_over()
    return repo


@pytest.mark.parametrize(
    "arguments",
    [{"file_path": "timed.py"}, *slow({"command": "sed -n 1,9p ./timed.py"}, "*** Update File: timed.py")],
)
def test_it_is_told_once_in_each_session_and_only_of_its_own_files(learned, arguments):
    told = ["| src/timed.py: Tried: Both ways. (thread `leeway`, closed)"]

    assert [touch(learned, arguments, name, "src") for name in ("one", "one", "two")] == [told, [], told]
    assert ["It stays out" in line for line in touch(learned, {"path": "src/signer.py"})] == [True]
    assert touch(learned, {"file_path": ".handover.yaml"}) == []


def test_three_at_a_time_with_those_that_name_the_file_and_the_notes_first(learned):
    learned.note("init")
    learned.add_note("clock", "Clocks drift.", "--path", "src/*.py")
    learned.work("more", file="src/timed.py")
    learned.handover(
        "update", "more", "--tried", "One.", "--tried", "Two.", "--decided", "Keep timed.py."
    ).ok()

    first, second, third = (touch(learned, {"file_path": "src/timed.py"}) for _ in range(3))

    assert ("Keep timed.py" in first[0], "Clocks drift." in first[1]) == (True, True)
    assert (len(first), len(second), third) == (3, 2, [])


@pytest.mark.parametrize("is_reftable", [False, True])
def test_one_that_arrives_during_a_session_is_told_whatever_its_file_is_called(learned, is_reftable):
    if is_reftable and learned.run("git", "refs", "migrate", "--ref-format=reftable").code:
        pytest.skip("this git is too old for that format")
    for name in ("my file.py", "[id].tsx"):
        learned.work("none", file=name)
    assert touch(learned, {"path": "my file.py"}) == []

    learned.handover("open", "odd", "Text.", "--tried", "Both `my file.py` and [id].tsx.").ok()
    learned.hand_over()

    assert [len(touch(learned, {"path": name}, name)) for name in ("my file.py", "[id].tsx")] == [1, 1]


@pytest.mark.both_kinds
def test_a_lesson_or_a_note_is_told_as_soon_as_it_is_typed(repo):
    for name in ("one.py", "two.py", "three.py"):
        repo.work("none", file=name)
    repo.note("init")

    for name, type_it in (
        ("one.py", lambda: repo.handover("open", "cache", "Text.", "--tried", "A cache in one.py.").ok()),
        ("two.py", lambda: repo.add_note("clock", "Clocks drift.", "--path", "two.py")),
        ("three.py", lambda: repo.add_note("mine", "Ask first.", "--path", "three.py", "--private")),
    ):
        assert touch(repo, {"path": name}, "before") == []
        type_it()
        assert len(touch(repo, {"path": name})) == 1


def test_a_lesson_follows_its_file_through_renames(learned):
    def rename(old, new, *options):
        learned.git("mv", old, new)
        assert touch(learned, {"path": "src/signer.py"}, new)  # while the rename is only staged
        learned.git("commit", "--no-verify", "-m", "Rename it", *options)
        return [line.split(" (")[0] for line in touch(learned, {"path": new}, new)]

    assert rename("src/timed.py", "src/clock.py") == ["| src/clock.py: Tried: Both ways."]
    assert rename("src/clock.py", "src/[t]ime.py", "--amend") != []
    assert rename("src/[t]ime.py", "watch.py") == ["| watch.py: Tried: Both ways."]
    learned.write("watch.py", "Edited.")
    assert "| watch.py: Tried: Both ways." in learned.handover("boot").stdout


def test_a_note_follows_a_rename_and_may_be_given_an_absolute_path(learned):
    learned.note("init")
    learned.add_note(
        "clock", "Clocks drift.", "--path", str(learned.path / "src/signer.py"), "--path", "../out"
    )
    learned.git("mv", "src/signer.py", "seal.py")
    learned.commit_all().ok()

    assert "Clocks drift." in "".join(touch(learned, {"path": "seal.py"}))


def test_a_squash_to_the_title_leaves_a_lesson_with_its_files(repo):
    repo.switch("-c", "topic")
    repo.work("job", file="a.py")
    repo.handover("close", "job", "Done.", "--tried", "A cache.").ok()
    repo.hand_over()
    Request(repo).land("squash")

    assert touch(repo.clone("fresh"), {"path": "a.py"}) == ["| a.py: Tried: A cache. (thread `job`, closed)"]


def test_it_is_not_told_again_when_its_thread_closes(repo):
    repo.work("job", file="a.py")
    repo.handover("update", "job", "--tried", "A cache.").ok()
    assert touch(repo, {"path": "a.py"})

    repo.handover("close", "job", "Done.").ok()

    assert touch(repo, {"path": "a.py"}) == []


@pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/inside"])
def test_a_file_in_another_worktree_counts_and_one_in_another_clone_does_not(learned, place):
    learned.git("worktree", "add", "-q", place)

    assert touch(learned, {"path": str(learned.clone("other").path / "src/timed.py")}) == []
    assert len(touch(learned, {"path": str(learned.path / place / "src/timed.py")})) == 1


def test_a_failure_is_forgotten_though_the_hook_then_has_nothing_to_say(learned):
    config = learned.read(".handover.yaml")
    learned.configure("[")
    touch(learned, {"path": "src/timed.py"})
    learned.write(".handover.yaml", config)
    assert "file-touched, on" in learned.handover("boot").stdout

    touch(learned, {"path": ".handover.yaml"})

    assert "file-touched, on" not in learned.handover("boot").stdout


def test_it_can_be_turned_off(learned):
    learned.handover("boot").ok()
    learned.configure("recall: false\n")

    assert touch(learned, {"file_path": "src/timed.py"}) == []


def test_a_hook_with_nothing_to_say_starts_no_git(learned, tmp_path):
    learned.handover("boot").ok()
    event = {"session_id": "s", "tool_input": {"file_path": ".handover.yaml"}}
    trace = tmp_path / "trace"

    learned.run(
        "handover-hook",
        "file-touched",
        "--agent=claude",
        stdin=json.dumps(event),
        env={"GIT_TRACE": str(trace)},
    )

    assert not trace.exists()


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_boot_load_gives_those_about_the_files_in_hand(learned, is_committed):
    assert "Both ways." not in learned.handover("boot").stdout
    learned.switch("-c", "next")

    learned.work("none", file="src/timed.py") if is_committed else learned.write("src/timed.py", "Edited.")

    assert "| src/timed.py: Tried: Both ways." in learned.handover("boot").stdout


def test_why_follows_a_rename_to_the_commit_its_request_and_the_closed_thread(learned):
    learned.git("mv", "src/timed.py", "src/clock.py")
    learned.commit().ok()

    line, file = learned.json("why", "src/clock.py:1"), learned.json("why", "clock.py", cwd="src")

    assert [(one["subject"], one["pull_request"]) for one in line["commits"]] == [("auth: allow for skew", 7)]
    assert line["threads"] == file["threads"]
    assert [(one["key"], one["state"], len(one["lessons"])) for one in file["threads"]] == [
        ("leeway", "closed", 3)
    ]
    assert "Tried: Both ways." in learned.handover("why", "src/clock.py:1").ok().stdout
    assert [learned.handover("why", bad).code for bad in ("nothing.py", "src", "src/clock.py:9")] == [2, 2, 2]


def test_touching_points_to_closed_threads_and_to_why(learned):
    said = learned.handover("threads", "--touching", "src/timed.py").ok().stdout

    assert "1 closed thread changed it too" in said and "handover why src/timed.py" in said


def test_search_finds_a_commits_id_and_a_teammates_branch(learned):
    clone = learned.clone("clone")
    learned.switch("-c", "theirs")
    learned.work("far", "zoo: feed the okapi")
    learned.work("far")
    learned.hand_over(open={"far": "About zebras."})
    clone.git("fetch", "-q")

    assert [hit["commit"] for hit in clone.json("search", clone.head[:9])["results"][:1]] == [clone.head]
    for word in ("zebras", "okapi"):
        hits = clone.json("search", word)["results"]
        assert [(hit["key"], hit["branch"]) for hit in hits] == [("far", "origin/theirs")]


def test_why_names_the_session_that_did_the_work(repo, tmp_path):
    transcript = tmp_path / "one.jsonl"
    transcript.write_text(
        json.dumps({"type": "user", "message": {"role": "user", "content": "Mend it."}}) + "\n"
    )
    event = json.dumps({"session_id": "one", "cwd": str(repo.path), "transcript_path": str(transcript)})
    repo.run("handover-hook", "session-start", "--agent=claude", stdin=event).ok()
    repo.work("leeway", file="timed.py")
    repo.run("handover-hook", "session-end", "--agent=claude", stdin=event).ok()

    [session] = repo.json("why", "timed.py")["sessions"]

    assert "Mend it." in repo.paste(session["command"]).stdout
