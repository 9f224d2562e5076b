"""A picture as a pattern: what stands out from its ground is alive."""

import warnings
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from golrec.formats.document import JPEG_SIGNATURE, Document
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import InputError, warn

# For each EXIF orientation: whether to swap left and right, and then the turns to the left.
_ORIENTATIONS = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3)}
_ORIENTATIONS |= {7: (True, 3), 8: (False, 1)}
_PIXELS_PER_CELL, _DETAIL = 8, 2000  # across; more of either would only cost time
_AVERAGING = Image.Resampling.BOX

_CUT_OUT_SHARE = 0.05  # less transparency than this is a card's rounded corners, not the ground
_CONTRAST = 48  # tones or colours closer than this, of 255, are shading, noise or grid lines
_SPARED_BITS = 3  # colours are compared in a table, without this many bits of each channel
_FLOOD_TURNS = 3  # enough corners to get through the stroke of any letter
_SMOOTH_SIDE = 64  # a smaller picture is drawn pixel by pixel; a larger may have blurred edges
_BLUR = 3  # pixels
_SAMPLE = 100_000  # pixels that are enough to find a typical colour


def read(data: bytes, columns: int | None = None, invert: bool = False) -> Document:
    image = Image.fromarray(_upright_rgba(data))
    size = _scaled_size(image.size, columns)  # refuses a size past the limit before any work
    if (finest := max(size[0] * _PIXELS_PER_CELL, _DETAIL)) < image.width:
        image = image.resize((finest, max(1, finest * size[1] // size[0])), _AVERAGING)
    lossy = data.startswith(JPEG_SIGNATURE)
    if not lossy and getattr(Image.open(BytesIO(data)), "is_animated", False):
        warn("only the first frame of the animation is taken; frames:FILE shows them all")
    shares = _ink_coverage(image, lossy, is_logo=columns is not None)
    coverage = np.rint(shares * np.float32(255)).astype(np.uint8)
    return Document("picture", cells_from_coverage(coverage, columns, invert))


def _upright_rgba(data: bytes) -> Bytes:
    """Return the pixels of the first frame, turned as its EXIF orientation says."""
    import imageio.v3 as iio  # here, since text:WORDS needs this module but not imageio

    file: Any
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            iio.imopen(data, "r", plugin="pillow") as file,
        ):
            facts = file.properties(index=0)
            limits.check(facts.shape[0] * facts.shape[1], limits.CANVAS_PIXELS, "pixels")
            is_deep = facts.dtype.itemsize > 1  # converting would clip 16 bits to 8
            pixels = file.read(index=0, mode=None if is_deep else "RGBA")
            metadata = file.metadata(index=0, exclude_applied=False)
    except InputError:
        raise
    except Exception as error:  # decoders raise many types for a damaged file
        is_huge = isinstance(error.__cause__, Image.DecompressionBombError)
        cause = "it has too many pixels" if is_huge else "it is damaged or cut short"
        raise InputError(f"the picture cannot be read: {cause}") from None
    if is_deep:
        gray = np.array(pixels / max(pixels.max(), 1) * 255, np.uint8)
        alpha = (pixels != metadata.get("transparency", -1)) * np.uint8(255)
        pixels = np.dstack([gray, gray, gray, alpha])
    # imageio's own `rotate` mirrors the wrong axis when it also converts the mode.
    is_mirrored, turns = _ORIENTATIONS.get(metadata.get("Orientation", 1), (False, 0))
    return np.asarray(np.rot90(pixels[:, ::-1] if is_mirrored else pixels, turns))


def cells_from_coverage(coverage: Bytes, columns: int | None = None, invert: bool = False) -> Cells:
    """Return cells, `columns` across, from how much of each pixel ink covers, up to 255."""
    height, width = coverage.shape
    size = _scaled_size((width, height), columns)
    shades = np.asarray(Image.fromarray(coverage).resize(size, _AVERAGING))
    # Shrunken strokes may nowhere fill half a cell, and must not vanish for that.
    alive = shades > (min(127, _threshold(shades)) if size[0] < width else 127)
    return Cells.from_grid(~alive if invert else alive)


def _scaled_size(size: tuple[int, int], columns: int | None) -> tuple[int, int]:
    if columns is None:
        return size
    if columns < 1:
        raise InputError("--columns must be at least 1")
    rows = max(1, (2 * columns * size[1] + size[0]) // (2 * size[0]))
    limits.check(columns * rows, limits.GRID_CELLS, "cells in the picture", "use fewer --columns")
    return columns, rows


def _ink_coverage(image: Image.Image, lossy: bool, is_logo: bool) -> Array:
    """Return how much of each pixel of an RGBA image is ink, from 0 to 1."""
    pixels = np.asarray(image)
    alpha = pixels[..., 3]
    if not alpha.any():
        raise InputError("the picture is wholly transparent, so it holds no pattern")
    opaque = alpha > alpha.max() // 2
    tones = _tones(pixels, opaque)
    shown = tones[opaque]
    contrast = np.ptp(shown)
    if opaque.all() and not contrast:
        raise InputError("the picture has a single tone, so it holds no pattern")
    split = _threshold(shown)
    if opaque.all() or (contrast > _CONTRAST and opaque.mean() > 1 - _CUT_OUT_SHARE):
        return _on_a_ground(pixels, tones, opaque, split, lossy, is_logo)
    covered: Array = alpha / np.float32(alpha.max())
    if contrast and shown[shown > split].mean() - shown[shown <= split].mean() > _CONTRAST:
        covered[_holes(opaque, tones <= split)] = 0
    return covered


def _tones(pixels: Array, opaque: Array) -> Array:
    red, green, blue = np.moveaxis(pixels[..., :3], 2, 0)
    gray: Array = (np.uint16(77) * red + np.uint16(150) * green + np.uint16(29) * blue) >> 8
    if np.ptp(gray[opaque]):
        return gray.astype(np.uint8)
    hue: Array = max((red, green, blue), key=lambda channel: np.ptp(channel[opaque]))
    return hue  # for the colours are all of one lightness


def _on_a_ground(
    pixels: Array, tones: Array, opaque: Array, split: int, lossy: bool, is_logo: bool
) -> Array:
    """Return the ink: the rarer of the dark and the light, and any third colour on the ground."""
    dark = tones <= split
    ink = opaque & (dark if 2 * np.count_nonzero(dark & opaque) <= opaque.sum() else ~dark)
    ground = opaque & ~ink
    ink_tone, ground_tone = (float(_typical(tones, part)) for part in (ink, ground))
    ramp = np.interp(np.arange(256), sorted((ink_tone, split + 0.5, ground_tone)), (0, 0.5, 1))
    # Tones beside the split must stay on their own side of a half when they are rounded.
    ramp += np.where(np.arange(256) > split, 0.004, -0.004)
    covered: Array = (ramp if ink_tone > split else 1 - ramp).clip(0, 1).astype(np.float32)[tones]
    covered *= opaque
    third = _pale_parts(tones, ground, ground_tone) if is_logo else np.zeros_like(ground)
    if any(np.any(pixels[..., 0] != pixels[..., channel]) for channel in (1, 2)):  # not all grey
        margin = ground & _beside(~opaque)
        ground_color = _typical(pixels, margin if margin.any() else ground)
        third |= ground & _is_third_color(pixels, ground_color, _typical(pixels, ink))
    # Lossy compression makes up colours beside the ink.
    if (third & ~_beside(ink, _BLUR) if lossy else third).any():
        covered[third] = 1
        covered[_holes(ink | third, dark)] = 0
    return covered


def _pale_parts(tones: Array, ground: Array, ground_tone: float) -> Array:
    """Return solid areas of a tone between ground and ink. Lines and soft edges are thinner."""
    pale = ground & (np.abs(tones - ground_tone) > _CONTRAST)
    return pale & _beside(~_beside(~pale, _BLUR), 2 * _BLUR)


def _typical(values: Array, where: Array) -> Array:
    step = np.count_nonzero(where) // _SAMPLE + 1
    rows = np.flatnonzero(where.any(axis=1))[::step]
    return np.median(values[rows][where[rows]], axis=0)


def _is_third_color(pixels: Array, ground: Array, ink: Array) -> Array:
    """Return which pixels are no blend of the ground and the ink in hue, which JPEG blurs."""
    levels = np.arange(0, 256, 1 << _SPARED_BITS) + (1 << _SPARED_BITS) / 2
    colors = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), -1)
    offsets = (colors - ground[:3], ink[:3] - ground[:3])
    hues, ink_hue = (offset - offset.mean(-1, keepdims=True) for offset in offsets)
    blend = (hues @ ink_hue / max(ink_hue @ ink_hue, 1)).clip(0, 1)
    far = np.linalg.norm(hues - blend[..., None] * ink_hue, axis=-1) > _CONTRAST
    third: Array = far[tuple(pixels[..., channel] >> _SPARED_BITS for channel in range(3))]
    return third


def _holes(shape: Array, dark: Array) -> Array:
    """Return where one tone of a shape is enclosed by the other, like the letters on a badge."""
    blur = _BLUR if min(shape.shape) >= _SMOOTH_SIDE else 0
    outline = _beside(~_beside(shape) if blur else ~shape, 1 + blur)
    parts = (shape & dark, shape & ~dark)
    outer = np.logical_or(*(_flooded(part, outline) for part in parts))
    # What lies within a hole in turn, like the middle of an O, is ink again.
    return np.logical_or(*(_flooded(p & ~outer, _beside(outer & ~p)) for p in parts))


def _beside(region: Array, reach: int = 1) -> Array:
    """Return `region` with the pixels within `reach` of it or of the picture's edge."""
    for _ in range(reach):
        padded = np.pad(region, 1, constant_values=True)
        region = (
            region | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
        )
    return region


def _flooded(region: Array, seeds: Array) -> Array:
    """Return the parts of `region` that hold a seed, found along rows and columns in turn."""
    reached, region = np.pad(region & seeds, 1), np.pad(region, 1)
    for _ in range(2 * _FLOOD_TURNS):
        changes = np.flatnonzero(np.diff(region.ravel(), prepend=True))
        runs = np.logical_or.reduceat(reached.ravel(), changes)
        reached = runs.repeat(np.diff(changes, append=region.size)).reshape(region.shape).T
        region = region.T
    return reached[1:-1, 1:-1]


def _threshold(tones: Array) -> int:
    """Return the split that leaves two classes of tones farthest apart, by Otsu's method."""
    counts = np.array(Image.fromarray(tones.reshape(1, -1)).histogram(), float)
    below, moment = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    weight = below * (below[-1] - below)
    return int(((moment[-1] * below - moment * below[-1]) ** 2 / np.maximum(weight, 1)).argmax())
