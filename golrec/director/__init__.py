"""A scene and the analysis of its pattern in, panels with complete timelines out."""
