"""Notes that are quick to keep: no type to give, shown once, and committed with the handover."""

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")

RULE = "Never hand-edit the ledger"


def pinned(repo):
    return repo.json("boot")["text"].partition("## Pinned notes")[2].partition("\n## ")[0]


def test_a_note_is_a_fact_unless_told(notes):
    assert notes.note("add", "port", "-m", "It is 8443") == "memory/fact_port.md"


@pytest.mark.parametrize("kind", ["fact", "feedback", "reflection"])
def test_a_pinned_note_is_shown_once_without_empty_labels(notes, kind):
    notes.add_note("ledger", RULE, "--pin", type=kind)

    assert (pinned(notes).count(RULE), "**" in pinned(notes)) == (1, False)


def test_a_label_with_words_after_it_is_shown(notes):
    text = f"**Rule:** {RULE}\n\n**Why:**\n\nIt is generated.\n\n**How to apply:**"
    notes.add_note("ledger", RULE, "--pin", "--text", text, type="feedback")

    assert pinned(notes).strip().endswith(f"{RULE}\n| **Why:**\n| It is generated.")


def test_the_handover_takes_the_shared_notes_and_nothing_else_along(repo):
    repo.note("init")
    repo.add_note("ledger", RULE)
    repo.write(".git/info/exclude", "*.swp\n")
    repo.write("memory/ledger.swp", "")
    repo.write("other.txt", "")
    repo.git("add", "other.txt")

    repo.hand_over()

    assert repo.git("status", "--short", "--ignored").split("\n") == ["A  other.txt", "!! memory/ledger.swp"]


def test_both_searches_read_handovers_from_one_index(notes, sealed):
    name = notes.hand_over("-m", "Monday", "-m", "The quince is ripe.")

    [hit] = notes.json("note", "search", "quince")["results"]

    assert (hit["kind"], hit["path"]) == ("handover", str(notes.file_of(name).relative_to(notes.path)))
    indexes = [path for top in (sealed, notes.path) for path in top.rglob("*.sqlite")]
    notes.json("search", "quince")
    assert [path.is_relative_to(notes.path) for path in indexes if b"quince" in path.read_bytes()] == [True]


@pytest.mark.parametrize("fence", ["~~~", "````"])
def test_lint_reads_no_link_in_fenced_code(notes, fence):
    notes.add_note("code", "Code", "--text", f"{fence}\n```\n[a](in.md)\n{fence}\n\n[b](out.md)")

    assert [finding["message"] for finding in notes.json("note", "lint")["findings"]] == [
        "`out.md` is not there"
    ]


def test_a_post_quantum_key_is_refused_as_that(notes):
    notes.write("key.txt", "# public key: age1pq1qqqq\nAGE-SECRET-KEY-PQ-1QQQQ\n")

    error = notes.json("note", "init", "--encrypt", "--identity", "key.txt")["error"]

    assert "post-quantum" in error["message"]
