from real_agents.drivers.driver import Driver
from real_agents.model import URL
from real_agents.script import Call


class Copilot(Driver):
    name = "copilot"
    tool_name = "handover-{}"
    transcript_files = ".copilot/session-state/*/events.jsonl"
    # With a model that takes no time, it may write no transcript until after its last hook.
    pause = 0.6

    def set_up(self):
        self.write(".copilot/config.json", {"trustedFolders": [str(self.repo.path)]})

    def variables(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "made-up",
            "COPILOT_MODEL": "mock",
            "COPILOT_AUTO_UPDATE": "false",
        }

    def arguments(self, prompt):
        return ["-p", prompt, "--allow-all-tools"]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run a command", "initial_wait": 60})

    def todos(self, items):
        rows = ", ".join(
            f"('todo-{number}', '{text}', '{status.replace('completed', 'done')}')"
            for number, (text, status) in enumerate(items.items())
        )
        query = f"INSERT OR REPLACE INTO todos (id, title, status) VALUES {rows}"
        return Call("sql", {"description": "Keep the todo list", "query": query})
