"""What a question names, worked out in code: to narrow a small model's choices, and to audit any model's calls."""
