"""From panels to a figure of layers and its frames, and from those to pixels, vectors or glyphs."""
