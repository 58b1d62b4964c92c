"""What covers the panes for a moment. These are no modal screens, which lose keys."""
