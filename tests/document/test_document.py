import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from strategies import made_of

from handover.base.text import tidy
from handover.document.entry import Entry, as_markdown
from handover.document.front_matter import FrontMatter, read_as_yaml, read_front_matter
from handover.document.reading import read_document
from handover.document.writing import write_document

CLEAN = """\
---
follows: [earlier]
---
# Title

## Open threads

- `no`: Fixed in #12.
- `010` (due 2027-01-15): Drafted.

## Closed threads

- `old` (2026-12-25): Done.
"""
ENTRIES = {
    "no": Entry("no", "Fixed in #12."),
    "010": Entry("010", "Drafted.", None, ("due 2027-01-15",)),
    "old": Entry("old", "Done.", "2026-12-25"),
}


def read(text):
    return read_document(text.encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- `", "* `"),
        ("- `", "+   `"),
        ("- `", "1. `"),
        ("- `", " 2) `"),
        ("- `", "-\t`"),
        ("`", ""),
        ("`", "**"),
        ("`no`", "**`NO`**"),
        ("`no`:", "**no:**"),
        ("`no`: ", "`no` :\xa0"),
        ("Open threads", "OPEN THREADS:"),
        ("## Open threads", "Open Threads\n---"),
        ("## Closed threads", "### closed threads ###"),
        ("\n", "\n\n"),
        ("\n\n", "\n"),
        ("\n", "  \r\n"),
        ("\n", "\r"),
        ("---\nf", "\ufeff---\nf"),
        ("[earlier]", "earlier"),
        ("[earlier]", '\n  - "earlier"'),
        ("(due ", "(Due: "),
        ("- `no`", "None of these is urgent.\n\n### A group\n- `no`"),
        ("- `no`", "```\n- `fenced`: x\n## Other\n```\n<!--\n- `hidden`: x\n-->\n- `no`"),
        ("# Title", "# Title\n~~~~\n## Open threads\n~~~\n- `fenced`: x\n~~~~\n- `prose`: x"),
    ],
)
def test_as_typed_by_hand_it_reads_the_same(old, new):
    document = read(CLEAN.replace(old, new))

    assert (document.faults, document.front.follows, document.entries) == ((), ("earlier",), ENTRIES)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("- `no`: Fixed in #12.", "- just a thought", 8, "not an entry"),
        ("- `no`", "- [ ] `no`", 8, "not an entry"),
        ("- `no`: Fixed in #12.", "- https://example.com", 8, "not an entry"),
        ("- `no`: Fixed in #12.", "- `no`:", 8, "no text"),
        ("`no`", "`none`", 8, "reserved"),
        ("`no`", "`a--b`", 8, "not a key"),
        ("`old`", "`NO`", 13, "twice"),
        ("- `010`", "=======\n- `010`", 9, "conflict"),
        ("# Title", "<<<<<<< HEAD", 4, "conflict"),
        ("- `010`", "-`010`", 9, "looks like an entry"),
        ("- `no`", "\u2022 `no`", 8, "looks like an entry"),
        ("- `no`", "> - `no`", 8, "looks like an entry"),
        ("- `no`", "    - `no`", 8, "looks like an entry"),
        ("- `no`", "<details>\n- `no`", 8, "runs over"),
        ("# Title", "```", 4, "runs over"),
        ("Open threads", "Open threads for Monday", 6, "no thread section"),
        ("- `010` (due 2027-01-15)", "-ten", 9, "looks like an entry"),
        ("follows: [earlier]", "<<<<<<< HEAD\nfollows: a", 2, "conflict"),
        ("## Open", "##Open", 6, "no heading"),
        ("- `010`", "  <!--\n- `010`", 9, "comment"),
        ("2027-01-15", "15/01/2027", 9, "due date"),
        ("2026-12-25", "2026-02-30", 13, "real date"),
        (" (2026-12-25)", "", 13, "real date"),
        ("follows: [earlier]", "title: x", 2, "`follows` is missing"),
        ("follows: [earlier]", "follows: a\nfollows: b", 3, "repeated"),
        ("follows: [earlier]", "follows: a\nformat: 2", 3, "newer"),
        ("follows: [earlier]", "follows: a\ndate: 2026-02-30", 3, "real ISO date"),
        ("follows: [earlier]", "x: &a b\nfollows: *a", 3, "aliases"),
        ("follows: [earlier]", "follows: " + "[" * 9999, 2, "nesting"),
        ("---\nf", "f", 1, "front matter"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_nothing_is_skipped_silently(old, new, line, said):
    fault = read(CLEAN.replace(old, new)).faults[0]

    assert (fault.line, said in fault.cause) == (line, True), fault.cause


def test_another_encoding_is_named():
    assert "not UTF-8" in read_document(CLEAN.encode("utf-16")).faults[0].cause


def shown_by_commonmark(body):
    """The key that starts each top-level list item under a thread heading."""
    keys, section = [], None
    tokens = MarkdownIt("commonmark").parse(body)
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0:
            name = tokens[index + 1].content.lower()
            if name in ("open threads", "closed threads"):
                section = token.tag
            elif section and token.tag <= section:
                section = None
        elif token.type == "list_item_open" and token.level == 1 and section:
            keys.append(tokens[index + 2].content.partition("`")[2].partition("`")[0])
    return keys


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "\t",
        "\x0c",
        "\u2028",
        "\x85",
        "\x1b[2J",
        "\0",
        "é",
        "word",
    ),
    *(
        "## Closed threads",
        "## Open threads",
        "Open threads\n---",
        "# ",
        "- `extra`: x",
        "1. ",
        "- ",
        "> ",
        "---",
    ),
    *(
        "```",
        "~~~",
        "`",
        "<!--",
        "-->",
        "<script>",
        "<div>",
        "<pre>",
        "<?",
        "\\",
        "\\<!--",
        "===",
        "=======",
        "<<<<<<< a",
    ),
]


