"""What each branch has that the default branch lacks, and whether that has landed. No rule reads it."""
