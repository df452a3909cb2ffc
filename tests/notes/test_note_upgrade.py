"""Notes that the release wrote open whole, and join the record."""

import pytest
from formatters import reformat

pytestmark = [pytest.mark.slow, pytest.mark.any_git]

OTHER = {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "other@example.com"}
QUOTED = "```\n<<<<<<< HEAD\n=======\n>>>>>>> side\n```"


def test_the_releases_notes_keep_every_field_and_gain_a_record(release, repo):
    old = release.on(repo)
    old.note("init")
    old.add_note("port", 'Port: "1"', "--text", "On staging.", "--tag", "infra, a b", "--pin")
    old.add_note("rule", "---", type="feedback")
    old.note("update", "port", "-m", "Port 2")
    for text in ("A text that is long enough for a formatter to wrap", "Another"):
        old.note("update", "port", "--text", text, env=OTHER)
    before = old.json("note", "list")["notes"]
    old.add_note("quoted", "Markers", "--text", QUOTED)
    repo.commit_all(verify=False).ok()

    port, quoted, rule = repo.json("note", "list")["notes"]

    assert ([port, rule], quoted["text"]) == (
        [before[0] | {"revision": 2}, before[1] | {"revision": 1}],
        QUOTED,
    )
    # The release left out the note that it couldn't read.
    repo.note("index")
    assert repo.json("note", "lint")["findings"] == []
    repo.note("reject", "port", port["claims"][1]["id"])
    repo.note("confirm", "port")
    assert repo.json("note", "update", "port", "--text", "Last.", "--expect", 3)["revision"] == 4
    repo.edit("memory/feedback_rule.md", "**Why:**", "**Why:** By hand.")
    [finding] = repo.json("note", "lint")["findings"]
    assert (finding["rule"], finding["path"]) == ("unlogged-change", "memory/feedback_rule.md")


def test_a_reformatted_claim_of_the_release_leaves_its_note_when_confirmed(release, repo):
    old = release.on(repo)
    old.note("init")
    old.add_note("port", "Port 1")
    old.note("update", "port", "-m", "A description that is long enough to be wrapped", env=OTHER)
    index = repo.read("memory/MEMORY.md")
    reformat(repo, "prettier-wrapping")

    repo.note("confirm", "port")

    assert "nconfirmed" not in repo.read("memory/fact_port.md")
    assert repo.read("memory/MEMORY.md").endswith(index.splitlines(keepends=True)[-1])
