"""The index may make a search quicker, and nothing else."""

import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import pytest
from harness import Repo
from hypothesis import example, given, settings
from hypothesis import strategies as st
from transcript_samples import SAMPLES, claude, codex, lines

from handover.transcripts import index
from handover.transcripts.archive import Archive
from handover.transcripts.messages import messages
from handover.transcripts.search import Query, matches
from handover.transcripts.vocabulary import sieve, vocabulary

LETTERS = (
    'abiIsSkK1 _-/"\\\n\xe9\xc9\xdf\u1e9e\u0130\u0131\u017f\u212a\u03a3\u03c3\u03c2\u4e2d\U0001f600\ud83d'
)
TEXTS = st.text(st.sampled_from(LETTERS), max_size=8)
SHAPES = [
    *["{}{}", "{}|{}"] * 4,
    "({})?{}",
    "({})*{}",
    "({})+{}",
    "(?:{}){{0,2}}{}",
    "(?i:{}){}",
    "{}.{}",
    "{}[ab]{}",
]
SHAPES += ["(?!{}){}", "(?={}){}", r"\b{}\s*{}$", "a(?:{}|{}|)b", "(?>{}){}", "(?x:a b){}{}", r"({})(?:\1){}"]


@st.composite
def patterns(draw, texts):
    """Made of pieces of the texts, in any letter case, so that many match."""

    def piece():
        text = draw(st.sampled_from(texts) | TEXTS)
        start = draw(st.integers(0, len(text)))
        recased = draw(st.sampled_from([str, str, str.lower, str.upper]))
        return re.sub(
            r"[][\\.^$*+?{}()|]", r"\\\g<0>", recased(text[start : start + draw(st.integers(0, 12))])
        )

    return Query.of(
        draw(st.sampled_from(SHAPES)).format(piece(), piece()), (), ignore_case=draw(st.booleans())
    )


@given(st.lists(TEXTS, min_size=1, max_size=2).flatmap(lambda t: st.tuples(st.just(t), patterns(t))))
@example((["b"], Query.of("(aa)?b", (), ignore_case=False)))
@example((["a1b"], Query.of("a.b", (), ignore_case=False)))
def test_the_sieve_rules_out_no_text_that_matches(case):
    texts, query = case

    assert sieve(query.pattern)(vocabulary(texts)) or not any(map(query.pattern.search, texts))


@pytest.mark.parametrize("pattern", ["zebra", "ZEBRA", "zebra|yak", "the zebra's", "слон"])
def test_the_sieve_rules_out_texts_without_the_word(pattern):
    assert not sieve(re.compile(pattern))(vocabulary(["the horse", "и кот"]))


@pytest.mark.slow
def test_all_letters_that_match_in_any_case_are_one_to_the_sieve():
    cased = "".join(c for c in map(chr, range(sys.maxunicode + 1)) if c.lower() != c or c.upper() != c)
    forms = defaultdict(set)
    for letter in cased:
        for other in re.findall(f"(?i){re.escape(letter)}", cased):
            forms[letter] |= {vocabulary([f"a{other}"])[1:], vocabulary([f"{other}a"])[:-1]}

    assert [letter for letter in cased if len(forms[letter]) != 1] == []


