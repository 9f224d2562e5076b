"""Clips: frames that another program made, from Python, from a pipe or from files."""
