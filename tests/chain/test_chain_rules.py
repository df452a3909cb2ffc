import pytest
from harness import message

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.fixture
def first(repo):
    return repo.hand_over(open={"flaky-ci": "Fails one run in ten."})


def test_a_handover_that_drops_a_thread_is_refused_and_the_hint_mends_it(repo, first):
    repo.write_handover(follows=[first], open={})

    result = repo.commit_all()

    assert result.refused_by == ["dropped-thread"]
    assert "flaky-ci" in result.stderr
    repo.paste(result.hint, cwd="handovers")
    repo.commit().ok()
    assert repo.texts() == {"flaky-ci": "Fails one run in ten."}


@pytest.mark.slow
def test_a_drop_that_slipped_past_blocks_nobody_and_heals_forward(repo, first):
    second = repo.write_handover(follows=[first])
    repo.commit_all(verify=False)
    repo.edit(repo.file_of(second), "By hand", "Reworded")

    assert repo.commit_all().ok().warned_by == ["dropped-thread"]
    assert repo.states() == {"flaky-ci": "pending"}
    repo.paste(repo.handover("check", "HEAD").hint)
    assert repo.errors("HEAD") == []
    assert repo.texts() == {"flaky-ci": "Fails one run in ten."}


def test_a_new_handover_must_list_a_key_that_another_dropped(repo, first):
    second = repo.write_handover(follows=[first])
    repo.commit_all(verify=False)
    repo.write_handover("third", follows=[second])

    assert repo.commit_all().refused_by == ["dropped-thread"]


@pytest.mark.parametrize("fields", [{}, {"base": "f" * 40}])
def test_a_handover_must_list_what_commits_named_whatever_its_base(repo, fields):
    repo.work("retry")
    repo.write_handover(**fields)

    assert repo.commit_all().refused_by == ["unlisted-thread"]


def test_a_moved_handover_leaves_a_key_pending_without_fault(repo):
    repo.work("retry")
    repo.write_handover(base="f" * 40)
    repo.commit_all(verify=False)

    assert repo.errors("HEAD") == []
    assert repo.states() == {"retry": "pending"}


def test_a_handover_must_list_its_own_commits_key(repo):
    repo.hand_over(commit=False)

    result = repo.commit_all(message("late"))

    assert result.refused_by == ["unlisted-thread"]
    repo.paste(result.hint)
    repo.commit(message("late")).ok()


def test_a_side_branchs_key_is_pending_after_the_merge(repo):
    repo.switch("-c", "side")
    repo.work("side-work", env={"GIT_COMMITTER_DATE": "2001-01-01T00:00Z"})
    repo.switch("main")
    repo.hand_over()
    repo.git("merge", "--no-edit", "side")

    assert repo.errors("HEAD") == []
    assert repo.states() == {"side-work": "pending"}


@pytest.mark.parametrize(
    ("authored", "state"), [("2026-01-01T00:00Z", "closed"), ("2026-03-01T00:00Z", "pending")]
)
def test_a_moved_closing_covers_only_work_authored_before_it(repo, authored, state):
    repo.work("a", env={"GIT_AUTHOR_DATE": authored})
    repo.write_handover(closed={"a": "Done."}, base="f" * 40, date="2026-02-01T00:00:00Z")
    repo.commit_all(verify=False)

    assert repo.states() == {"a": state}


def test_a_joins_closing_covers_nothing(repo):
    repo.work("a")
    repo.write_handover("left", base="f" * 40)
    repo.write_handover("right", base="f" * 40)
    repo.write_handover("join", follows=["left", "right"], closed={"a": "Done."})
    repo.commit_all(verify=False)

    assert repo.errors("HEAD") == []
    assert repo.states() == {"a": "pending"}


def test_two_heads(repo, first):
    repo.write_handover(follows=[])

    assert repo.commit_all().refused_by == ["two-heads"]


def test_a_deletion_by_hand_is_one_fault_and_the_hint_restores_the_file(repo, first):
    second = repo.hand_over(open={"b": "Open."})
    repo.file_of(second).unlink()

    refused = repo.commit_all()

    assert (refused.refused_by, refused.stderr.count("error[")) == (["deleted-handover"], 1)
    repo.paste(refused.hint)
    assert repo.git("status", "--porcelain") == ""


def test_a_mistyped_link_is_one_fault(repo, first):
    repo.write_handover(follows=[first[:-1]], open={"flaky-ci": "Still."})

    result = repo.commit_all()

    assert result.refused_by == ["broken-link"]
    assert first in result.stderr


def test_a_cycle_is_a_broken_link(repo):
    repo.write_handover("one", follows=["two"], open={"a": "Open."})
    repo.write_handover("two", follows=["one"], open={"a": "Open."})

    assert repo.commit_all().refused_by == ["broken-link"]
    assert repo.states() == {"a": "pending"}


def test_an_erased_entry_comes_back_with_its_text(repo, first):
    repo.work("none")
    repo.edit(repo.file_of(first), "- `flaky-ci`", "Gone")
    assert repo.commit_all().refused_by == ["erased-thread"]
    repo.commit(verify=False)

    assert repo.errors("HEAD") == ["erased-thread"]
    assert repo.states() == {"flaky-ci": "pending"}
    repo.paste(repo.handover("check", "HEAD").hint)
    assert repo.errors("HEAD") == []
    assert repo.texts() == {"flaky-ci": "Fails one run in ten."}


