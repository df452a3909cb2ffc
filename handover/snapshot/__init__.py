"""A revision, the index or the work tree, read from git into plain values."""
