"""Encrypted private notes, with the real `age` and `ssh-keygen`."""

import os

import pytest
from encryption import KEYS, SECRET, encrypt, make_key, traces
from harness import slow

pytestmark = pytest.mark.any_git


@pytest.fixture
def stocked(notes):
    notes.add_note("port", "Staging listens on 8443")
    notes.add_note(SECRET, f"Keeps a {SECRET}", "--pin", type="user")
    return notes


@pytest.fixture
def key(stocked):
    key = make_key(stocked)
    encrypt(stocked, key).ok()
    return key


def store_in(home):
    [store] = home.glob(".local/share/handover/*/memory")
    return store


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", ["age", *slow(*list(KEYS)[1:])])
def test_a_store_is_converted_read_by_age_and_converted_back(stocked, sealed, tmp_path, kind):
    key, store = make_key(stocked, command=KEYS[kind]), store_in(sealed)
    (store / SECRET).mkdir()
    (store / SECRET / "scan.bin").write_bytes(b"\xff\0" + SECRET.encode())
    os.utime(store / "log.md", (10**9, 10**9))
    stocked.note("search", "keeps")
    before = files_in(store)

    result = encrypt(stocked, key).ok()

    assert (result.warned_by, traces(sealed, stocked.path)) == (["plain-transcripts"], [])
    assert stocked.slugs() == ["port", SECRET]
    clean = key.read_text("utf-8-sig")
    stocked.paste(f"mkdir ../out && age -d -i - {store}/notes.tar.age | tar -xC ../out", stdin=clean)
    assert files_in(tmp_path / "out") == before

    stocked.note("init", "--decrypt")

    assert (files_in(store), (store / "log.md").stat().st_mtime) == (before, 10**9)
    assert {path.stat().st_mode & 0o077 for path in (store, *store.rglob("*"))} == {0}


@pytest.mark.slow
def test_every_command_works_and_leaves_no_plain_text(stocked, key, sealed, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    stocked.add_note("twin", f"Feeds the {SECRET}", "--private", "--text", f"[it](user_{SECRET}.md)")
    stocked.add_note("old", f"Had a {SECRET}", "--private")
    stocked.add_note("open", "Nothing to hide", "--private")
    stocked.note("update", SECRET, "--text", f"The {SECRET} eats clams.")
    stocked.note("journal", "--private", f"Washed the {SECRET}")
    assert stocked.json("note", "lint")["findings"] == []
    stocked.note("merge", "twin", "--into", SECRET)
    stocked.note("archive", "old")
    stocked.note("update", "open", "--shared", "--yes")
    stocked.note("purge", "clams", "--yes")
    stocked.note("index")

    assert len(stocked.json("note", "search", SECRET, "--all")["results"]) == 4
    assert f"user_{SECRET}.md" in stocked.handover("search", SECRET).ok().stdout
    assert f"The {SECRET} eats (purged)." in stocked.handover("boot").ok().stdout
    assert stocked.slugs() == ["open", "port", SECRET]
    assert traces(sealed, tmp_path) == []


@pytest.mark.slow
def test_without_the_key_private_notes_are_locked_and_all_else_works(stocked, key, sealed):
    moved, before = key.rename(key.with_name("moved")), files_in(store_in(sealed))

    for command in ("note list", "note lint", "note index", "boot", "note purge nothing --yes"):
        assert "private notes are locked" in stocked.handover(*command.split()).ok().output
    found = stocked.handover("note", "search", "staging").ok()
    assert ("fact_port.md" in found.stdout, "locked" in found.stderr) == (True, True)
    stocked.add_note("shared")
    for command in (f"show {SECRET}", "add b --type user -m B", "journal --private B", "init --decrypt"):
        refused = stocked.handover("note", *command.split())
        assert (refused.code, "private notes are locked" in refused.stderr) == (2, True)
    assert encrypt(stocked, make_key(stocked, "wrong")).code == 2
    assert files_in(store_in(sealed)) == before

    encrypt(stocked, moved).ok()

    assert SECRET in stocked.slugs()


@pytest.mark.slow
def test_doctor_reports_locked_notes(stocked, key):
    stocked.handover("doctor").ok()
    moved = key.rename(key.with_name("moved"))

    report = stocked.handover("doctor")

    assert (report.code, "private-notes: private notes are locked" in report.stdout) == (1, True)
    [fix] = (gate["fix"] for gate in stocked.json("doctor")["gates"] if not gate["fires"])
    stocked.paste(fix.replace("FILE", str(moved)))
    stocked.handover("doctor").ok()


@pytest.mark.slow
def test_a_new_key_replaces_the_old_and_serves_every_clone(stocked, key, sealed):
    stocked.commit_all().ok()
    stocked.git("remote", "add", "origin", stocked.path.as_uri())

    encrypt(stocked, make_key(stocked, "new", KEYS["ed25519"])).ok()

    assert stocked.run("age", "-d", "-i", key, store_in(sealed) / "notes.tar.age").code == 1
    assert SECRET in stocked.clone("clone", install=False).slugs()


@pytest.mark.slow
def test_a_damaged_archive_or_a_missing_extra_only_locks(stocked, key, sealed, tmp_path):
    (tmp_path / "pyrage.py").write_text("raise ImportError")
    said = stocked.handover("note", "list", env={"PYTHONPATH": str(tmp_path)}).ok()
    assert (said.warned_by, "[encrypt]" in said.hint) == (["locked-notes"], True)

    archive = store_in(sealed) / "notes.tar.age"
    archive.write_bytes(damaged := archive.read_bytes()[:-9])

    assert stocked.handover("note", "list").ok().warned_by == ["locked-notes"]
    assert (encrypt(stocked, key).code, archive.read_bytes()) == (2, damaged)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("ssh-keygen -q -t ed25519 -N secret -f {0}", "no passphrase"),
        ("ssh-keygen -q -t ecdsa -N '' -f {0}", "Ed25519 or RSA"),
        ("age-keygen | age-keygen -y > {0}", "not an age identity"),
        (KEYS["ed25519"] + " && rm {0}.pub", "public half"),
        (
            KEYS["ed25519"] + " && ssh-keygen -q -t ed25519 -N '' -f ../b && mv ../b.pub {0}.pub",
            "public half",
        ),
        ("age-keygen -o inside && ln -s $PWD/inside {0}", "outside"),
    ],
)
def test_a_key_that_would_lose_notes_changes_nothing(stocked, sealed, command, cause):
    key, before = make_key(stocked, command=command), files_in(sealed)

    refused = encrypt(stocked, key)

    assert (refused.code, cause in refused.stderr, files_in(sealed)) == (2, True, before)
    stocked.paste(refused.hint)
    if cause == "public half":
        encrypt(stocked, key).ok()
    assert stocked.json("note", "init")["encrypted"]


@pytest.mark.slow
def test_plain_notes_that_the_release_left_beside_the_archive_are_taken_in(notes, release, sealed):
    old = release.on(notes)
    old.add_note(SECRET, "First", type="user")
    encrypt(notes, make_key(notes)).ok()
    old.add_note(SECRET, "Second", type="user")
    old.add_note("another", "Third", type="user")
    listed = notes.handover("note", "list").ok()
    assert set(listed.warned_by) == {"plain-note"}
    assert f"user_{SECRET}.md" in str(notes.json("note", "purge", "Second")["remains"]["files"])

    notes.paste(listed.hint)

    assert traces(sealed) == []
    assert {note["description"] for note in notes.json("note", "list", "--all")["notes"]} == {
        "First",
        "Second",
        "Third",
    }
