"""A scene and the analysis of its pattern in, a complete Timeline out."""
