"""Values, optima and sample sizes of a bound."""
