"""Every test runs against pre-push, and against pre-receive with the client's hooks skipped."""

import pytest
from harness import Repo, slow

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.fixture(params=["pre-push", *slow("pre-receive")])
def push(request, repo, server):
    on_server = request.param == "pre-receive"
    if on_server:
        server.handover("install", "--server").ok()
    return lambda *words: repo.run("git", "push", *["--no-verify"] * on_server, "origin", *words)


def slip_past(repo, server):
    """As a forge's button would."""
    server.git("fetch", "-q", str(repo.path), "+main:main")
    repo.git("fetch", "-q")


def drop_a_thread(repo):
    repo.write_handover(follows=[repo.hand_over(open={"a": "Open."})])
    repo.commit_all(verify=False)


@pytest.mark.parametrize("push", ["pre-push", "pre-receive"], indirect=True)
def test_a_fault_is_refused_until_the_hint_is_pasted(repo, server, push):
    drop_a_thread(repo)

    result = push("main")

    assert result.refused_by == ["dropped-thread"]
    repo.paste(result.hint)
    push("main").ok()
    assert server.git("rev-parse", "main") == repo.head


def test_every_ref_of_a_push_is_judged(repo, push):
    repo.work("a")
    repo.switch("-c", "topic")
    repo.commit("No shape\n\nWhy.\n\nThread: a", verify=False)

    assert push("main", "topic").refused_by == ["subject-shape"]


def test_a_fixup_may_go_to_a_topic_and_from_there_not_to_main(repo, push):
    repo.work("a")
    repo.git("commit", "--allow-empty", "--fixup", "HEAD")

    push("HEAD:refs/heads/topic").ok()

    assert push("main").refused_by == ["unsquashed"]


@pytest.mark.slow
def test_a_topic_inherits_faults_as_warnings_even_once_main_is_mended(repo, server, push):
    drop_a_thread(repo)
    repo.commit("Somebody's bad message", verify=False)
    slip_past(repo, server)
    repo.switch("-c", "topic")
    repo.work("b")
    assert push("topic").ok().warned_by == ["dropped-thread"]

    repo.switch("main")
    repo.work("none")
    assert push("main").refused_by == ["dropped-thread"]
    repo.hand_over()
    push("main").ok()

    repo.switch("topic")
    repo.work("b")
    assert push("topic").ok().warned_by == ["dropped-thread"]
    repo.write_handover("second-head", base=repo.head)
    repo.commit_all(verify=False)
    assert "two-heads" in push("topic").refused_by


def test_tags_notes_and_deletions_pass(repo, push):
    push("HEAD:refs/heads/gone").ok()
    repo.commit("No shape", verify=False)
    repo.git("tag", "-a", "v1", "-m", "One")
    repo.git("tag", "blob", "HEAD:.handover.yaml")
    repo.git("notes", "add", "-m", "A note")

    assert push("v1", "blob", "refs/notes/commits", ":gone").code == 0


def test_a_forced_push_may_reword_but_not_forget(repo, push):
    start = repo.head
    repo.hand_over(open={"done": "It's open.", "live": "It's $open."})
    repo.hand_over(close={"done": "Done."})
    push("main").ok()
    repo.git("commit", "--amend", "--no-edit", "--date=2020-01-01T00:00Z")
    push("--force", "main").ok()
    repo.git("reset", "-q", "--hard", start)

    for _ in ("done", "live"):
        result = push("--force", "main")
        assert result.refused_by == ["rewritten-chain"]
        repo.paste(result.hint)

    push("--force", "main").ok()
    assert repo.states() == {"done": "closed", "live": "open"}
    assert repo.texts() == {"live": "It's $open."}


@pytest.mark.parametrize("branch", ["main", *slow("topic")])
def test_removing_the_configuration(repo, push, branch):
    repo.git("rm", "-q", ".handover.yaml")
    repo.commit(verify=False)

    result = push(f"HEAD:refs/heads/{branch}")

    assert result.refused_by == ["config-removed"]
    repo.paste(result.hint)
    push(f"HEAD:refs/heads/{branch}").ok()


def test_a_branch_that_never_had_the_configuration_passes(repo, push):
    repo.switch("--orphan", "pages")
    repo.commit("Anything at all").ok()

    assert "handover" not in push("pages").ok().stderr.replace(str(repo.path.parent), "")


@pytest.mark.slow
def test_on_an_unchained_branch_only_messages_are_judged(repo, push):
    repo.configure('unchained_branches: ["release/*"]\n')
    repo.switch("-c", "release/1")
    repo.write_handover(follows=["left-on-main"])
    repo.commit_all().ok()
    push("release/1").ok()
    assert repo.errors() == repo.errors("HEAD") == []

    repo.commit("No shape\n\nWhy.\n\nThread: a", verify=False)
    assert push("release/1").refused_by == ["subject-shape"]


@pytest.mark.slow
def test_with_squash_merges_a_topics_messages_only_warn(repo, push):
    repo.configure("squash_merges: true\n")
    assert repo.commit("wip").code == 1
    repo.switch("-c", "topic")
    repo.commit("wip").ok()
    assert repo.errors("main..topic") == []

    assert "subject-shape" in push("topic").ok().warned_by
    assert "subject-shape" in push("topic:main").refused_by


@pytest.mark.slow
def test_a_push_over_unseen_commits_asks_for_a_fetch(repo, server):
    other = server.clone("other")
    other.work("theirs")
    other.git("push", "-q")
    repo.work("ours")

    repo.paste(repo.run("git", "push", "--force").hint)

    assert repo.run("git", "push", "--force").refused_by == ["rewritten-chain"]


def test_a_kept_hook_gets_the_refs_too(repo):
    server = Repo.create(repo.path.parent / "bare.git", "--bare")
    server.write("hooks/pre-receive", "#!/bin/sh\ncat > seen\n").chmod(0o755)
    server.handover("install", "--server").ok()
    repo.commit("No shape", verify=False)

    assert "subject-shape" in repo.run("git", "push", "--no-verify", str(server.path), "main").refused_by
    assert server.read("seen") == f"{'0' * 40} {repo.head} refs/heads/main\n"
    assert server.json("doctor")["ok"]


def test_a_push_to_a_url_is_judged_like_one_to_its_name(repo, server):
    repo.commit("No shape\n\nWhy.\n\nThread: a", verify=False)

    assert repo.run("git", "push", str(server.path), "HEAD:refs/heads/topic").refused_by == ["subject-shape"]
