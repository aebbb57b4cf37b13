"""Claude's proposals for the model. Each is checked here, then meets the same validator as Strata's own."""
