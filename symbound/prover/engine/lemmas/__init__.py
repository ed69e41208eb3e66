"""Lemmas: proved claims, used for any values of their variables."""
