"""One module a command. Each has `register(app)`, and imports the API only when it runs."""
