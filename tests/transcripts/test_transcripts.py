import csv
import glob
import io
import random
import re
import subprocess
import time

import pytest
from harness import Repo, slow
from transcript_samples import LATER, SAMPLES, claude, codex, lines, raw

from handover.base.errors import Malformed
from handover.transcripts.precision import read_labels


@pytest.fixture
def save(repo, tmp_path):
    def run(content, name="s.jsonl", *flags):
        path = Repo(tmp_path / "agent").write(name, content)
        return repo.json("transcript", "save", str(path), *flags)["sessions"][0]

    return run


def stored_bytes(home):
    return sum(path.stat().st_size for path in home.rglob("transcripts.git/objects/*/*"))


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_person_the_agent_and_tools_are_told_apart(repo, save, sample):
    assert save(SAMPLES[sample])["agent"] == sample.removesuffix("-legacy")

    told = [
        (m["role"], m["text"])
        for m in repo.json("transcript", "show", "s")["messages"]
        if m["role"] != "other"
    ]

    assert told[:2] == [("person", "Fix it"), ("agent", "All done.")]
    assert told[2][0] == "tool-call"
    assert told[3:] == ([] if sample == "cursor" else [("tool-result", "a.py")])


def test_unknown_and_broken_records_are_kept_and_found(repo, save):
    odd = [
        {"type": "new-kind", "x": "needle"},
        '{"cut off needle',
        "[1]",
        {"message": {"content": [7, None]}},
        {"payload": {"type": []}},
    ]
    save(lines(claude("user", "needle \x1b[2J \ud800"), *odd))

    found = repo.json("transcript", "search", "-i", "NEEDLE")

    assert [match["role"] for match in found["matches"]] == ["person", "other", "other"]
    assert repo.json("transcript", "search", "needle", "--role", "person")["total"] == 1
    assert "\x1b" not in repo.handover("transcript", "show", "s").ok().stdout
    assert "regular expression" in repo.json("transcript", "search", "(")["error"]["message"]


@pytest.mark.slow
def test_any_bytes_come_back_and_growth_costs_what_was_added(repo, save, sealed):
    rng = random.Random(1)
    first = rng.randbytes(2_500_000)
    grown = first + rng.randbytes(10_000)
    save(first)
    before = stored_bytes(sealed)

    assert save(grown)["version"] == 1

    assert stored_bytes(sealed) - before < 13_000
    assert save(b"rewritten")["version"] == 2
    assert save(b"")["version"] == 3
    assert [raw(repo, "s", "--version", version) for version in "123"] == [grown, b"rewritten", b""]


def test_subagents_files_are_kept_even_once_the_agent_deletes_them(repo, save, tmp_path):
    sub = Repo(tmp_path / "agent").write("s/subagents/agent-1.jsonl", lines(claude("user", "Go and look")))
    content = sub.read_bytes()
    save(SAMPLES["claude"])
    sub.unlink()
    save(SAMPLES["claude"] * 2)

    assert raw(repo, "s", "--file", "subagents/agent-1.jsonl") == content
    assert repo.json("transcript", "search", "Go and look")["matches"][0]["role"] == "agent"


@pytest.mark.parametrize("session", ["../../x", "A b.lock", "é" * 200])
@pytest.mark.slow
def test_any_id_is_only_an_id(repo, save, session):
    save("x", "s.jsonl", "--session", session)

    assert raw(repo, session) == b"x"


def test_it_is_private_and_found_from_any_worktree(repo, save, sealed, tmp_path):
    save("secret")
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))

    [archive] = sealed.rglob("transcripts.git")

    assert not [path for path in (archive.parent, *archive.rglob("*")) if path.stat().st_mode & 0o077]
    assert Repo(archive).git("rev-parse", "--is-bare-repository") == "true"
    Repo(archive).git("fsck", "--strict")
    assert repo.git("status", "--porcelain") == ""
    assert raw(Repo(tmp_path / "tree"), "s") == b"secret"
    other = Repo.create(tmp_path / "other")
    other.commit("Another project")
    assert other.json("transcript", "list")["sessions"] == []


