"""Writing and reading notes, the two stores, the index, and claims."""

import os
import pty
import subprocess

import pytest
import yaml
from harness import validator

OTHER = {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "other@example.com"}


def test_it_is_off_until_init_and_costs_nothing(repo):
    repo.paste(repo.json("note", "list")["error"]["fix"])
    assert repo.read(".handover.yaml").endswith("\nmemory:\n  directory: memory\n")
    validator("config").validate(yaml.safe_load(repo.read(".handover.yaml")))

    repo.git("checkout", ".handover.yaml")
    for command in ("boot", "check", "status"):
        assert "handover.notes" not in repo.handover(command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr


def test_typed_notes_and_their_filters(notes):
    description = 'Port: 8443, see #12 and "this"'
    assert (
        notes.add_note(
            "No", description, "--tag", "infra, a b", "--thread", "PROJ-1", "--expires", "2099-01-01"
        )
        == "memory/fact_no.md"
    )
    notes.add_note("terse", "Keep it short", type="feedback")

    front = yaml.safe_load(notes.read("memory/fact_no.md").split("---\n")[1])

    assert (front["name"], front["description"], front["owner"]) == ("no", description, "tester@example.com")
    assert notes.json("note", "show", "no")["description"] == description
    assert (
        notes.slugs("--tag", "A B")
        == notes.slugs("--thread", "proj-1")
        == notes.slugs("--type", "fact")
        == ["no"]
    )
    assert "**Rule:** Keep it short\n\n**Why:**\n\n**How to apply:**" in notes.note("show", "terse")
    assert notes.handover("note", "add", "no", "--type", "project", "-m", "x").refused_by == ["note-exists"]
    assert notes.handover("note", "add", "../x", "--type", "fact", "-m", "x").code == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "---\nname: Not a slug!\ndescription: D\nmetadata:\n  extra: kept\n  type: user\n---\nText",
            ("Not a slug!", "user", "D"),
        ),
        ("---\ndescription: D\nmetadata: {type: user, extra: kept}\n---\nText", ("odd", "user", "D")),
        (
            "---\ndescription: Rule: never do it\nextra: kept\n---\nText",
            ("odd", "project", "Rule: never do it"),
        ),
        (
            "---\ndescription: Fixed in #12, really\nextra: kept\n---\nText",
            ("odd", "project", "Fixed in #12, really"),
        ),
        (
            '---\ndescription: "Quoted" at first\ntype: Fact # why\nextra: kept\n---\nText',
            ("odd", "fact", '"Quoted" at first'),
        ),
        (
            "\ufeff---\r\ndescription: >-\r\n  Two\r\n  lines\r\nextra: kept\r\n---\r\nText",
            ("odd", "project", "Two lines"),
        ),
        ("# A heading\n\nextra: kept\nText", ("odd", "project", "A heading")),
    ],
)
def test_an_untidy_note_opens_whole_and_keeps_its_fields(notes, content, expected):
    notes.write("memory/project_odd.md", content)

    for _ in range(2):
        [note] = notes.json("note", "list")["notes"]
        assert (note["name"], note["type"], note["description"]) == expected
        assert note["text"].endswith("Text")
        notes.note("update", note["name"], "--tag", "touched")
    assert "extra: kept" in notes.read("memory/project_odd.md")


def test_an_unreadable_note_is_named_not_skipped(notes):
    notes.write("memory/fact_old.md", "café".encode("latin-1"))
    (notes.path / "memory/fact_link.md").symlink_to("/etc/hostname")

    assert notes.handover("note", "list").ok().stderr.count("bad-note") == 2
    assert "not UTF-8" in notes.handover("note", "search", "x").ok().stderr
    assert "not UTF-8" in notes.handover("note", "show", "old").stderr


def test_private_notes_stay_out_of_the_work_tree_until_shared_on_purpose(notes):
    path = notes.add_note("me", "Likes tabs", type="user")
    notes.add_note("mine", "Only here", "--private")
    assert notes.git("status", "--porcelain") == ""
    assert os.stat(path).st_mode & 0o077 == 0
    assert notes.slugs() == ["mine", "me"]
    assert notes.handover("note", "add", "you", "--type", "user", "-m", "x", "--shared").refused_by == [
        "private-note"
    ]

    notes.paste(notes.handover("note", "update", "me", "--shared").hint)

    assert not os.path.exists(path)
    assert "Likes tabs" in notes.read("memory/MEMORY.md")


@pytest.mark.parametrize(("answer", "shared"), [(b"y\n", True), (b"\n", False)])
def test_on_a_terminal_it_asks(notes, answer, shared):
    notes.add_note("me", type="user")
    ours, theirs = pty.openpty()
    os.write(ours, answer)

    subprocess.run(["handover", "note", "update", "me", "--shared"], cwd=notes.path, stdin=theirs)

    os.close(ours), os.close(theirs)
    assert (notes.path / "memory/user_me.md").exists() == shared


def test_the_index_is_bounded_says_what_it_leaves_out_and_keeps_own_lines(notes):
    own = "- [My way](fact_n0.md) — as I put it"
    notes.write("memory/MEMORY.md", f"# Mine\n{own}\n" + notes.read("memory/MEMORY.md") + "My last word\n")
    for number in range(250):
        notes.write(f"memory/fact_n{number}.md", "Long. " * 60 if number < 9 else "Short.")

    notes.note("index")

    lines = notes.read("memory/MEMORY.md").splitlines()
    listed = sum("](fact_" in line for line in lines)
    assert (len(lines), max(map(len, lines)) < 150) == (200, True)
    assert (lines[1], lines[-1], "".join(lines).count("fact_n0.md")) == (own, "My last word", 1)
    assert f"Left out: {250 - listed} " in lines[-5]
    notes.note("index")
    assert notes.read("memory/MEMORY.md").splitlines() == lines


