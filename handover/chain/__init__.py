"""The links between handovers, the state of each thread, and the rules. Nothing here does I/O."""