@pytest.mark.slow
def test_a_session_saved_before_the_first_commit_stays_found(plain, tmp_path):
    path = Repo(tmp_path).write("early.jsonl", "x")
    plain.git("config", "handover.privateDir", str(tmp_path / "elsewhere"))
    plain.handover("transcript", "save", path).ok()

    assert raw(plain.adopt(), "early") == b"x"
    assert list(tmp_path.glob("elsewhere/*/transcripts.git"))


@pytest.mark.slow
def test_saves_at_once_and_kills_lose_nothing(repo, tmp_path, sealed):
    rng = random.Random(2)
    paths = [Repo(tmp_path).write(f"s{number}.jsonl", rng.randbytes(3_000_000)) for number in range(3)]

    def start():
        return [
            subprocess.Popen(["handover", "transcript", "save", path], cwd=repo.path) for path in paths * 2
        ]

    runs = start()
    # Unlike pathlib's, this walk passes over a folder that is renamed meanwhile.
    while not glob.glob(
        "**/transcripts.git/objects/??/*", root_dir=sealed, recursive=True, include_hidden=True
    ):
        time.sleep(0.01)
    for run in runs:
        run.kill(), run.wait()
    [archive] = sealed.rglob("transcripts.git")
    Repo(archive).write("refs/sessions/s0.lock", "")

    assert [run.wait() for run in start()] == [0] * 6
    assert [raw(repo, path.stem) for path in paths] == [path.read_bytes() for path in paths]


@pytest.mark.parametrize("packed", [False, *slow(True)])
def test_rm_removes_the_bytes_and_no_sweep_brings_them_back(repo, save, sealed, packed):
    folder = sealed / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.path))
    Repo(folder).write("gone.jsonl", "the password")
    repo.handover("transcript", "save").ok()
    Repo(folder).write("gone.jsonl", "another password")
    repo.handover("transcript", "save").ok()
    save("kept")
    archive = Repo(*sealed.rglob("transcripts.git"))
    if packed:
        archive.git("gc", "-q")

    repo.paste(repo.handover("transcript", "rm", "gon").hint)

    assert "password" not in archive.git("cat-file", "--batch-all-objects", "--batch")
    assert repo.json("transcript", "save")["sessions"] == []
    assert raw(repo, "s") == b"kept"


def test_save_finds_each_agents_own_folder(repo, sealed):
    home, dashed = Repo(sealed), re.sub(r"[^A-Za-z0-9]", "-", str(repo.path))
    home.write(
        ".codex/sessions/2026/01/05/rollout-a.jsonl",
        lines(codex("session_meta", id="ours", cwd=str(repo.path / "src"))),
    )
    home.write(
        ".codex/sessions/2026/01/05/rollout-b.jsonl",
        lines(codex("session_meta", id="theirs", cwd="/elsewhere")),
    )
    home.write(".gemini/tmp/x/.project_root", str(repo.path))
    home.write(".gemini/tmp/x/chats/session-1.jsonl", SAMPLES["gemini"])
    blank = {"id": "1", "type": "user", "content": [{"text": "<session_context>Linux</session_context>"}]}
    home.write(".gemini/tmp/x/chats/session-2.jsonl", lines({"sessionId": "s", "projectHash": "h"}, blank))
    home.write(f".cursor/projects/{dashed[1:]}/agent-transcripts/c/c.jsonl", SAMPLES["cursor"])

    saved = repo.json("transcript", "save")["sessions"]

    assert {session["id"]: session["agent"] for session in saved} == {
        "ours": "codex",
        "s": "gemini",
        "c": "cursor",
    }


def test_a_session_that_typed_a_thread_is_behind_it(repo, save):
    repo.work("typed, type")
    save(SAMPLES["claude"])

    assert [
        len(repo.json("transcript", "list", "--thread", key)["sessions"]) for key in ("typed", "type")
    ] == [1, 0]


