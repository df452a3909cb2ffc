"""Private notes, ignored files and other projects' sessions stay where they are."""

import re

import pytest
from harness import Repo, slow
from transcript_samples import claude, lines

PRIVATE = "Bob is on a performance plan until March"


@pytest.fixture
def secretive(notes):
    notes.add_note("bob", PRIVATE, "--private")
    return notes


@pytest.mark.parametrize(
    "words",
    [["open", "staffing"], ["new", "-m", "Title", "-m"], ["note", "add", "x", "-m"], ["note", "journal"]],
)
def test_a_private_notes_words_are_refused_until_the_note_is_shared(secretive, words):
    refusal = secretive.handover(*words, f"Mind that {PRIVATE.lower()}.")
    assert refusal.refused_by == ["private-text"]

    secretive.paste(refusal.stderr.partition("to publish the note: ")[2])

    secretive.handover(*words, f"Mind that {PRIVATE.lower()}.").ok()


@pytest.mark.parametrize("place", ["journal", *slow("archive", "earlier text")])
def test_so_are_those_in_the_rest_of_the_private_store(notes, place):
    if place == "journal":
        notes.note("journal", "--private", PRIVATE)
    else:
        notes.add_note("bob", PRIVATE, "--private")
        notes.note(*["archive", "bob"] if place == "archive" else ["update", "bob", "-m", "All is well"])

    assert notes.handover("open", "staffing", PRIVATE).refused_by == ["private-text"]


def test_a_long_path_in_both_is_no_copy(notes):
    notes.add_note("cart", "I dislike src/main/java/com/acme/shop/Cart.java", "--private")

    assert notes.handover("open", "order", "It fails in src/main/java/com/acme/shop/Order.java").code == 0


def test_an_excluded_notes_description_is_not_committed_with_the_index(notes):
    notes.add_note("mine", "The quagga sleeps")
    notes.write(".git/info/exclude", "fact_mine.md\n")

    notes.hand_over()

    assert "quagga" not in notes.git("log", "-p")


def test_a_rule_that_matches_only_a_name_is_not_to_be_undone(notes):
    notes.write(".git/info/exclude", "*secret*\n")

    assert "choose a slug" in notes.handover("note", "add", "secret-rotation", "-m", "Yearly").hint
    notes.paste(notes.handover("new", "-m", "Rotate secrets", "--commit").hint)


def test_carried_text_and_private_notes_may_repeat_one(notes):
    notes.hand_over(open={"staffing": PRIVATE})
    notes.add_note("bob", PRIVATE, "--private")

    notes.handover("update", "staffing", f"{PRIVATE}, and then done.").ok()
    notes.add_note("again", PRIVATE, "--private")
    notes.hand_over()

    assert PRIVATE in notes.texts()["staffing"]


def test_an_update_strikes_only_what_a_commit_holds(notes):
    notes.add_note("port", "Committed")
    notes.commit_all().ok()
    notes.note("update", "port", "-m", "A slip")

    assert notes.json("note", "update", "port", "-m", "Last")["remarks"] == [
        "overwrote this uncommitted text: A slip"
    ]

    assert re.findall("~~(.*)~~", notes.read("memory/fact_port.md")) == ["Committed"]


def test_a_private_note_keeps_its_earlier_text_and_sharing_leaves_that_behind(secretive):
    path = secretive.note("update", "bob", "-m", "Bob works on billing")
    assert f"~~{PRIVATE}~~" in secretive.note("show", "bob")

    secretive.note("update", "bob", "--shared", "--yes")
    secretive.hand_over()

    assert (PRIVATE in secretive.git("log", "-p"), PRIVATE in secretive.read(path)) == (False, True)
    assert secretive.json("note", "show", "bob")["path"] == "memory/fact_bob.md"


def test_new_leaves_out_a_new_personal_note_and_the_index_that_describes_it(notes):
    notes.write("memory/user_me.md", "---\ndescription: Takes insulin\ntype: user\n---\n")
    notes.write("memory/dump.sql", "")
    notes.add_note("port")

    said = notes.handover("new", "--commit").ok().stderr

    assert ("memory/user_me.md" in said, "insulin" in notes.git("log", "-p")) == (True, False)
    assert notes.git("status", "--short").split() == [
        "M",
        "memory/MEMORY.md",
        "??",
        "memory/dump.sql",
        "??",
        "memory/user_me.md",
    ]


@pytest.mark.parametrize("pattern", ["handovers/", *slow(".handover.yaml")])
def test_new_refuses_to_commit_what_is_excluded_and_changes_nothing(plain, pattern):
    plain.handover("init").ok()
    plain.write(".git/info/exclude", pattern)
    plain.handover("open", "job", "Begun.").ok()

    result = plain.handover("new", "--commit")

    assert (result.refused_by, "init --private" in result.stderr) == (["ignored-file"], True)
    assert (plain.git("ls-files"), list(plain.path.glob("handovers"))) == ("", [])
    plain.paste(result.stderr.rpartition("repository: ")[2])
    assert (plain.git("status", "--porcelain", "--ignored"), plain.texts()) == ("", {"job": "Begun."})


@pytest.mark.parametrize("words", [("thread", "job"), ("why", "a.py"), ("note", "purge", "zebra")])
def test_a_private_note_is_marked_wherever_it_is_listed(notes, words):
    notes.work("job", file="a.py")
    notes.add_note("mine", "A zebra.", "--private", "--thread", "job", "--path", "a.py")

    for output in (notes.handover(*words).stdout, str(notes.json(*words))):
        assert "zebra" in output and "private: do not copy" in output


def test_new_commits_a_notes_move_that_is_staged_already(notes):
    notes.add_note("port")
    notes.hand_over()
    notes.note("archive", "port")
    notes.git("add", "-A")

    notes.hand_over()

    assert notes.git("status", "--porcelain") == ""


def test_shared_notes_are_not_read_from_an_ignored_folder(repo):
    repo.write(".gitignore", "scratch/\n")
    repo.configure("memory: {directory: scratch}\n")
    repo.write("scratch/plan.md", "---\ndescription: The quagga plan\npinned: 2027-01-01\n---\n")

    assert (repo.slugs(), "quagga" in repo.handover("boot").output) == ([], False)


def test_an_ignored_file_is_no_handover_unless_new_wrote_it(repo):
    repo.write(".gitignore", "scratch/\n")
    repo.configure("directory: scratch\n")
    repo.write("scratch/plan.md", "# The quagga plan\n")

    assert "quagga" not in repo.handover("show").output
    draft = repo.hand_over(commit=False)
    assert repo.json("status")["heads"] == [draft]


def test_a_session_is_archived_only_by_the_project_that_it_ran_in(repo, sealed):
    ours, theirs = repo.clone("my-app"), repo.clone("my_app")
    theirs.git("remote", "remove", "origin")
    folder = sealed / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(ours.path))
    for clone in (ours, theirs):
        name = clone.path.name
        Repo(folder).write(
            f"{name}.jsonl", lines(claude("user", "Hello", sessionId=name, cwd=str(clone.path)))
        )

    for clone in (ours, theirs):
        assert [one["id"] for one in clone.json("transcript", "save")["sessions"]] == [clone.path.name]
