"""What is judged when."""
