"""A closed thread's lesson reaches the model with the tool's own result, once."""

from real_agents.script import Say, Shell


def test_a_lesson_comes_back_when_its_file_is_read(repo, agent):
    repo.work("leeway", file="timed.py")
    repo.handover("close", "leeway", "Shipped.", "--tried", "The same leeway both ways.").ok()
    repo.hand_over()
    repo.hand_over()
    agent.install()
    read = Shell("wc -l timed.py && echo read-$((6 * 7))")

    run = agent.run(read, read, Say("Done."))

    assert [request.text.count("The same leeway both ways.") for request in run.requests] == [0, 1, 1]
    assert "read-42" in run.requests[1].news
