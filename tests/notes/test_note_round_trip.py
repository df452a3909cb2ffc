"""What a command writes it can read back, and a file keeps its line ends."""

import re

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from handover.notes.note import as_line, as_text
from handover.operations.notes import reading, upkeep, writing
from handover.operations.notes.writing import Content

pytestmark = pytest.mark.any_git

CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> side"
PIECES = [
    *("---", "...", "```", "~~~", "~", "=======", "<<<<<<< a", CONFLICT, "\n", "\n", "\n\n", "\r", " ", "a"),
    *(
        "#",
        " #",
        ": ",
        "'",
        '"',
        "\\",
        "|",
        ">",
        "- ",
        "[",
        "]",
        "null",
        "owner: b",
        "\x85",
        "\u2028",
        "\ufeff",
    ),
    *(
        "-->",
        "<!-- handover: earlier texts and open claims -->",
        "<!-- handover: end of index -->",
        "서버",
        "\x7f",
    ),
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
contents = st.builds(
    Content,
    texts.filter(as_line),
    texts,
    st.lists(texts, max_size=2),
    st.just(()),
    st.none(),
    texts,
    st.none(),
    st.just(()),
)


def shown(slug):
    note = reading.show(slug).note
    # A marker outside fenced code gains a backslash.
    return note.description, re.sub(r"\\(?=<{7})", "", note.text), note.tags, note.source or ""


def meant(content, tags=()):
    tags = list(filter(None, map(as_line, content.tags))) if content.tags else list(tags)
    text = re.sub(r"\\(?=<{7})", "", as_text(content.text))
    return as_line(content.description), text, tags, as_line(content.source)


@pytest.mark.slow
@settings(max_examples=25, suppress_health_check=list(HealthCheck), phases=["explicit", "generate"])
@given(first=contents, second=contents)
@example(
    first=Content("---", f"```\n{CONFLICT}\n```", source=""), second=Content("...", CONFLICT, source="---")
)
@example(
    first=Content("a", "```", source=""), second=Content("<<<<<<< a", f"```\n{CONFLICT}\n```", source="")
)
def test_what_commands_write_they_read_back(notes, monkeypatch, first, second):
    notes.paste("git checkout -q . && git clean -qfd")
    monkeypatch.chdir(notes.path)

    writing.add("a", "fact", first)
    writing.add("b", "fact", first)
    assert shown("a") == meant(first)
    with monkeypatch.context() as other:
        other.setenv("GIT_AUTHOR_EMAIL", "other@example.com")
        writing.update("b", second)
    writing.confirm("b")
    assert shown("b") == meant(second, meant(first)[2])
    upkeep.merge(["b"], "a")

    listing = reading.list_notes(everything=True)
    assert ([note.revision for note in listing.notes], listing.findings) == ([2, 2], [])
    assert {finding.rule for finding in upkeep.lint().findings} <= {"broken-note-link"}
    assert notes.read("memory/MEMORY.md").count("\n") == 7


def test_quoted_conflict_markers_are_kept_exactly_and_real_ones_are_reported(notes):
    quoted = f"Resolve this:\n\n```\n{CONFLICT}\n```"
    notes.add_note("a", "---", "--text", quoted)
    notes.write("memory/fact_b.md", f"{quoted}\n\n{CONFLICT}\n")

    listing = notes.json("note", "list")

    assert [(note["description"], note["text"]) for note in listing["notes"]] == [("---", quoted)]
    assert [(it["rule"], it["line"]) for it in listing["findings"]] == [("bad-note", 11)]


def test_every_file_keeps_its_crlf(notes):
    for slug in "abc":
        notes.add_note(slug, f"Note {slug}", "--text", "One\nTwo")
    notes.note("journal", "First")
    for path in notes.path.glob("memory/**/*.md"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))

    notes.note("update", "a", "-m", "New", "--text", "Three\nFour")
    notes.note("merge", "b", "--into", "a")
    notes.note("archive", "c")
    notes.note("journal", "Second")

    files = {path.name: path.read_bytes() for path in notes.path.glob("memory/**/*.md")}
    assert [name for name, data in files.items() if b"\n" in data.replace(b"\r\n", b"")] == []
    assert len(files) == 6
