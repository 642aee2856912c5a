"""Games in the terminal: stored ones replayed, and new ones played by a person."""
