"""Doors from documentation tools. Only these modules import them, and only they load these."""

from pathlib import Path

STYLESHEET = Path(__file__).with_name("static") / "golrec.css"
