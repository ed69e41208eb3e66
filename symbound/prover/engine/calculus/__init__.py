"""Derivatives, limits and intervals. Verdicts that use them rest on this."""
