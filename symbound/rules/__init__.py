"""Derived rules."""
