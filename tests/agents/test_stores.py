"""Where agents keep transcripts, and what happens when one of those places can't be read."""

import json
import sys

import pytest
from agent_events import END, START, Agent

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def rollout(repo, home, name):
    records = [
        {"type": "session_meta", "payload": {"id": name, "cwd": str(repo.path)}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Feed the quagga."}},
    ]
    path = home / f".codex/sessions/2027/01/02/rollout-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def compress(path):
    data = path.read_bytes()
    path.with_name(f"{path.name}.zst").write_bytes(zstd.compress(data))
    path.unlink()
    return data.decode()


def test_a_rollout_that_codex_has_compressed_is_the_same_session(repo, sealed):
    saved_before = rollout(repo, sealed, "early")
    repo.handover("transcript", "save").ok()
    texts = {"early": compress(saved_before), "late": compress(rollout(repo, sealed, "late"))}

    repo.handover("transcript", "save").ok()

    assert {one["id"]: one["version"] for one in repo.json("transcript", "list")["sessions"]} == {
        "early": 1,
        "late": 1,
    }
    assert {name: repo.handover("transcript", "show", "--raw", name).stdout for name in texts} == texts
    assert repo.json("transcript", "save")["sessions"] == []


def test_one_unreadable_store_does_not_fail_the_others(repo, sealed):
    rollout(repo, sealed, "good")
    cut = rollout(repo, sealed, "cut")
    cut.write_text(cut.read_text() + "".join(f'{{"n": {number}}}\n' for number in range(50_000)))
    compress(cut)
    cut.with_suffix(".jsonl.zst").write_bytes(cut.with_suffix(".jsonl.zst").read_bytes()[:-9])
    repo.write(sealed / ".local/share/opencode/opencode.db", "This is no database, but it is long enough.")

    saved = repo.json("transcript", "save")

    assert [one["id"] for one in saved["sessions"]] == ["good"]
    assert [one["rule"] for one in saved["findings"]] == ["unread-transcripts"] * 2


@pytest.mark.parametrize("file", ["s-1.jsonl", "s-1/s-1.jsonl"])
def test_cursors_transcript_is_saved_though_it_names_none(repo, sealed, file):
    cursor = Agent(repo, "cursor")
    cursor.fire(START, transcript_path=None)
    said = {"role": "user", "message": {"content": "<user_query>Feed the quagga.</user_query>"}}
    repo.write(sealed / ".cursor/projects/any-name/agent-transcripts" / file, json.dumps(said) + "\n")

    cursor.fire(END, transcript_path=None)

    assert "Feed the quagga." in repo.handover("transcript", "show", "s-1").stdout
