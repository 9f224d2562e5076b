"""The wiring of export, convert, info and build."""
