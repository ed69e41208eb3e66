"""Reading a paper into claims, and giving each step a status."""