RECORDS = st.one_of(
    st.builds(claude, st.sampled_from(["user", "assistant"]), TEXTS),
    # Readers join these, and add to them.
    st.builds(lambda *texts: claude("user", [{"type": "text", "text": t} for t in texts]), TEXTS, TEXTS),
    st.builds(
        lambda name, value: claude(
            "assistant", [{"type": "tool_use", "input": {name: value}}, {"type": "image"}]
        ),
        TEXTS,
        TEXTS | st.sampled_from([True, 1e3]),
    ),
    st.builds(
        lambda t: codex("response_item", type="function_call", arguments=json.dumps({"cmd": t})), TEXTS
    ),
    st.builds(lambda name, text: {"id": name, "type": "user", "content": text}, st.sampled_from("12"), TEXTS),
    st.just({"$rewindTo": "1"}),
)
LINES = st.builds(json.dumps, RECORDS, ensure_ascii=st.booleans()) | TEXTS


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 2)
@given(st.lists(LINES, min_size=1, max_size=6), st.integers(1, 400), st.data())
def test_a_search_finds_what_reading_everything_finds(written, block_size, data):
    content = lines(*written).encode(errors="surrogatepass")
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(index, "_BLOCK_SIZE", block_size),
    ):
        archive, source = Archive(None, Path(folder)), Path(folder, "s.jsonl")
        # It grows, from a chunk that may end inside a word, an escape or a letter.
        for size in (data.draw(st.integers(0, len(content))), len(content)):
            source.write_bytes(content[:size])
            archive.save("s", "claude", source)
            [saved] = archive.sessions()
            everything = list(messages(saved))
            for _ in range(4):
                query = data.draw(patterns(["", *(message.text for message in everything)]))
                found = list(matches(archive, query))
                with patch.object(index, "read", return_value=[(saved, index._numbered(saved))]):
                    assert found == list(matches(archive, query))
                assert [m.line for m in found] == [m.line for m in everything if query.search(m)]


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """One session, in several blocks."""
    monkeypatch.setattr(index, "_BLOCK_SIZE", 1)
    source = Repo(tmp_path).write(
        "s.jsonl", lines(*(claude("user", text) for text in ("yak 1", "ox", "yak 2")))
    )
    archive = Archive(None, tmp_path)
    archive.save("s", "claude", source)
    return archive


def yaks(archive):
    return [match.text for match in matches(archive, Query.of("yak", (), ignore_case=False))]


def test_a_second_search_reads_no_transcript_until_a_reader_changes(archive, monkeypatch):
    yaks(archive)
    monkeypatch.setattr(index, "messages", lambda saved: [m._replace(text="yak 3") for m in messages(saved)])
    assert yaks(archive) == ["yak 1", "yak 2"]

    monkeypatch.setattr(index, "_code_digest", lambda: "another")

    assert yaks(archive) == ["yak 3"] * 3
    assert len(list(archive.index_folder.glob("*/*"))) == 1


def test_a_damaged_index_changes_no_result(archive):
    yaks(archive)
    [place] = archive.index_folder.glob("*/*")
    whole = place.read_bytes()
    for at in range(0, len(whole), 3):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            place.parent.mkdir(exist_ok=True)
            place.write_bytes(damaged)
            assert yaks(archive) == ["yak 1", "yak 2"], at


def test_a_search_needs_no_place_to_write(archive):
    archive.index_folder.write_text("in the way")

    assert yaks(archive) == ["yak 1", "yak 2"]


def indexed(home):
    return sorted(path.parent.name for path in home.rglob("transcript-index/*/*"))


def test_save_makes_a_private_index_and_rm_erases_it(repo, sealed, tmp_path):
    for name in "ab":
        source = Repo(tmp_path / "agent").write(f"{name}.jsonl", SAMPLES["claude"])
        repo.json("transcript", "save", str(source), "--session", name)
    assert indexed(sealed) == ["a", "b"]
    assert {path.stat().st_mode & 0o077 for path in sealed.rglob("transcript-index/*/*")} == {0}

    repo.json("transcript", "rm", "a")

    assert indexed(sealed) == ["b"]


@pytest.mark.slow
def test_the_release_shares_an_archive_with_the_index(repo, release, sealed, tmp_path):
    old, search = release.on(repo), ("transcript", "search", "All done")
    for name, content in SAMPLES.items():
        source = Repo(tmp_path / "agent").write(f"{name}.jsonl", content)
        old.json("transcript", "save", str(source), "--session", name)
    before = old.json(*search)
    assert before["total"] == len(SAMPLES)
    assert repo.json(*search) == repo.json(*search) == old.json(*search) == before

    old.handover("transcript", "rm", "codex").ok()

    assert repo.json(*search) == old.json(*search) != before
    assert indexed(sealed) == sorted(set(SAMPLES) - {"codex"})
