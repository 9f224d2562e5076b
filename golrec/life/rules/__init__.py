"""Rules as values, and their notations."""
