"""What a session reads first."""
