"""Translates the kernel's theorems into facts that a paper's steps can be confirmed from."""
