"""What the table commands share."""
