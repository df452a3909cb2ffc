import json

from real_agents.drivers.driver import Driver
from real_agents.model import URL
from real_agents.script import Call, Say, Shell


class Gemini(Driver):
    name = "gemini"
    tool_name = "mcp_handover_{}"
    transcript_files = ".gemini/tmp/*/chats/session-*.jsonl"
    resume = ("--resume", "latest")

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.write(".gemini/settings.json", settings)
        self.write(".gemini/trustedFolders.json", {str(self.repo.path): "TRUST_FOLDER"})

    def variables(self):
        return {"GEMINI_API_KEY": "made-up", "GOOGLE_GEMINI_BASE_URL": URL}

    def arguments(self, prompt):
        # The default model is offered no todo tool.
        return ["-m", "gemini-2.5-flash", "--yolo", "-p", prompt]

    def compact(self):
        path = self.home / ".gemini/settings.json"
        usual = path.read_text()
        self.write(path, json.loads(usual) | {"model": {"compressionThreshold": 1e-7}})
        self.run(Shell("seq 2000"), Say("Done."))
        self.run(Shell("seq 2000"), Say("Done."), options=self.resume)
        self.write(path, usual)

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def todos(self, items):
        return Call(
            "write_todos", {"todos": [{"description": text, "status": s} for text, s in items.items()]}
        )
