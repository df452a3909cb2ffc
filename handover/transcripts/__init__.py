"""The private archive of agents' transcripts, and reading it."""
