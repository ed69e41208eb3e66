"""Values, optima and sample sizes of bounds."""
