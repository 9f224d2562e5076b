"""The ways to run a rule. `World` chooses among them."""
