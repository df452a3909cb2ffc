"""What a sparse checkout keeps off the disk."""

import os

from handover.base import shell
from handover.git import process
from handover.git.repository import Repository
from handover.system import portable


def may_be_sparse(repository: Repository) -> bool:
    """Without starting git."""
    return repository.has_state("info/sparse-checkout")


def left_out(repository: Repository, folder: str) -> dict[str, str]:
    """The blob of each plain file under the folder that git holds, and has not checked out."""
    listing = portable.decoded(process.run(repository, "ls-files", "-z", "-t", "--stage", "--", folder))
    rows = (row.partition("\t") for row in listing.split("\0") if row.startswith("S 100"))
    return {
        path: head.split()[2]
        for head, _, path in rows
        if not os.path.lexists(os.path.join(repository.top, path))
    }


def how_to_check_out(repository: Repository, folder: str) -> str:
    def is_on(name: str) -> bool:
        return process.maybe(repository, "config", "--type=bool", "--get", name) == "true"

    if not is_on("core.sparseCheckout"):
        paths = list(left_out(repository, folder))
        return shell.at_top(
            shell.command("git", "update-index", "--no-skip-worktree", "--", *paths),
            shell.command("git", "checkout-index", "--", *paths),
        )
    pattern = f"./{folder}" if is_on("core.sparseCheckoutCone") else f"/{folder}/**"
    return shell.at_top(shell.command("git", "sparse-checkout", "add", pattern))
