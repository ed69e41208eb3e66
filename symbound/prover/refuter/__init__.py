"""Finds points where a claim fails. The search is not trusted: `confirm` certifies what it finds."""
