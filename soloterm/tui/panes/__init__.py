"""The panes. They only show and select: every change is a line that they hand to the app."""