def test_merging_with_ours_loses_no_thread(repo):
    repo.switch("-c", "side")
    repo.hand_over(open={"a": "Open."})
    repo.switch("main")

    repo.git("merge", "--no-ff", "--no-edit", "-s", "ours", "side")

    assert repo.texts() == {"a": "Open."}


def test_a_handover_that_came_before_in_the_same_commit_excuses_nothing(repo):
    repo.write_handover("one", open={"a": "Open."})
    repo.write_handover("two", follows=["one"], closed={"a": "Done."})
    repo.commit_all().ok()
    repo.edit("handovers/two.md", "- `a`", "Gone")

    assert "erased-thread" in repo.errors()


def test_an_amend_may_edit_out_heads_own_entry_but_not_delete_its_file(repo, first):
    repo.edit(repo.file_of(first), "flaky-ci", "renamed")
    assert repo.commit_all(None, "--amend").ok().warned_by == ["erased-thread"]

    repo.file_of(first).unlink()
    assert repo.commit_all().refused_by == ["deleted-handover"]


def test_a_handover_may_be_reworded_or_refiled(repo, first):
    repo.work("flaky-ci")
    repo.edit(repo.file_of(first), "ten", "nine")
    repo.git("mv", "handovers", "log")
    repo.write(".handover.yaml", "directory: log\n")

    assert repo.commit_all().ok().output == ""
    assert repo.json("status")["commits_since_head"] == 2


def test_a_closed_key_comes_back_only_as_reopened(repo, first):
    repo.hand_over(close={"flaky-ci": "Fixed."})
    last = repo.hand_over()

    repo.write_handover(follows=[last], open={"flaky-ci": "Again."})
    assert repo.commit_all().refused_by == ["reused-key"]

    repo.write_handover(follows=[last], open={"flaky-ci": " (reopened): Again."})
    repo.commit_all().ok()


def test_a_bad_handover_is_named_by_file_and_line(repo, first):
    repo.write_handover(follows=[first], open={"flaky ci": "Oops."})

    result = repo.commit_all()

    assert result.refused_by == ["bad-handover"]
    assert "handovers/by-hand.md:8:" in result.stderr


def test_two_files_with_one_id(repo, first):
    repo.write(f"handovers/copy/{first}.md", repo.file_of(first).read_text())

    assert repo.commit_all().refused_by == ["bad-handover"]


def test_a_link_or_a_huge_file_is_a_bad_handover(repo):
    repo.write("handovers/huge.md", "x" * 5_000_000)
    (repo.path / "handovers/link.md").symlink_to("../.handover.yaml")

    for output in (repo.handover("check").output, repo.commit_all().output):
        assert "4 MiB" in output
        assert "symbolic link" in output


def test_some_files_are_no_handovers(repo):
    for name in ("README.md", "AGENTS.md", "CLAUDE.md", "_template.md", "notes.txt"):
        repo.write(f"handovers/{name}", "Anything.")

    repo.commit_all().ok()
    assert repo.json("status")["heads"] == []


def test_handover_due_only_warns(repo):
    repo.configure("remind_after: 1\n")
    repo.hand_over()
    repo.work("none")
    assert repo.handover("check").ok().warned_by == []

    repo.work("none")
    assert repo.handover("check").ok().warned_by == ["handover-due"]


def test_the_hooks_judge_the_index_and_not_the_work_tree(repo, first):
    repo.write_handover("staged", follows=[first])
    repo.git("add", "-A")
    repo.write_handover("staged", follows=[first], open={"flaky-ci": "Still."})

    assert repo.errors() == []
    assert repo.errors("--staged") == ["dropped-thread"]
    assert repo.commit().refused_by == ["dropped-thread"]
    repo.commit(None, "-a").ok()


def test_a_file_only_noted_in_the_index_is_not_judged(repo, first):
    repo.write("handovers/half.md", "Half written")
    repo.git("add", "-N", "handovers/half.md")

    assert repo.errors("--staged") == []


def test_since_is_ignored_unless_it_is_an_ancestor(repo):
    old = repo.work("old")
    repo.switch("-c", "side")
    elsewhere = repo.work("none")
    repo.switch("main")

    for since, keys in ((old, set()), (elsewhere, {"old"}), ("f" * 40, {"old"})):
        repo.write(".handover.yaml", f"since: {since}\n")
        assert set(repo.states()) == keys


def test_removing_the_configuration_is_refused(repo):
    repo.git("rm", "-q", ".handover.yaml")

    result = repo.commit()

    assert result.refused_by == ["config-removed"]
    repo.paste(result.hint)
    assert repo.errors() == []


def test_restoring_an_erased_file_puts_it_in_the_new_folder(repo, first):
    repo.write(".handover.yaml", "directory: elsewhere\n")

    repo.paste(repo.commit_all().hint)

    repo.commit().ok()
    assert repo.file_of(first).parent.name == "elsewhere"


def test_a_stray_entry_warns_until_its_key_is_known(repo):
    repo.write("handovers/one.md", "---\nfollows: []\n---\n## Open items\n\n- `a`: Work.\n")
    assert repo.commit_all().ok().warned_by == ["stray-entry"]
    repo.hand_over()

    repo.paste(repo.handover("check", "HEAD").ok().hint)

    assert repo.json("check")["findings"] == []
