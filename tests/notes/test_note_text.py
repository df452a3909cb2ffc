"""A note's text, without a repository: what is written reads back, and nothing read can crash."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from handover.notes.fields import Fields
from handover.notes.note import Claim, Note, as_line, days_since

# A slow moment on a busy machine is no failure.
patient = settings(deadline=None)

lines = (
    st.text(st.sampled_from("ab #'\"[]-\\:{}>|~,") | st.characters(codec="utf-8")).map(as_line).filter(bool)
)
items = lines.map(lambda line: as_line(line.replace(",", ""))).filter(bool)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.sampled_from(["2026-02-30", "\udce9", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)
CLAIM = {"id": "abc123", "by": "a@example.com", "on": "2026-01-05", "against": "0", "change": {"text": "New"}}
CHANGES = ["description", "source", "text", "tags", "threads", "expires", "pinned", "owner"]


@patient
@given(st.lists(items, max_size=4), lines, st.sampled_from([b"", b"---\nmetadata:\n  tags: [old]\n---\n"]))
@example(["bug #12", "dogs'", "[x]", "- y", 'a"b', "c\\d", "null"], "\x7f\\", b"")
@pytest.mark.slow
def test_what_a_command_writes_reads_back(tags, description, before):
    note = Note("a.md", before)
    note.fields.set("tags", tags)
    note.fields.set("description", description)
    note.claims = [Claim(**CLAIM | {"change": {"tags": tags, "description": description}})]

    read = Note("a.md", note.render())

    assert (read.fields.items("tags"), read.description, read.claims) == (tags, description, note.claims)


@pytest.mark.parametrize(
    "written",
    [
        "a, b",
        "[a, b] # why",
        "['a', \"b\"]",
        '"a, b"',
        "'a, b'",
        "# why\n  - a # first\n  - 'b' # second",
        "[\n  a,\n  b\n]",
    ],
)
def test_a_list_written_by_hand_is_read_as_meant(written):
    assert Fields(f"tags: {written}".split("\n")).items("tags") == ["a", "b"]


@pytest.mark.parametrize("written", [r'"caf\udce9"', r'"a\u0000"', r'"a\0"'])
def test_an_escape_that_no_file_can_hold_stays_as_written(written):
    assert Fields([f"description: {written}"]).text("description") == written


@pytest.mark.slow
@patient
@given(st.sampled_from([*CLAIM, *CHANGES]), values)
@example("on", "2026-02-30")
@example("tags", [1])
@example("text", "\udce9")
def test_a_claim_is_usable_or_else_named_and_kept(name, value):
    record = CLAIM | ({name: value} if name in CLAIM else {"change": {name: value}})
    comment = f"<!-- handover: claim {json.dumps(record)} -->"

    note = Note("a.md", f"Text\n<!-- handover: earlier texts and open claims -->\n{comment}\n".encode())

    assert note.text == "Text"
    if note.fault:
        assert (note.fault.line, note.claims, comment in note.render().decode()) == (3, [], True)
    else:
        [claim] = note.claims
        assert days_since(claim.on) == days_since(record["on"])
        assert Note("a.md", note.render()).claims == [claim]
