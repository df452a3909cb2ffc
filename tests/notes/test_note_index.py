"""The index stays within what an agent loads, and lint's work grows with the notes and no faster."""

import random

import pytest

from handover.notes.index import rebuilt
from handover.notes.note import Note
from handover.notes.record import Record
from handover.notes.twins import twins

pytestmark = pytest.mark.any_git


def loaded(index):
    """As much as Claude Code loads, of a checkout with CRLF."""
    return "\r\n".join(index.split("\n")[:200]).encode()[:25_000].decode(errors="ignore")


def notes_of_one_day(number, description="A fact.", more=""):
    text = f"---\ndescription: {description}\nupdated: 2026-01-05\n{more}---\n"
    return [Note(f"n{n}.md", text.encode()) for n in range(number)]


def test_the_index_is_bounded_in_bytes():
    index = rebuilt("", notes_of_one_day(190, "서버를 다시 시작한다 " * 9), Record(""))

    assert 24_500 < len(loaded(index).encode()) == len(index.encode()) + index.count("\n")
    assert f"Left out: {190 - index.count('](n')} " in index


@pytest.mark.parametrize("own", ["Mine\n" * n for n in (190, 193, 195, 198, 250)] + ["서버 " * 4000])
@pytest.mark.parametrize("more", ["", "pinned: 2026-01-05\n"])
def test_the_newest_note_is_never_the_one_left_out(own, more):
    notes = [*notes_of_one_day(9, more=more), Note("a.md", b"---\nupdated: 2026-01-05\n---\n")]
    log = Record("".join(f"- 2026-01-05T10:00:00Z A <a@b>: add {note.path}\n" for note in notes))

    index = rebuilt(f"# Title\n\n{own}", notes, log)

    assert (index.startswith("# Title\n\n"), "](a.md)" in loaded(index), own in index) == (True, True, True)
    assert rebuilt(index, notes, log) == index


def test_the_command_lists_its_own_note_and_lint_names_an_index_that_is_too_big(notes):
    notes.add_note("z")
    notes.write("memory/MEMORY.md", "서버 " * 4000)

    notes.add_note("a", "The newest.")

    assert "](fact_a.md)" in loaded(notes.read("memory/MEMORY.md"))
    assert "all its bytes" in notes.note("lint")


def test_twins_are_found_with_a_few_comparisons_for_each_note():
    class Counted(set):
        comparisons = 0

        def __and__(self, other):
            Counted.comparisons += 1
            return super().__and__(other)

    chance, words = random.Random(1), [f"w{n}" for n in range(300)]
    drawn = [chance.sample(words, 17) for _ in range(1000)]
    # With three of 17 words replaced, two have just seven in ten in common. With four, they have fewer.
    copies = [
        own[3 + n % 2 :] + [f"new{n}-{k}" for k in range(3 + n % 2)] for n, own in enumerate(drawn[:40])
    ]

    found = list(twins([Counted(own) for own in drawn + copies]))

    assert found == [(1000 + n, n) for n in range(0, 40, 2)]
    assert Counted.comparisons < 2000
