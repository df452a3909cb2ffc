"""A commit's message: reading it, and its rules. Nothing here does I/O."""
