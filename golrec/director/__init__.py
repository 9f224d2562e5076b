"""Looks ahead, and decides view, camera, start and length: the Plan."""
