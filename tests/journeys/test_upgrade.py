"""What the release wrote opens whole once today's code has taken its place."""

import json
import shutil
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest
from harness import Repo, message, seal
from release import Release, as_far_as

pytestmark = pytest.mark.slow

SETTINGS = ".claude/settings.json"
ODD_SETTINGS = b'{ "model" :"x",\r\n\t"hooks": {"Stop":[ {"hooks":[{"type":"command","command":"true"}]} ]}}'
OWN_HOOK = "#!/bin/sh\necho my own hook ran\n"
OTHER = {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "other@example.com"}
TURNS = [
    json.dumps(
        {"type": role, "sessionId": "s-1", "timestamp": time, "message": {"role": role, "content": text}}
    )
    + "\n"
    for role, time, text in [
        ("user", "2026-01-05T10:00:00Z", "Mend the café's retry"),
        ("assistant", "2026-01-05T10:01:00Z", "The retry is mended."),
        ("user", "2026-01-05T10:02:00Z", "Thanks"),
    ]
]
REWRITTEN = TURNS[0].replace("Mend", "Look at")
READINGS = [
    "status",
    "check",
    "check HEAD",
    "show",
    "log",
    "threads --all",
    "thread retry",
    "graph",
    "report -o ../report.html",
    "boot",
    "doctor",
    "note list --all",
    "note show port",
    "note show me",
    "note search staging",
    "note lint",
    "transcript list",
    "transcript show s-1",
    "transcript search retry",
    "transcript stats",
]
BOOT_FACTS = [
    "A draft",
    "retry (due 2099-01-01",
    "flaky-ci: Fails.",
    "work: do a thing",
    "Staging listens on 8443",
]


def install_scripts(origin, folder):
    folder.mkdir(exist_ok=True)
    for name in ("handover", "handover-hook"):
        shutil.copy(Path(origin, name), folder)


def fire(repo, event, **more):
    """Runs our command in the agent's settings, as the agent would."""
    command = json.loads(repo.read(SETTINGS))["hooks"][event][-1]["hooks"][0]["command"]
    fields = {
        "hook_event_name": event,
        "session_id": "s-1",
        "cwd": str(repo.path),
        "transcript_path": str(repo.path.parent / "s-1.jsonl"),
    }
    return repo.paste(command, stdin=json.dumps(fields | more)).stdout


def write_a_long_history(repo):
    """Long enough for the release to keep a checkpoint of it."""
    commit = f"commit refs/heads/main\ncommitter T <t@example.com> now\ndata <<END\n{message()}END\n"
    stream = f"{commit}from {repo.head}\n" + commit * 250
    repo.git("fast-import", "--quiet", "--date-format=now", stdin=stream)


def write_handovers(repo):
    repo.work("retry", "auth: retry once", file="auth.py")
    repo.hand_over("-m", "Día uno", open={"flaky-ci": "Fails.", "old": "Old."}, due={"retry": "2099-01-01"})
    write_a_long_history(repo)
    repo.switch("-c", "side")
    repo.hand_over(open={"retry": "Theirs."}, close={"old": "Done."})
    repo.switch("main")
    repo.hand_over(open={"retry": "Ours."})
    repo.paste(repo.run("git", "merge", "--no-edit", "side").hint)
    repo.git("commit", "--no-edit")


def write_notes(repo):
    repo.note("init")
    repo.add_note("port", "Staging listens on 8443", "--tag", "infra", "--thread", "retry", "--pin")
    repo.note("update", "port", "-m", "Staging listens on 9443", env=OTHER)
    repo.add_note("me", "Likes short answers about staging", type="user")
    repo.note("journal", "Staging was down")
    repo.commit_all().ok()


class Written(NamedTuple):
    folder: Path
    saved: Path
    answers: dict


@pytest.fixture(scope="module")
def written(release, tmp_path_factory):
    """A repository, a home and the installed scripts, as some weeks with the release leave them."""
    folder = tmp_path_factory.mktemp("upgrade")
    install_scripts(release.scripts, folder / "bin")
    (folder / "home").mkdir()
    with pytest.MonkeyPatch.context() as monkeypatch:
        seal(monkeypatch, folder / "home")
        repo = Release(folder / "bin").on(Repo.create(folder / "repo"))
        repo.write(SETTINGS, ODD_SETTINGS)
        repo.write(".git/hooks/commit-msg", OWN_HOOK).chmod(0o755)
        repo.handover("init", "--agent", "claude").ok()
        repo.commit_all().ok()
        fire(repo, "SessionStart", source="startup")
        write_handovers(repo)
        write_notes(repo)
        for transcript in (REWRITTEN, "".join(TURNS[:2])):
            Repo(folder).write("s-1.jsonl", transcript)
            fire(repo, "Stop")
        repo.hand_over("-m", "A draft", open={"drafted": "Half done."}, commit=False)
        repo.work("pending")
        answers = {words: repo.json(*words.split()) for words in READINGS}
    assert any(repo.path.glob(".git/handover/settled-*"))
    assert not [words for words, answer in answers.items() if "error" in answer]
    return Written(folder, shutil.copytree(folder, tmp_path_factory.mktemp("saved") / "copy"), answers)


