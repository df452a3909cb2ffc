"""What the boot load says of the last session, of old prose, and of the clone."""

import json

import pytest
from harness import slow

pytestmark = pytest.mark.usefixtures("quick_setup")

SECRET = "ghp_" + "A1b2" * 9
SAID = [
    ("user", "An earlier question."),
    ("user", f"Mend the quokka with {SECRET}. " + "Please. " * 200),
    ("assistant", "The quokka's left leg is next."),
]


def fire(repo, hook, session):
    transcript = repo.path.parent / f"{session}.jsonl"
    rows = ({"type": role, "sessionId": session, "message": {"content": text}} for role, text in SAID)
    transcript.write_text("".join(json.dumps(row) + "\n" for row in rows))
    event = {"session_id": session, "cwd": str(repo.path), "transcript_path": str(transcript)}
    done = repo.run("handover-hook", hook, "--agent", "claude", stdin=json.dumps(event)).ok()
    assert done.stderr == ""
    return done.stdout


def edit(repo):
    repo.write("half.py", "def half(")


def commit_elsewhere(repo):
    repo.switch("-c", "topic")
    repo.work("none")
    repo.switch("main")


def hand_over_elsewhere(repo):
    repo.switch("-c", "topic")
    repo.hand_over(open={"a": "Half done."})
    repo.switch("main")


@pytest.mark.parametrize("ends", [False, *slow(True)])
@pytest.mark.parametrize(
    ("act", "is_told"),
    [(edit, True), (hand_over_elsewhere, False), *slow((commit_elsewhere, True), (lambda repo: None, False))],
)
def test_a_session_that_changed_something_and_wrote_no_handover_is_told(repo, act, is_told, ends):
    repo.work("none")
    fire(repo, "session-start", "s-1")
    act(repo)
    if ends:
        fire(repo, "session-end", "s-1")

    loads = [repo.handover("boot").stdout, fire(repo, "session-start", "s-2"), repo.handover("boot").stdout]

    for load in loads:
        assert ("wrote no handover" in load) == is_told
        assert ("Last asked: Mend the quokka with [redacted]" in load and "left leg" in load) == is_told
        assert (SECRET in load, "earlier question" in load, load.count("Please.") < 60) == (
            False,
            False,
            True,
        )
    if is_told:
        assert "left leg" in repo.paste(loads[0].partition("To read the rest: `")[2].partition("`")[0]).stdout
        assert not [
            path for path in repo.path.rglob("*") if path.is_file() and b"quokka" in path.read_bytes()
        ]
        repo.hand_over()
        assert "wrote no handover" not in repo.handover("boot").stdout


def test_old_prose_says_how_old_it_is_and_gives_way(repo):
    repo.hand_over("-m", "Old", "-m", "Next: merge-atomic. " + "Old news. " * 50)
    for _ in range(4):
        last = repo.hand_over()
    repo.write_handover(follows=[last], open={"live": "Current work. " * 30}, date="2020-01-01T00:00:00Z")
    repo.commit_all(verify=False).ok()

    text = repo.handover("boot").stdout
    repo.configure("boot: {max_chars: 1900}\n")
    short = repo.handover("boot").stdout

    assert (
        text.index(" days ago)")
        < text.index("Current work.")
        < text.index("5 handovers back)\n| Next: merge")
    )
    assert (short.count("Current work."), short.count("Old news.") < 20) == (30, True)


def test_it_says_when_the_hooks_are_not_installed(repo):
    clone = repo.clone("clone", install=False)
    told = [one.handover("boot").stdout for one in (repo, clone)]
    clone.write(".git/hooks/commit-msg", "#!/bin/sh\necho mine\n").chmod(0o755)
    told.append(clone.handover("boot").stdout)
    clone.handover("install").ok()
    told.append(clone.handover("boot").stdout)

    assert ["hooks are not installed" in text for text in told] == [False, True, True, False]


def test_how_to_work_teaches_commands_that_work(notes):
    how_to = notes.handover("boot").stdout.partition("## How to work here")[2]

    assert all(part in how_to for part in ("--next", "--due", "--after", "--waiting", "your work's branch"))
    notes.paste("set -e\n" + "\n".join(line for line in how_to.split("\n") if line.startswith("  handover")))
    assert [one["kind"] for one in notes.json("thread", "key")["lessons"]] == ["tried", "decided", "verify"]
    notes.paste(how_to.partition("standing rule with `")[2].partition("`")[0])
    assert "## Pinned notes" in notes.handover("boot").stdout
    assert len(how_to) < 1150
