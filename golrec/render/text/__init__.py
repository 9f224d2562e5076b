"""Figures whose places are in characters, drawn as glyphs for terminals."""
