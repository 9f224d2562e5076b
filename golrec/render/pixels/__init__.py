"""Figures whose places are in pixels, drawn as rasters or as vectors."""
