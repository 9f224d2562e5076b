"""`golrec build`: the manifest, the lock file and the gallery."""