@pytest.fixture
def upgraded(written, monkeypatch):
    """All of it afresh, at the paths that the release recorded, with today's scripts over the old."""
    shutil.rmtree(written.folder)
    shutil.copytree(written.saved, written.folder)
    install_scripts(sysconfig.get_path("scripts"), written.folder / "bin")
    monkeypatch.setenv("HOME", str(written.folder / "home"))
    repo = Repo(written.folder / "repo")
    repo.git("update-index", "-q", "--refresh")
    return repo


def test_each_reading_has_every_field_and_value_that_the_release_gave(written, upgraded):
    before = upgraded.git("status", "--porcelain")

    for words, old in written.answers.items():
        new = as_far_as(old, upgraded.json(*words.split()))
        if words == "boot":  # its text is for reading, so only the facts must stay
            assert [fact for fact in BOOT_FACTS if fact not in old["text"] or fact not in new["text"]] == []
            new["text"] = old["text"]
        if words == "doctor":  # so is a gate's detail, which may say more
            # Until `install` is repeated, it asks for the hooks that the release lacked.
            gates = upgraded.json("doctor")["gates"]
            assert [gate["name"] for gate in gates if not gate["fires"]] == [
                "post-commit",
                "post-rewrite",
                "claude",
            ]
            upgraded.handover("install", "--agent", "claude").ok()
            gates = [
                gate for gate in upgraded.json("doctor")["gates"] if not gate["name"].startswith("post-")
            ]
            upgraded.git("checkout", SETTINGS)
            new = as_far_as(old, {**new, "ok": True, "gates": gates})
            for gate in new["gates"]:
                gate["detail"] = gate["detail"].partition("; ")[0]
        if words == "threads --all":  # the release counted a repeated closing as carrying its thread
            old["threads"][-1]["carried"] = new["threads"][-1]["carried"]
        assert new == old, words

    assert upgraded.git("status", "--porcelain") == before


def test_the_old_hooks_still_gate(written, upgraded):
    server = Repo.create(written.folder / "server.git", "--bare")
    assert str(written.folder / "bin/handover-hook") in upgraded.read(".git/hooks/commit-msg")
    last = upgraded.hand_over()
    upgraded.git("push", str(server.path), "main")

    refused = upgraded.commit("No shape\n\nWhy.\n\nThread: none")
    assert (refused.refused_by, "my own hook ran" in refused.output) == (["subject-shape"], True)
    upgraded.write_handover(follows=[last])
    assert upgraded.commit_all().refused_by == ["dropped-thread"]
    upgraded.commit(verify=False)
    assert upgraded.run("git", "push", str(server.path), "main").refused_by == ["dropped-thread"]


def test_the_draft_and_the_claim_can_be_finished(written, upgraded):
    assert upgraded.hand_over(close={"flaky-ci": "Fixed."}) == written.answers["show"]["id"]
    upgraded.note("confirm", "port")
    upgraded.commit_all().ok()

    assert upgraded.states() == {"flaky-ci": "closed", "old": "closed"} | dict.fromkeys(
        ["retry", "drafted", "pending"], "open"
    )
    assert upgraded.json("note", "show", "port")["description"] == "Staging listens on 9443"
    assert upgraded.errors("HEAD") == []


def test_the_agents_session_goes_on(written, upgraded):
    Repo(written.folder).write("s-1.jsonl", "".join(TURNS))

    assert "flaky-ci" not in fire(upgraded, "SessionStart", source="resume")
    assert "flaky-ci" in fire(upgraded, "SessionStart", source="compact")
    fire(upgraded, "SessionEnd")

    show = ("transcript", "show", "s-1", "--raw")
    assert upgraded.handover(*show).ok().stdout == "".join(TURNS)
    assert upgraded.handover(*show, "--version", 1).ok().stdout == REWRITTEN


@pytest.mark.parametrize("installed_again", [False, True])
def test_uninstall_puts_back_what_was_there_before_the_release(upgraded, installed_again):
    if installed_again:
        upgraded.handover("install", "--agent", "claude").ok()

    upgraded.handover("uninstall").ok()

    assert (upgraded.path / SETTINGS).read_bytes() == ODD_SETTINGS
    assert upgraded.read(".git/hooks/commit-msg") == OWN_HOOK
    assert upgraded.commit("No shape").ok().output == "my own hook ran\n"
