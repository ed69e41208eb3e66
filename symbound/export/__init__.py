"""LaTeX, Markdown and plots."""
