"""The wiring of loading, export, convert and info."""
