"""Where the real agents put their files, and who really wrote each record."""

import re

import pytest
from agent_events import START, TURN, Agent
from harness import Repo, slow
from transcript_samples import claude, codex, lines, raw

from handover.agents.shared import sessions

REMINDER = "A handover is due: 25 commits have passed."
MAIN = lines(claude("user", "Fix it"))
FLAT = lines(claude("user", "Go and look", isSidechain=True))


def said(text, writer=None):
    about = {"content_item_metadata": [{"provenance": {"type": writer}}] if writer else []}
    content = [{"type": "input_text", "text": text}]
    fields = {"role": "user", "content": content, "internal_chat_message_metadata_passthrough": about}
    return codex("response_item", type="message", **fields)


def prompt(name, text):
    return {"id": name, "type": "user", "content": [{"text": text}]}


def told(repo, session):
    return [(m["role"], m["text"]) for m in repo.json("transcript", "show", session)["messages"]]


def listed(repo):
    return {one["id"]: one["files"] for one in repo.json("transcript", "list")["sessions"]}


def project(repo, home):
    return Repo(home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.path)))


ROLES = {
    "gemini": (
        [
            prompt("1", "<hook_context>## Faults\nNone.</hook_context>\n\nFix it"),
            {"$set": {"lastUpdated": "now"}},
            prompt("2", REMINDER),
            prompt("3", "handover: commits made in this session break this repository's rules"),
        ],
        ["other", "person", "other", "other"],
    ),
    "codex": (
        [
            said("Fix it", "user"),
            codex("event_msg", type="item_completed", item={"type": "UserMessage", "content": "Fix it"}),
            codex("event_msg", type="token_count"),
            said("<subagent_notification>\n{}"),
            said(f'<hook_prompt hook_run_id="stop:2">{REMINDER}</hook_prompt>'),
            said("In markup that is not known yet", "harness"),
        ],
        ["person", "tool-result", "other", "other"],
    ),
    "claude": (
        [
            {"type": "queue-operation", "operation": "enqueue", "content": "Fix it"},
            {"type": "queue-operation", "operation": "dequeue"},
            claude("user", "Fix it"),
            {"type": "attachment", "attachment": {"type": "prompt_snapshot", "systemPrompt": ["You are"]}},
            {"type": "api-request-blob", "message": {"role": "user", "content": "Fix it"}},
            {"type": "last-prompt", "lastPrompt": "Fix it"},
            {"type": "attachment", "attachment": {"type": "file", "content": "Not a repeat"}},
            {"type": "queue-operation", "operation": "enqueue", "content": "Never sent"},
            {"type": "system", "subtype": "stop_hook_summary"},
        ],
        ["person", "other", "other"],
    ),
}


@pytest.mark.parametrize("name", ROLES)
def test_one_prompt_is_one_message_and_the_only_one_of_the_person(repo, tmp_path, name):
    records, roles = ROLES[name]
    repo.handover("transcript", "save", Repo(tmp_path).write("s.jsonl", lines(*records))).ok()

    messages = told(repo, "s")

    assert [role for role, _ in messages] == roles
    assert [message for message in messages if "Fix it" in message[1]] == [("person", "Fix it")]


@pytest.mark.slow
@pytest.mark.parametrize("moment", [TURN, START])
def test_a_transcript_is_found_in_another_projects_folder(repo, sealed, moment):
    projects = Repo(sealed / ".claude/projects")
    named = str(projects.path / "-wrong/s.jsonl")
    agent = Agent(repo, "claude", "s")
    agent.fire(START, transcript_path=named)
    projects.write("-right/s.jsonl", MAIN)

    if moment == TURN:
        agent.fire(TURN, transcript_path=named)
    else:
        Agent(repo, "claude", "next").fire(START)

    assert raw(repo, "s").decode() == MAIN


@pytest.mark.parametrize("named", [False, *slow(True)])
def test_a_flat_subagents_file_is_saved_with_its_session(repo, sealed, named):
    files = [project(repo, sealed).write(*file) for file in (("s.jsonl", MAIN), ("agent-a1.jsonl", FLAT))]

    repo.handover("transcript", "save", *files * named).ok()

    assert told(repo, "s") == [("person", "Fix it"), ("agent", "Go and look")]
    assert list(listed(repo)) == ["s"]


@pytest.mark.slow
def test_a_session_that_the_release_hid_behind_its_subagent_comes_back(repo, sealed, release):
    files = [project(repo, sealed).write(*file) for file in (("s.jsonl", MAIN), ("agent-a1.jsonl", FLAT))]
    release.on(repo).handover("transcript", "save", *files).ok()

    repo.handover("transcript", "save").ok()

    assert told(repo, "s") == [("person", "Fix it"), ("agent", "Go and look")]
    assert list(listed(repo)) == ["s"]
    assert [raw(repo, "s", "--version", n).decode() for n in "12"] == [MAIN, FLAT]


def test_two_transcripts_with_one_id_are_two_sessions_but_a_copy_is_not(repo, tmp_path):
    contents = {"a": "first\n", "b": "second\n", "moved": "first\nand more\n"}
    files = [Repo(tmp_path).write(f"{folder}/log.jsonl", text) for folder, text in contents.items()]

    saved = repo.json("transcript", "save", *files)["sessions"]

    assert [(one["id"] == "log", one["version"]) for one in saved] == [(True, 1), (False, 1), (True, 1)]
    assert repo.json("transcript", "search", "first|second")["total"] == 2


def rollouts(repo, home):
    def write(day, name, text, **parent):
        meta = codex("session_meta", id=name, cwd=str(repo.path), **parent)
        return Repo(home).write(
            f".codex/sessions/2026/01/{day}/rollout-{name}.jsonl", lines(meta, said(text))
        )

    write("05", "child", "Count the files", parent_thread_id="top")
    write(
        "06",
        "grandchild",
        "Count again",
        source={"subagent": {"thread_spawn": {"parent_thread_id": "child"}}},
    )
    return write("05", "top", "Fix it")


def test_codexs_subagents_are_saved_with_their_session_as_its_turn_ends(repo, sealed):
    Agent(repo, "codex", "top").fire(TURN, transcript_path=str(rollouts(repo, sealed)))

    assert [message for message in told(repo, "top") if message[0] != "other"] == [
        ("person", "Fix it"),
        ("agent", "Count the files"),
        ("agent", "Count again"),
    ]
    assert repo.json("transcript", "save")["sessions"] == []


@pytest.mark.slow
def test_subagents_that_the_release_saved_alone_are_not_doubled_or_brought_back(repo, sealed, release):
    rollouts(repo, sealed)
    release.on(repo).handover("transcript", "save").ok()
    repo.handover("transcript", "rm", "grandchild").ok()

    repo.handover("transcript", "save").ok()

    assert listed(repo) == {"top": ["transcript"], "child": ["transcript"]}
    assert ("agent", "Count the files") in told(repo, "child")


def test_a_subagents_command_belongs_to_its_parents_session(monkeypatch, tmp_path):
    monkeypatch.setenv("CODEX_THREAD_ID", "child")
    monkeypatch.setenv("CODEX_SESSION_ID", "parent")

    assert sessions.current(str(tmp_path)) == "parent"
