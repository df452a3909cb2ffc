"""Commands that people try and that don't exist, with the one that does the job."""

_INSTEAD = {
    "add start begin create": ("to start a thread, use `open`", "open KEY 'Its state'"),
    "reopen": ("to bring back a closed thread, use `open --reopen`", "open KEY 'Why it is back' --reopen"),
    "done finish resolve complete drop delete remove rm": (
        "to end a thread, use `close`",
        "close KEY 'What closed it'",
    ),
    "rename mv move fold": (
        "a key never changes, but `close --into` folds a thread into a new one",
        "close OLD --into NEW",
    ),
    "edit set reword append": ("to change a thread, use `update`", "update KEY 'Its state now'"),
    "assign claim": ("to take a thread, use `update --owner`", "update KEY --owner NAME"),
    "list ls": ("to list the threads, use `threads`", "threads"),
    "todo ready pick": ("to see what can be worked on, use `next`", "next"),
    "find grep": ("to look for words, use `search`", "search WORDS"),
    "diff changelog": ("to see what changed, use `changes`", "changes"),
    "history": ("`log` lists the handovers, and `thread KEY` tells one thread's story", "log"),
    "resume continue": ("to see where the last session stopped, use `boot`", "boot"),
    "write save commit": ("to write a handover, use `new`", "new -m 'A title' --commit"),
}

# For each guess, what to say and the command's words.
GUESSES = {word: answer for words, answer in _INSTEAD.items() for word in words.split()}
