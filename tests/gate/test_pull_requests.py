"""The gates under `pull_requests: true`."""

import pytest
from harness import message, slow
from pull_requests import Request, commit, event, verdict

pytestmark = pytest.mark.usefixtures("quick_setup")

ROUGH = [(rule, "warning") for rule in ("missing-body", "missing-thread", "subject-shape")]
NO_LINE = ("missing-thread", "error")


def author(name):
    return {"env": {"GIT_AUTHOR_NAME": name}}


@pytest.fixture
def team(repo):
    repo.paste(repo.handover("init", "--pull-requests").ok().stdout.splitlines()[-1])
    return repo


def test_init_writes_both_settings_once(team):
    assert team.read(".handover.yaml").endswith("joins: automatic\npull_requests: true\n")
    assert "git commit" not in team.handover("init", "--pull-requests").ok().stdout


@pytest.mark.parametrize(
    ("description", "more"),
    [
        ("", [NO_LINE]),
        ("A typo.\r\n\r\nThread: none", []),
        *slow(
            ("<!-- Say which:\nThread: KEY\n-->", [NO_LINE]),
            ("Thread: two words", [("bad-key", "warning"), NO_LINE]),
        ),
    ],
)
def test_a_request_needs_one_good_line_and_its_commits_only_warn(team, description, more):
    team.switch("-c", "topic")
    commit(team, "Update README.md")
    env = Request(team, description).event()

    assert verdict(team, env) == sorted(ROUGH + more)
    assert "--amend" not in team.handover("check", "--ci", env=env).output


def test_an_agents_empty_first_commit_needs_no_forced_push(team):
    team.switch("-c", "topic")
    team.commit("Initial plan", verify=False, **author("copilot-swe-agent[bot]")).ok()
    team.work("a")

    assert verdict(team, Request(team).event()) == ROUGH


def test_a_bot_needs_no_line_even_if_only_the_base_exempts_it_or_the_request_would_not(team):
    team.switch("-c", "topic")
    commit(team, "Bump it", **author("Renovate Bot"))
    assert verdict(team, Request(team).event()) == []

    team.edit(".handover.yaml", "joins:", "exempt_authors: []\njoins:")
    commit(team, "Bump more", **author("Renovate Bot"))
    assert NO_LINE not in verdict(team, Request(team).event())


@pytest.mark.slow
def test_where_the_description_is_unseen_message_faults_only_warn(team, server):
    server.handover("install", "--server").ok()
    base = team.head
    team.switch("-c", "topic")
    commit(team, "Rough")
    queue = {"head_sha": team.head, "base_sha": base, "base_ref": "refs/heads/main"}
    pipeline = {"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "topic", "HANDOVER_MERGE_TARGET": "main"}

    assert verdict(team, event(team, "merge_group", merge_group=queue)) == verdict(team, pipeline) == ROUGH
    assert "subject-shape" in team.run("git", "push", "origin", "topic").refused_by
    assert "subject-shape" in team.run("git", "push", "--no-verify", "origin", "topic").ok().warned_by


def drop_a_key(repo):
    repo.write_handover(follows=[repo.hand_over(open={"a": "Open."})])
    commit(repo, "Rough")


@pytest.mark.slow
def test_main_only_warns_of_what_the_next_handover_heals_but_a_request_is_refused_for_it(team):
    team.switch("-c", "topic")
    drop_a_key(team)
    request = Request(team)
    assert ("dropped-thread", "error") in verdict(team, request.event())

    push = request.land("merge")

    assert verdict(team, push) == [("dropped-thread", "warning"), *ROUGH]
    assert team.errors("HEAD") == team.errors() == []
    team.write_handover("stray", follows=["nothing"])
    team.commit_all(verify=False).ok()
    assert team.errors("--ci", env=event(team, "push", ref="refs/heads/main")) == ["broken-link"]


@pytest.mark.slow
def test_check_is_lenient_only_about_what_the_remote_holds(team, server):
    drop_a_key(team)
    strict = ["dropped-thread", "missing-body", "missing-thread", "subject-shape"]
    assert (team.errors("HEAD"), team.run("git", "push").refused_by) == (strict, strict)

    team.git("push", "--no-verify")
    team.work("b")

    assert team.errors("HEAD") == team.errors() == []
    team.git("push")


def test_without_the_setting_a_landed_fault_is_an_error_whose_hint_rewrites_nothing(repo, server):
    repo.switch("-c", "topic")
    repo.work("a")
    push = Request(repo).land("squash")
    assert "git commit --amend" in repo.handover("check", "HEAD").output
    repo.git("push", "--no-verify")

    for result in (repo.handover("check", "--ci", env=push), repo.handover("check", "HEAD")):
        assert ("missing-thread" in result.refused_by, "git " in result.output) == (True, False)


def test_the_squash_settings_still_prevent_a_loss_and_need_no_forced_push(team):
    team.configure("pull_requests: true\nsquash_merges: true\nsquash_message: description\n")
    team.switch("-c", "topic")
    team.commit(message("a", "Rough"), verify=False).ok()

    assert NO_LINE in verdict(team, Request(team, "Why.", "work: do it").event())
    assert team.errors("--ci", env=Request(team, "Thread: a", "work: do it").event()) == []


@pytest.mark.parametrize(
    ("button", "setting", "closes"),
    [
        ("merge", "true", True),
        *slow(("squash", "true", True), ("rebase", "true", False), ("merge", "false", False)),
    ],
)
def test_a_closing_stands_against_its_own_review_fix_where_history_shows_it(repo, button, setting, closes):
    repo.configure(f"pull_requests: {setting}\n")
    repo.switch("-c", "topic")
    commit(repo, "shop: add coupons", "Why.", "Closes-Thread: a")
    repo.work("a", "shop: mend a typo")
    request = Request(repo)
    assert verdict(repo, request.event()) == [("late-commit", "warning")] * (setting == "true")

    request.land(button, repo.git("log", "--reverse", "--format=* %B", "main..topic") * (button == "squash"))

    said = repo.handover("new").stderr
    assert (repo.states()["a"] == "closed", "handover close a" not in said) == (closes, closes)


@pytest.mark.slow
def test_the_line_that_the_warning_gives_keeps_the_closing_through_a_rebase(team):
    team.switch("-c", "topic")
    commit(team, "shop: add coupons", "Why.", "Closes-Thread: a")
    team.work("a")

    team.paste(
        team.handover("check", "--ci", env=Request(team).event()).stdout.split("  hint: ")[1].split("\n")[0]
    )

    assert verdict(team, Request(team).event()) == []
    Request(team).land("rebase")
    assert "closed `a`" in team.handover("new").stderr


@pytest.mark.slow
def test_another_requests_work_keeps_it_open_even_where_an_update_brings_both_in(team):
    team.git("branch", "bystander")
    commit(team, "shop: add coupons", "Why.", "Closes-Thread: a")
    team.work("a")
    team.switch("bystander")
    team.work("b")
    team.git("merge", "--no-edit", "main")

    Request(team).land("merge")

    assert "`a` stays open" in team.handover("new").stderr
