"""`golrec replay`, which shares only the terminal with the live player."""
