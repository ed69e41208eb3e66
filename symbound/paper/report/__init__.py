"""What the check of a paper found, and its page."""
