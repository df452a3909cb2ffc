"""What the boot load spends its room on."""

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")

LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00Z"}


def boot(repo):
    return repo.handover("boot").ok().stdout


@pytest.mark.both_kinds
def test_nothing_is_cut_while_there_is_room_and_lines_stay_apart(repo):
    lines = [f"Line {number} of the story, with `a command`" for number in range(40)]
    repo.hand_over(open={"a": "\n".join(lines)})

    assert "\n|   ".join(lines) in boot(repo)


def test_the_last_sessions_thread_is_first_and_whole_and_stale_ones_are_one_line(repo):
    repo.note("init")
    repo.add_note("rule", "Never push on a Friday.", "--pin")
    filler = "Words that fill the room. " * 30
    old = {f"old-{number}": filler for number in range(20)}
    repo.write_handover(open=old | {"old-3": f" (due 2020-02-01): {filler}"})
    repo.commit_all(env=LONG_AGO).ok()
    repo.hand_over(open={f"new-{number}": filler for number in range(20)})
    repo.hand_over(open={"new-13": f"{filler}\nThe very end."})

    text = boot(repo)

    assert f"best first\n| new-13: {filler.strip()}\n|   The very end.\n" in text
    assert "## Threads that are stale\n| old-3 (overdue), old-0, old-1," in text
    assert "Never push on a Friday." in text


def test_work_elsewhere_shows_what_differs_keeps_a_thread_fresh_and_holds_one_that_it_closed(repo):
    repo.write_handover(open={"a": "Said once.", "b": "To do."})
    repo.commit_all(env=LONG_AGO).ok()
    repo.switch("-c", "topic")
    repo.handover("update", "a", "--append", "Only there.").ok()
    repo.hand_over(close={"b": "Done."})
    repo.switch("main")

    text, agenda = boot(repo), repo.json("next")

    assert (text.count("Said once."), "Only there." in text) == (1, True)
    assert [(one["key"], one["stale"]) for one in agenda["ready"]] == [("a", False)]
    assert [(one["key"], one["why"]) for one in agenda["held"]] == [("b", "elsewhere")]
