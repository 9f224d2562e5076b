"""Extensions for docs tools. Only these modules import such a tool, and only it loads them."""

from pathlib import Path

STYLESHEET = Path(__file__).with_name("static") / "golrec.css"
