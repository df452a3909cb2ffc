from machines import Machine, play


def test_two_homes_sync_through_the_forge_and_a_wrong_password_is_not_shown(lead, plain, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")
    lead.api("POST", "/user/repos", name="handovers", private=True)
    url = lead.remote(f"{lead.name}/handovers")
    plain.commit("Begin").ok()
    desk, laptop = Machine(plain, "desk"), Machine(plain, "laptop")

    refused = desk.handover("sync", url.replace(lead.token, "wrong-password"))
    play([desk, laptop], url, seed=7, steps=20)

    assert (refused.code, "can't fetch" in refused.stderr) == (2, True)
    assert "wrong-password" not in refused.output
    assert lead.token not in desk.handover("sync").ok().output
