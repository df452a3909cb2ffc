"""Secrets in what prints a transcript, and what `note purge` finds in transcripts."""

import json

import pytest
from harness import Repo
from transcript_samples import claude, codex, lines

from handover.base.secrets import MASK, Masker

# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "Zq9" * 12
KEY = ["-----BEGIN RSA " + "PRIVATE KEY-----", "MIIZq9first", "Zq9second==", "-----END RSA PRIVATE KEY-----"]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"use {TOKEN}, or {TOKEN}.", "use #, or #."),
        (rf"quoted\n{TOKEN}", r"quoted\n#"),
        ("AKIA" + "Z9" * 8, "#"),
        ("eyJ" + "a" * 12 + ".eyJ" + "b" * 12 + ".signature ok", "# ok"),
        ("postgres://me:hunter22@db/x", "postgres://me:#@db/x"),
        ("password = 'hunter22x$more'", "password = '#'"),
        (r"{\"api_key\":\"hunter22x\"}", r"{\"api_key\":\"#\"}"),
        ("AWS_SECRET_ACCESS_KEY=abc1/defgh", "AWS_SECRET_ACCESS_KEY=#"),
        ("Authorization: Bearer abc1defgh", "Authorization: Bearer #"),
        ("\n".join(["a", *KEY, "b", *KEY, "c"]), "a\n#\nb\n#\nc"),
        ("\n".join(["cut short", *KEY[:2]]), "cut short\n#"),
        ("password: $PASSWORD, token = next_token", "password: $PASSWORD, token = next_token"),
    ],
)
def test_only_the_secret_is_masked(text, masked):
    assert Masker().mask(text) == masked.replace("#", MASK)


def test_show_masks_secrets_in_every_form(repo, tmp_path):
    harmless = '{"type" : "note",  "text": "caf\\u00e9 \\/"}'
    records = lines(
        harmless,
        claude("user", "\n".join(["before", *KEY, "after"])),
        claude("assistant", [{"type": "tool_use", "name": "login", "input": {"password": "hunterZq9"}}]),
        codex("response_item", type="function_call", arguments=json.dumps({"cmd": f"x\n{TOKEN}"})),
        {"patch": [f"+{line}" for line in KEY], "next": "kept"},
        json.dumps(claude("user", TOKEN)).replace("ghp", "\\u0067hp"),
    )
    agent = Repo(tmp_path / "agent")
    agent.write("s/tool-results/out.txt", "\n".join(["first", *KEY, "last"]))
    repo.json("transcript", "save", str(agent.write("s.jsonl", records)), "--session", "s")

    def show(*flags):
        return repo.handover("transcript", "show", "s", *flags).ok().stdout

    for shown in (show(), show("--json")):
        assert "Zq9" not in shown
        assert all(word in shown for word in ("before", "after", "login", "last"))
    assert show("--raw") == records


def test_a_search_masks_a_secret_that_it_would_cut_or_that_it_was_asked_for(repo, tmp_path):
    agent = Repo(tmp_path / "agent")
    agent.write("s/tool-results/out.txt", "\n".join([KEY[0], "MIIZq9" + "Xk7" * 19, KEY[-1]]))
    records = lines(claude("user", f"{TOKEN} {'x' * 80} needle"))
    repo.json("transcript", "save", str(agent.write("s.jsonl", records)), "--session", "s")

    found = repo.json("transcript", "search", "needle|MII")["matches"]
    asked = repo.json("transcript", "search", TOKEN)["matches"]

    assert [one["text"].split()[0] for one in (*found, *asked)] == [MASK] * 3


def test_a_purge_misses_no_transcript_that_may_hold_the_term(notes, tmp_path):
    held = {
        "latin-1": "José Núñez".encode("latin-1"),
        "utf-16": "José Núñez".encode("utf-16-le"),
        "ascii-in-utf-16": "anyone".encode("utf-16-le"),
        "beside-a-bad-byte": b"\xe2\x82" + "José Núñez".encode(),
        "escaped-capitals": lines(claude("user", "JOSÉ NÚÑEZ")).encode(),
        "two-lines": "José\nNúñez".encode(),
    }
    (tmp_path / "agent").mkdir()
    for name, content in (held | {"clean": "José \ufffd".encode()}).items():
        (source := tmp_path / "agent" / f"{name}.jsonl").write_bytes(content)
        notes.json("transcript", "save", str(source), "--session", name)

    purge = notes.json("note", "purge", "José Núñez")

    assert sorted(purge["remains"]["transcripts"]) == sorted(held)
    assert [finding["rule"] for finding in purge["findings"]] == ["not-searched"] * 3
