"""Every kind of pull request. Nobody forces a push, and `Team.land` holds main to green."""

import base64
import re

import pytest

BOT = {"GIT_AUTHOR_NAME": "Renovate Bot", "GIT_AUTHOR_EMAIL": "bot@example.com"}


def commit(repo, subject, *lines, **options):
    repo.write(f"{subject}.txt", f"{subject}\n")
    repo.commit_all("\n\n".join([subject, *lines]), **options).ok()


def hand_over(team, button, name):
    """As the next session would: it runs `new`, and any `close` that it prints, in a request of its own."""
    repo = team.start(name)
    said = repo.handover("new", "-m", name).ok().stderr
    for command in re.findall(r"handover close .*", said):
        repo.paste(command)
    repo.handover("new", "--commit").ok()
    number, check = team.propose(name)
    check.ok()
    team.land(number, button)().ok()
    return team.pull().states()


@pytest.mark.parametrize("button", ["web merge", "rebase", "squash"])
def test_each_kind_of_request_lands_and_each_thread_ends_where_the_team_expects(team, outsider, button):
    requests = []
    commit(team.start("ordinary"), "Index the titles", "Thread: search")
    requests.append(team.propose("Index the titles"))
    first = requests[0][0]
    web_edit = {"branch": "ordinary", "message": "Add notes.md", "content": base64.b64encode(b"x").decode()}
    team.lead.api("POST", f"{team.api}/contents/notes.md", **web_edit)
    assert team.check_again().ok().warned_by == []
    team.clone.git("pull", "-q", "origin", "ordinary")

    commit(team.start("reviewed"), "Add coupons", "Closes-Thread: coupons")
    commit(team.clone, "Mend a typo", "Thread: coupons")
    requests.append(team.propose("Add coupons"))
    assert requests[-1][1].warned_by == ["late-commit"]

    commit(team.start("bot"), "Update a library", verify=False, env=BOT)
    team.clone.git("push", "-q", "origin", "bot")
    requests.append(team.propose("Update a library", head="bot"))

    for key in ("left", "right"):
        commit(team.start(key), f"Begin the {key}", f"Thread: {key}")
        team.clone.handover("new", f"--open={key}=Half done.", "--commit").ok()
        requests.append(team.propose(f"Begin the {key}"))

    fork = outsider.api("POST", f"{team.api}/forks")["full_name"]
    theirs = team.cloned(outsider, fork)
    theirs.switch("-c", "typo")
    commit(theirs, "Fix the readme")
    theirs.git("push", "-q", "origin", "typo")
    number, check = team.propose("Fix the readme", head="outsider:typo", by=outsider)
    assert check.refused_by == ["missing-thread"]
    team.assert_it_cannot_land(number)
    requests.append((number, team.describe(number, "A typo.\r\n\r\nThread: none", by=outsider)))

    after_merging = {}
    for number, check in requests:
        check.ok()
        after_merging[number] = team.land(number, button)
    lost = {number: run() for number, run in after_merging.items()}

    named = sorted(key for result in lost.values() for key in re.findall(r"said `(.*)`, and", result.stdout))
    # Only a squash throws lines away. The job's log has each finding twice, once as an annotation.
    assert named == sorted(["Closes-Thread: coupons", "Thread: search"] * 2 * ("squash" in button))
    assert bool(lost[first].code) == ("squash" in button)
    assert hand_over(team, button, "next") == {"coupons": "closed"} | dict.fromkeys(
        ["search", "left", "right"], "open"
    )
    assert [run().code for run in after_merging.values()] == [0] * len(requests)


@pytest.mark.parametrize("button", ["merge", "squash"])
def test_a_line_that_only_the_description_has_is_named_and_its_mend_makes_that_run_pass(team, button):
    commit(team.start("topic"), "Add the form", "Thread: none")
    number, _ = team.propose("Add the form", "Thread: form\r\nCloses-Thread: design")
    run_again = team.land(number, button)

    result = run_again()

    assert result.refused_by == ["lost-line"]
    repo = team.start("mend")
    for hint in re.findall(r"(?m)^  hint: (.*)", result.stdout):
        repo.paste(hint)
    team.land(team.propose("List what was lost")[0], button)
    run_again().ok()
    assert team.pull().states() == {"form": "open", "design": "closed"}


@pytest.mark.parametrize("button", ["web merge", "web squash"])
def test_the_revert_button_reopens_the_thread_and_holds_back_what_waits_for_it(team, button):
    commit(team.start("fix"), "Mend the total", "Closes-Thread: total")
    team.land(team.propose("Mend the total")[0], "rebase")().ok()
    fix = team.pull().head
    team.clone.handover("open", "release", "Ship it.", "--after", "total").ok()
    assert hand_over(team, "merge", "closing") == {"total": "closed", "release": "open"}

    branch, subject = team.revert(fix)
    team.clone.git("fetch", "-q")
    quoted = team.clone.git("log", "-1", "--format=%b", f"origin/{branch}")
    assert (subject, "Closes-Thread: total" in quoted) == (f"revert {fix}", True)
    number, check = team.propose(subject, quoted, head=branch)
    check.ok()
    team.land(number, button)().ok()

    agenda = team.pull().json("next")
    assert [(t["key"], t["state"], "reverted" in t) for t in agenda["ready"]] == [("total", "pending", True)]
    assert [thread["key"] for thread in agenda["held"]] == ["release"]
    assert hand_over(team, "merge", "next") == {"total": "open", "release": "open"}


def test_the_report_links_to_real_pages_and_shows_no_token(team):
    commit(team.start("topic"), "Index the titles", "Thread: search")
    team.land(team.propose("Index the titles")[0], "merge")

    page = team.pull().handover("report", "-o", "-").ok().stdout

    links = re.findall(rf'href="{team.lead.server.url}(.*?)"', page)
    assert ([link.split("/")[3] for link in links], team.lead.token in page) == (["commit", "pulls"], False)
    assert all("Index the titles" in team.lead.page(link) for link in links)
