"""What the operator allows, and what a person is asked."""
