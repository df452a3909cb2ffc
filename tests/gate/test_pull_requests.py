"""The gates under `pull_requests: true`."""

import pytest
from harness import message, slow
from pull_requests import Request, commit, event, verdict

pytestmark = pytest.mark.usefixtures("quick_setup")

NO_LINE = ("missing-thread", "error")


def author(name):
    return {"env": {"GIT_AUTHOR_NAME": name}}


@pytest.fixture
def team(repo):
    repo.paste(repo.handover("init", "--pull-requests").ok().stdout.splitlines()[-1])
    return repo


def test_init_writes_the_setting_once(team):
    assert team.read(".handover.yaml").endswith("main\npull_requests: true\n")
    assert "git commit" not in team.handover("init", "--pull-requests").ok().stdout


@pytest.mark.parametrize(
    ("description", "more"),
    [
        ("", [NO_LINE]),
        ("A typo.\r\n\r\nThread: none", []),
        ("A typo.\r\n\r\n`Thread: none`", []),
        ("Thread: form", [("lost-line", "warning")]),
        *slow(
            ("- **Thread:** none.", []),
            ("Thread: `none`", []),
            ("<!-- Say which:\nThread: KEY\n-->", [NO_LINE]),
            ("Thread: two words", [("bad-key", "warning"), NO_LINE]),
        ),
    ],
)
def test_a_request_needs_one_good_line_and_its_commits_are_not_held_against_it(team, description, more):
    team.switch("-c", "topic")
    commit(team, "Update README.md")
    env = Request(team, description).event()

    assert verdict(team, env) == more
    assert "--amend" not in team.handover("check", "--ci", env=env).output


def test_an_agents_empty_first_commit_needs_no_forced_push(team):
    team.switch("-c", "topic")
    team.commit("Initial plan", verify=False, **author("copilot-swe-agent[bot]")).ok()
    team.work("a")

    assert verdict(team, Request(team).event()) == []


def test_a_bot_needs_no_line_even_if_only_the_base_exempts_it_or_the_request_would_not(team):
    team.switch("-c", "topic")
    commit(team, "Bump it", **author("Renovate Bot"))
    assert verdict(team, Request(team).event()) == []

    team.edit(".handover.yaml", "pull_requests:", "exempt_authors: []\npull_requests:")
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

    assert verdict(team, event(team, "merge_group", merge_group=queue)) == verdict(team, pipeline) == []
    assert "subject-shape" in team.run("git", "push", "origin", "topic").refused_by
    assert "subject-shape" in team.run("git", "push", "--no-verify", "origin", "topic").ok().warned_by


def drop_a_key(repo):
    repo.write_handover(follows=[repo.hand_over(open={"a": "Open."})])
    commit(repo, "Rough")


@pytest.mark.slow
def test_a_drop_that_its_writer_could_see_is_an_error_even_on_main(team):
    team.switch("-c", "topic")
    drop_a_key(team)
    request = Request(team)
    assert ("dropped-thread", "error") in verdict(team, request.event())

    push = request.land("merge")

    assert verdict(team, push) == [("dropped-thread", "error")]


@pytest.mark.slow
def test_check_is_lenient_only_about_what_the_remote_holds(team, server):
    commit(team, "Rough")
    strict = ["missing-body", "missing-thread", "subject-shape"]
    assert (team.errors("HEAD"), team.run("git", "push").refused_by) == (strict, strict)

    team.git("push", "--no-verify")
    team.work("b")

    assert team.errors("HEAD") == team.errors() == []
    team.git("push")


@pytest.mark.parametrize(
    ("button", "is_green"), [("squash", True), ("rebase", False), *slow(("merge", True))]
)
def test_without_the_setting_a_landed_message_warns_if_it_came_through_a_request(
    repo, server, button, is_green
):
    repo.switch("-c", "topic")
    commit(repo, "Rough")
    push = Request(repo).land(button)
    assert "reword it" in repo.handover("check", "HEAD").output
    repo.git("push", "--no-verify")

    job, here = repo.handover("check", "--ci", env=push), repo.handover("check", "HEAD")

    assert (job.code, here.code, "git " in job.output + here.output) == (not is_green, not is_green, False)
    assert (job.warned_by, "missing-thread" in here.output) == ([], True)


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
        *slow(("squash", "true", True), ("rebase", "true", False), ("merge", "false", True)),
    ],
)
def test_a_closing_stands_against_its_own_review_fix_where_history_shows_it(repo, button, setting, closes):
    repo.configure(f"pull_requests: {setting}\n")
    repo.switch("-c", "topic")
    commit(repo, "shop: add coupons", "Why.", "Closes-Thread: a")
    repo.work("a", "shop: mend a typo")
    request = Request(repo)
    assert verdict(repo, request.event()) == [("late-commit", "warning")]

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
