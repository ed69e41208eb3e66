"""Arguments in, results out. The only code that prints."""
