"""`golrec preview`: an animation in a browser, drawn on demand and loaded anew at each save."""
