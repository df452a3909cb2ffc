"""What the forges have in common."""
