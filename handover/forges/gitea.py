"""Gitea, whose Actions take GitHub's workflows and send events of the same shape."""

from pathlib import Path

from handover.forges.github import GitHub


class Gitea(GitHub):
    variable = "GITEA_ACTIONS"
    job_file = ".gitea/workflows/handover.yml"
    job_patterns = (".gitea/workflows/*.y*ml",)
    advice = "On Gitea, require the status `handover / handover (pull_request)`, or the job only reports."
    hosts = r"gitea\..+|codeberg\.org"
    request_page = "pulls/{}"
    keeps_a_lone_message = False

    def job_path(self, top: Path) -> str:
        """Once its own folder is there, Gitea runs no workflow from GitHub's."""
        uses_githubs = not (top / self.job_file).parent.is_dir() and any(top.glob(GitHub.job_patterns[0]))
        return GitHub.job_file if uses_githubs else self.job_file

    def hook_slot(self, folder: Path, name: str) -> Path | None:
        """`gitea admin regenerate hooks` rewrites the hook itself, which runs every file in this folder."""
        return folder / f"{name}.d/handover" if (folder / f"{name}.d/gitea").is_file() else None


FORGE = Gitea()
