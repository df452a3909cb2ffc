"""Notes that a sparse checkout leaves out are read from git, and never overwritten."""

import pytest

SET_UPS = {
    "cone": "git sparse-checkout set src",
    "sparse index": "git sparse-checkout set --sparse-index src",
    "patterns": "git sparse-checkout set --no-cone '/*' '!/memory/*'",
    "one file": "git sparse-checkout set --no-cone '/*' '!log.md'",
    "by hand": "git update-index --skip-worktree memory/log.md && rm memory/log.md",
}


@pytest.fixture
def stocked(notes):
    notes.add_note("port", "Staging listens on 8443", "--pin")
    notes.write("src/code.txt", "x")
    notes.commit_all(verify=False).ok()
    return notes


@pytest.mark.slow
@pytest.mark.parametrize("set_up", SET_UPS)
def test_notes_are_seen_and_a_write_is_refused_until_they_are_checked_out(stocked, set_up):
    log = stocked.read("memory/log.md")
    stocked.paste(SET_UPS[set_up])

    assert stocked.slugs() == ["port"]
    assert "listens on 8443" in stocked.handover("boot").ok().stdout
    assert "memory/fact_port.md" in stocked.note("search", "staging")
    assert stocked.json("note", "lint")["findings"] == []
    assert stocked.handover("note", "add", "port", "--type=fact", "-m", "Mine").refused_by == ["note-exists"]
    refused = stocked.handover("note", "add", "other", "--type=fact", "-m", "Mine")
    assert (refused.code, stocked.git("status", "--porcelain")) == (2, "")

    stocked.paste(refused.hint, cwd="src")
    stocked.add_note("other")
    stocked.commit_all().ok()
    assert stocked.git("show", "HEAD:memory/log.md").startswith(log)
    assert stocked.git("show", "HEAD:memory/MEMORY.md").count("](fact_") == 2


@pytest.mark.slow
def test_no_command_writes_outside_a_partial_clones_checkout(stocked):
    stocked.hand_over(open={"a": "A giraffe."})
    stocked.git("config", "uploadpack.allowFilter", "true")
    clone = stocked.clone("clone", "--sparse", "--filter=blob:none", install=False)

    for command in ("update port -m New", "journal Today", "archive port", "purge staging --yes"):
        assert "sparse-checkout add" in clone.handover("note", *command.split()).hint
    clone.note("index")
    clone.add_note("mine", type="user")

    assert clone.slugs() == ["port", "mine"]
    assert "handovers/" in clone.note("search", "giraffe")
    assert not (clone.path / "memory").exists()