@pytest.mark.slow
def test_two_clones_add_notes_and_merge_without_a_conflict(notes):
    other = notes.clone("other")
    for repo, slug in ((notes, "ours"), (other, "theirs")):
        repo.add_note(slug)
        repo.note("journal", f"Wrote {slug}")
        repo.commit_all().ok()

    notes.git("pull", "--no-rebase", "--no-edit", str(other.path), "main")

    [day] = notes.path.glob("memory/journal/*.md")
    for text in (notes.read("memory/MEMORY.md"), notes.read("memory/log.md"), day.read_text()):
        assert (text.count("theirs.md") or text.count("theirs"), "ours" in text, "<<<" in text) == (
            1,
            True,
            False,
        )
    assert notes.errors("HEAD") == []
    assert notes.json("note", "lint")["findings"] == []


def test_old_text_stays_struck_through(notes):
    notes.add_note("port", "Port 1", "--text", "First\nSecond")
    notes.commit_all().ok()

    notes.note(
        "update",
        "port",
        "-m",
        "Port 2",
        "--file",
        "-",
        stdin="<!-- handover: earlier texts and open claims -->\nNew",
    )

    note = notes.json("note", "show", "port")
    assert (note["description"], note["text"][-4:]) == ("Port 2", "\nNew")
    assert "~~Port 1~~\n\n~~First~~\n~~Second~~" in note["markdown"]
    assert "Tester <tester@example.com>: update fact_port.md" in notes.read("memory/log.md")


@pytest.fixture
def claimed(notes):
    notes.add_note("port", "Port 1")
    assert "saved as a claim" in notes.note("update", "port", "-m", "Port 2 --> x", env=OTHER)
    notes.commit_all().ok()
    return notes


@pytest.mark.parametrize(
    ("verb", "description", "struck"),
    [("confirm", "Port 2 --> x", "~~Port 1~~"), ("reject", "Port 1", "Port 2 --> x~~")],
)
def test_only_the_owner_decides_a_claim(claimed, verb, description, struck):
    assert claimed.json("note", "show", "port")["description"] == "Port 1"
    assert claimed.handover("note", verb, "port", env=OTHER).refused_by == ["not-owner"]

    claimed.note(verb, "port")

    note = claimed.json("note", "show", "port")
    assert (note["description"], note["claims"], struck in note["markdown"]) == (description, [], True)


def test_a_claim_against_changed_text_is_not_confirmed_blindly(claimed):
    claimed.note("update", "port", "-m", "Port 3")

    result = claimed.handover("note", "confirm", "port")

    assert result.refused_by == ["stale-claim"]
    assert "Port 3" in result.stderr
    claimed.paste(result.hint)
    assert claimed.json("note", "show", "port")["description"] == "Port 2 --> x"


def test_an_admin_needs_no_claim(claimed):
    claimed.write(".handover.yaml", 'memory: {admins: ["other@*"]}\n')

    claimed.note("update", "port", "-m", "Port 4", env=OTHER)

    assert claimed.json("note", "show", "port")["description"] == "Port 4"


@pytest.mark.slow
def test_writers_at_once_lose_nothing(notes):
    commands = [["journal", f"Entry {n}\n## x"] for n in range(5)] + [
        ["add", f"n{n}", "--type", "fact", "-m", "x"] for n in range(3)
    ]

    runs = [subprocess.Popen(["handover", "note", *words], cwd=notes.path) for words in commands]

    assert [run.wait() for run in runs] == [0] * 8
    [day] = notes.path.glob("memory/journal/*.md")
    assert sorted(line.partition(" (")[2] for line in day.read_text().splitlines()) == [
        f"Tester) Entry {n} ## x" for n in range(5)
    ]
    assert notes.read("memory/MEMORY.md").count("](fact_") == notes.read("memory/log.md").count(": add ") == 3


def test_the_commands_that_write_say_what_they_did_in_json(repo):
    def did(*words, **options):
        result = repo.json("note", *words, **options)
        assert (result.pop("format"), result.pop("ok")) == (1, True)
        assert result.pop("findings", []) == []
        assert (result.pop("worktree", str(repo.path)), result.pop("branch", "main")) == (
            str(repo.path),
            "main",
        )
        return result

    path = {"path": "memory/fact_a.md"}
    assert [did("init") for _ in range(2)] == [{"directory": "memory", "changed": it} for it in (True, False)]
    assert did("add", "a", "--type", "fact", "-m", "A") == path
    assert did("update", "a", "-m", "B") == path | {
        "revision": 2,
        "remarks": ["overwrote this uncommitted text: A"],
    }
    for verb in ("confirm", "reject"):
        claim = did("update", "a", "-m", verb, env=OTHER)["claim"]
        assert did(verb, "a", claim["id"]) == path | {"claim": claim}
    assert "Seen" in repo.read(did("journal", "Seen")["path"])
    repo.add_note("b")
    assert did("merge", "b", "--into", "a") == path
    assert did("index") == {"paths": ["memory/MEMORY.md"]}
    [move] = did("archive", "a")["moves"]
    assert (move["source"], "origin: fact_a.md" in repo.read(move["target"])) == (path["path"], True)
