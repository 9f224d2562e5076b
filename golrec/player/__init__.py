"""The only place with a wall clock and keys: curses, inline ANSI and replay."""
