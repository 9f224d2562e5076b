"""Mixing, reading and writing single colours."""

from golrec.util.values import Color


def mix(start: Color, end: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def from_hex(digits: str) -> Color:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def css(color: Color) -> str:
    return "#" + bytes(color).hex()
