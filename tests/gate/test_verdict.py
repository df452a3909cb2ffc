"""`status`, `boot`, `check` and the hooks agree, and a gate never passes what it couldn't judge."""

import pytest
from harness import message

pytestmark = pytest.mark.usefixtures("quick_setup")


def agreed(repo):
    status, boot, check = (repo.json(command)["findings"] for command in ("status", "boot", "check"))
    assert status == check
    assert sorted(boot, key=str) == sorted(check, key=str)
    return [(finding["rule"], finding["severity"]) for finding in check]


@pytest.fixture
def recorded(notes):
    notes.add_note("port")
    notes.commit_all(verify=False).ok()
    return notes


def test_on_an_unchained_branch_none_judges_the_chain(repo):
    repo.configure('unchained_branches: ["release/*"]\n')
    repo.write_handover(follows=["gone"])
    assert agreed(repo) == [("broken-link", "error")]

    repo.switch("-c", "release/1")

    assert agreed(repo) == []
    repo.commit_all().ok()


@pytest.mark.slow
@pytest.mark.parametrize(("file", "rule"), [("fact_port.md", "deleted-note"), ("log.md", "rewritten-log")])
def test_a_loss_is_reported_committed_or_not_until_it_is_mended(recorded, file, rule):
    (recorded.path / "memory" / file).unlink()
    assert agreed(recorded) == [(rule, "error")]
    assert recorded.commit_all().refused_by == [rule]

    recorded.commit(verify=False).ok()
    recorded.work("none")
    assert agreed(recorded) == [(rule, "error")]
    assert recorded.errors("HEAD~..HEAD") == [rule]
    recorded.write("memory/fact_other.md", "Another.\n")
    assert recorded.commit_all().ok().warned_by == [rule]

    recorded.paste(recorded.handover("check").hint, cwd="memory")
    assert agreed(recorded) == []


@pytest.mark.slow
def test_an_old_archiving_does_not_account_for_a_new_note_of_that_name(recorded):
    recorded.note("archive", "port")
    recorded.commit_all().ok()
    recorded.add_note("port", "Back again.")
    recorded.commit_all().ok()
    recorded.git("rm", "-q", "memory/fact_port.md")
    recorded.commit(verify=False).ok()

    assert agreed(recorded) == [("deleted-note", "error")]


@pytest.mark.slow
def test_files_from_before_notes_were_on_and_renamed_notes_are_no_loss(repo):
    repo.work("none", file="memory/old.md")
    repo.git("rm", "-q", "memory/old.md")
    repo.commit().ok()
    repo.note("init")
    repo.work("none", file="memory/a.md")
    repo.commit_all().ok()
    repo.git("mv", "memory/a.md", "memory/b.md")
    repo.commit().ok()
    repo.work("none", file="memory/b.md")

    assert agreed(repo) == []
    assert repo.errors("HEAD") == []


@pytest.mark.slow
def test_a_note_left_behind_by_a_change_of_folder_is_brought_along_by_the_hint(recorded):
    recorded.edit(".handover.yaml", "directory: memory", "directory: notes")
    recorded.paste("mkdir notes && git mv memory/log.md notes/")

    recorded.paste(recorded.commit_all().hint)

    recorded.commit().ok()
    assert recorded.slugs() == ["port"]


def test_a_log_that_is_not_utf8_is_named(recorded):
    recorded.write("memory/log.md", recorded.read("memory/log.md").encode() + b"- caf\xe9\n")

    assert "not UTF-8" in recorded.json("check")["findings"][0]["message"]


@pytest.mark.parametrize("name", ["x$(touch y)", "-x", "it's [a] *"])
@pytest.mark.slow
def test_a_files_name_in_a_hint_stays_text(notes, name):
    path = notes.write(f"memory/{name}.md", "A fact.\n")
    notes.commit_all(verify=False).ok()
    path.unlink()
    notes.commit_all(verify=False).ok()

    restore, retire = (
        line.split(": ", 2)[-1] for line in notes.handover("check", "HEAD").stdout.splitlines()[1:3]
    )
    notes.paste(restore)
    notes.paste(retire)

    assert not list(notes.path.rglob("y"))
    assert (notes.errors(), notes.slugs()) == ([], [])


@pytest.mark.slow
def test_the_default_branch_is_the_same_at_every_gate(plain):
    plain.git("branch", "-m", "trunk")
    plain.adopt().configure("squash_merges: true\n")

    assert "subject-shape" in plain.commit("wip").refused_by
    plain.commit("wip", verify=False).ok()
    assert "subject-shape" in plain.errors("HEAD~..HEAD")
    plain.switch("-c", "topic")
    plain.commit("wip").ok()
    assert plain.errors("HEAD~..HEAD") == []


def spoil(repo, name, how):
    sha = repo.git("rev-parse", name)
    path = repo.path / ".git/objects" / sha[:2] / sha[2:]
    data = path.read_bytes()
    path.unlink()
    if how != "missing":
        path.write_bytes(data[: len(data) - 9] if how == "cut" else b"garbage")


@pytest.mark.parametrize("how", ["missing", "cut", "garbage"])
def test_a_gate_that_cannot_read_the_configuration_fails(repo, how):
    repo.commit("wip", verify=False).ok()
    head = repo.head
    repo.write("msg", message())
    spoil(repo, "HEAD:.handover.yaml", how)

    for words in (("commit-msg", "msg"), ("pre-commit",), ("pre-push", "origin")):
        result = repo.run("handover-hook", *words, stdin=f"HEAD {head} refs/heads/main {'0' * 40}\n")
        assert (result.code, "git cannot read" in result.stderr) == (2, True), words
    assert repo.handover("check", "HEAD").code == repo.handover("check", "--staged").code == 2


def test_a_damaged_head_does_not_pass_for_an_empty_history(repo):
    repo.work("a")
    spoil(repo, "HEAD", "garbage")

    assert repo.handover("check").code == 2


def test_two_heads_are_inherited_but_a_third_is_the_commits_own_fault(repo):
    repo.join_manually()
    for name in ("one", "two"):
        repo.write_handover(name)
    repo.commit_all(verify=False).ok()
    repo.edit("handovers/one.md", "By hand", "Retitled")
    assert repo.commit_all().ok().warned_by == ["two-heads"]

    repo.write_handover("three")

    assert repo.commit_all().refused_by == ["two-heads"]