any_text = made_of(PIECES, most=12)


@given(
    texts=st.lists(any_text.filter(tidy), min_size=3, max_size=3),
    author=any_text,
    title=any_text,
    notes=any_text,
    more=any_text,
)
@pytest.mark.slow
def test_any_text_reads_back_as_one_entry(texts, author, title, notes, more):
    texts = dict(zip("abc", texts, strict=True))
    entries = [
        Entry(key, as_markdown(text), "2026-01-01" if key == "c" else None) for key, text in texts.items()
    ]
    front = FrontMatter(("earlier",), author=author)

    data = write_document(front, entries, title=title, notes=notes)
    again = write_document(front, entries, title=None, notes=more, draft=data)

    for written in (data, again):
        read_back = {key: entry.text for key, entry in read_document(written).entries.items()}
        assert read_back == {key: tidy(text) for key, text in texts.items()}
        assert shown_by_commonmark(written.decode().split("\n---\n", 1)[1]) == ["a", "b", "c"], written


LINES = [
    *["- `KEY`: text"] * 6,
    *(
        "* `KEY`: text",
        "1. `KEY`: text",
        " - `KEY`: text",
        "  - `KEY`: text",
        "   - `KEY`: text",
        "-   `KEY`: text",
    ),
    *(
        "\t- `KEY`: text",
        "",
        "",
        "",
        "prose",
        "  more",
        "      deep",
        "```",
        "  ```",
        "~~~",
        "<!--",
        "-->",
        "<!-- x -->",
    ),
    *(
        "## Open threads",
        "## Notes",
        "### Group",
        "  ## Inner",
        "---",
        "***",
        "===",
        "> quote",
        "<div>",
        "</div>",
    ),
]


@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=10))
def test_entries_read_are_those_that_commonmark_shows(lines):
    keyed = [line.replace("KEY", f"k{number}") for number, line in enumerate(lines)]
    body = "\n".join(["## Open threads", *keyed]) + "\n"

    document = read("---\nfollows: []\n---\n" + body)

    assume(not document.faults)
    assert list(document.entries) == shown_by_commonmark(body)


yaml_word = made_of([*"aZ0 :#-.'\"é~,[@\U0001f600\x7f", "null"], most=4).map(str.strip).filter(bool)


@given(follows=yaml_word, author=yaml_word)
@example(follows="null", author="null")
def test_front_matter_reads_the_same_with_and_without_yaml(follows, author):
    front = FrontMatter((follows,), author=author)
    lines = front.lines()[1:-1]

    assert read_front_matter(lines, 2) == read_as_yaml(lines, 2) == front


NEAR_MISSES = [
    "## Open",
    "## Open items",
    "## Threads",
    "## Open\u200b threads",
    "## Op\u200ben threads",
    "## Opne treads",
]


@pytest.mark.parametrize(
    "heading", [*NEAR_MISSES, "### Still open", "Open threads:", "**Closed**", "# Threads"]
)
@pytest.mark.parametrize("key", ["`a`", "a"])
def test_an_entry_under_a_near_miss_of_a_heading_is_a_stray(heading, key):
    document = read(f"---\nfollows: []\n---\n# Title\n\n{heading}\n\n- {key}: Work.\n- Just prose.\n")

    assert (document.faults, [(stray.line, stray.key) for stray in document.strays]) == ((), [(8, "a")])


@pytest.mark.parametrize(
    "text", ["## Notes\n- `a`: Prose.", "## Open questions\n- Database: which?", "## Open\n- Prose."]
)
def test_other_lists_are_prose(text):
    assert read(f"---\nfollows: []\n---\n{text}\n").strays == ()
