"""Decides scalar claims. Knows nothing of probability."""
