"""Moments to Frames of inks; one layout; and from it, pixels or glyphs."""
