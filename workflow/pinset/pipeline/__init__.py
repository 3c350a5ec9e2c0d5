"""What only the workflow uses."""
