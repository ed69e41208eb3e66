"""Which rule to try on a goal. Nothing here is trusted: a proof is made of the rules alone."""
