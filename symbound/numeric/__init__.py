"""Rigorous enclosures and high-precision evaluation."""
