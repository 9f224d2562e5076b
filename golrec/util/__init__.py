"""Small shared tools that know nothing of Life."""