def test_a_labelled_sample_gives_the_precision(repo, save):
    save(lines(*(claude("user", f"=wrong {number}") for number in range(50))))
    sheet = repo.handover("transcript", "search", "wrong", "--sample", "10").ok().stdout
    assert sheet == repo.handover("transcript", "search", "wrong", "--sample", "10").stdout
    assert sheet != repo.handover("transcript", "search", "wrong", "--sample", "10", "--seed", "1").stdout
    rows = list(csv.DictReader(sheet.splitlines()))
    assert all(row["text"].startswith("'=") for row in rows)
    labels = "\ufeffID;Label\r\n" + "".join(
        f"{row['id']};{'Yes' if n < 8 else 'n'}\r\n" for n, row in enumerate(rows)
    )

    found = repo.json("transcript", "search", "wrong", "--labels", "-", stdin=labels)

    assert found["total"] == 50
    assert found["precision"] == pytest.approx(
        {"labelled": 10, "real": 8, "precision": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4
    )
    assert "no match" in repo.handover("transcript", "search", "other", "--labels", "-", stdin=labels).stderr
    assert (
        ":2: `maybe`"
        in repo.handover("transcript", "search", "x", "--labels", "-", stdin="id,label\na,maybe").stderr
    )


def test_weekly_stats(repo, save):
    save(
        SAMPLES["claude"]
        + lines(
            claude("user", "Fix it again", LATER),
            claude("assistant", "Unread words", LATER, isSidechain=True),
        )
    )

    table = repo.handover("transcript", "stats", "--pattern", "Fix", "--csv").ok().stdout

    assert table.split() == [
        "week,prompts,tool_calls,words_to_read,matches",
        "2026-01-05,1,1,2,1",
        "2026-01-12,0,0,0,0",
        "2026-01-19,1,0,0,1",
    ]
    assert len(repo.json("transcript", "stats")["weeks"]) == 3


def test_a_subagents_file_saved_alone_does_not_replace_its_parent(repo, save):
    save(SAMPLES["claude"])
    save(lines(claude("user", "Go and look")), "s/subagents/agent-1.jsonl")

    assert raw(repo, "s").decode() == SAMPLES["claude"]


def test_the_archive_is_never_in_any_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    repo.git("config", "handover.privateDir", str(tmp_path / "tree/private"))

    assert "outside the repository" in repo.handover("transcript", "save").stderr


@pytest.mark.parametrize("title", ["", "Label each id, please; thanks\r\n\r\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_labels_are_read_as_spreadsheets_save_them(delimiter, quoting, title):
    sheet = io.StringIO()
    rows = [("ID", "Label", "text"), ("m1", "Y", 'a, "b";\tc'), ("m2", "", "it's"), ("m3", "no", "")]
    csv.writer(sheet, delimiter=delimiter, quoting=quoting).writerows(rows)
    above = title.count("\n")

    labels = read_labels((title + sheet.getvalue()).encode("utf-8-sig"))

    assert labels == {"m1": (True, above + 2), "m3": (False, above + 4)}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("id,label\nm1,y".encode("utf-16"), "not UTF-8"),
        (b"id|label\nm1|y", "no row names the columns"),
        (b"id;label;notes, if any\nm1;y;", "mixes commas"),
    ],
)
def test_labels_that_cannot_be_read_name_the_cause(sheet, cause):
    with pytest.raises(Malformed, match=cause):
        read_labels(sheet)


def test_hints_can_be_pasted_whatever_the_id_or_the_pattern(repo, save):
    session = "-x $(touch ran)"
    save(lines(claude("user", "call f( $x")), "s.jsonl", f"--session={session}")
    as_typed = repo.handover("transcript", "search", "f( $x").hint

    assert "1 matching message" in repo.paste(f"handover transcript search {as_typed}").stdout
    erased = repo.paste(repo.handover("transcript", "rm", "touch").hint).stdout

    assert f"erased {session};" in erased
    assert not (repo.path / "ran").exists()


def test_rm_says_in_json_what_it_erased(repo, save):
    save("x")

    assert repo.json("transcript", "rm", "s") == {"format": 1, "ok": True, "id": "s"}
