"""Themes; cells to palette indices; indices to pixels; indices to glyphs."""
