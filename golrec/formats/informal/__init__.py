"""The readers that must guess, since what they read has no specification. Start at `pipeline`.

Each guess that could misread a file ends in a note or an error. Add one only for a real file.
"""
