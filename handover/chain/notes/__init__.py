"""What the rules must know of the shared notes."""
