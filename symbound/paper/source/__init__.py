"""From files to a document: its prose, its formulas and its declarations."""
