"""Pictures and logos as patterns."""

import io

import numpy as np
import pytest
from helpers.oracle import GLIDER
from PIL import Image, ImageDraw

from golrec import GolrecError, formats
from golrec.formats.picture import cells_from_coverage
from golrec.util.geometry import Box

CLEAR = (0, 0, 0, 0)


def saved(image, kind="PNG", **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def places(cells):
    return set(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))


def read(data, **options):
    return places(formats.read(data, **options).body)


def glider(mode, ground, ink, size=(8, 8)):
    image = Image.new(mode, size, ground)
    for place in GLIDER:
        image.putpixel(place, ink)
    return image


def logo(ground, first, second, letter):
    """A disc with a ring in it, beside a triangle."""
    image = Image.new("RGBA", (1200, 600), ground)
    draw = ImageDraw.Draw(image)
    draw.ellipse((50, 50, 550, 550), first)
    draw.ellipse((170, 170, 430, 430), outline=letter, width=70)
    draw.polygon([(650, 520), (900, 80), (1150, 520)], second)
    return image


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "JPEG"])
@pytest.mark.parametrize("ink", [0, 255])
def test_the_rarer_tone_is_alive(kind, ink):
    data = saved(glider("L", 255 - ink, ink), kind, quality=95)
    assert read(data) == GLIDER
    with pytest.raises(GolrecError, match="picture cannot be read"):
        read(data[:30])


@pytest.mark.parametrize("ink", ["black", "white", "yellow", "#ff000060"])
@pytest.mark.parametrize("side", [3, 80])
def test_transparent_pixels_are_dead_however_many(ink, side):
    color = Image.new("RGBA", (1, 1), ink).getpixel((0, 0))
    assert read(saved(glider("RGBA", CLEAR, color, (side, side)))) == GLIDER
    everywhere = set(np.ndindex(side, side))
    assert read(saved(glider("RGBA", color, CLEAR, (side, side)))) == everywhere - GLIDER


def test_grid_lines_and_transparent_corners_are_dead():
    image = glider("RGBA", "white", (0, 0, 0, 255), (12, 12))
    ImageDraw.Draw(image).line((5, 0, 5, 11), "lightgray")
    image.putpixel((11, 11), CLEAR)
    assert read(saved(image)) == GLIDER


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "I;16", "RGB", "RGBA"])
def test_every_exif_orientation(mode):
    upright = np.asarray(glider("L", 0, 255, (5, 4)))
    stored = [upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1]]
    stored += [pixels.T for pixels in stored]
    for orientation, pixels in enumerate(stored, 1):
        exif = Image.Exif()
        exif[0x0112] = orientation
        assert read(saved(Image.fromarray(pixels).convert(mode), exif=exif)) == GLIDER


@pytest.mark.parametrize("colors", [("navy", "yellow"), ("gold", "navy"), ("black", "orange")])
@pytest.mark.parametrize(("ground", "kind"), [("white", "PNG"), ("white", "JPEG"), (CLEAR, "PNG")])
def test_a_logo_keeps_its_shapes(ground, kind, colors):
    image = logo(ground, *colors, colors[1]).resize((400, 200), Image.Resampling.LANCZOS)
    data = saved(image.convert("RGB") if kind == "JPEG" else image, kind)
    cells = formats.read(data, columns=60).body.to_grid(Box(0, 0, 60, 30))
    shapes = logo("black", "white", "white", "black").convert("L")
    share = np.asarray(shapes).reshape(30, 20, 60, 20).mean((1, 3)) / 255
    assert cells[share > 0.8].all() and not cells[share < 0.2].any()


def test_the_grey_part_of_a_logo_is_ink_too():
    tones = np.full((100, 300), 255, np.uint8)
    tones[20:80, 20:100], tones[20:80, 200:240] = 0, 170
    cells = read(saved(Image.fromarray(tones), "PNG"), columns=30)
    assert cells == {(x, y) for x in [*range(2, 10), *range(20, 24)] for y in range(2, 8)}


def test_columns_scale_and_invert_swaps():
    data = saved(glider("L", 255, 0, (4, 3)))
    doubled = {(x, y) for x, y in np.ndindex(8, 6) if (x // 2, y // 2) in GLIDER}
    assert read(data, columns=8) == doubled
    assert read(data, columns=8, invert=True) == set(np.ndindex(8, 6)) - doubled


def test_thin_strokes_survive_shrinking():
    coverage = np.zeros((100, 100))
    coverage[42] = 1
    assert places(cells_from_coverage(coverage, 10)) == {(x, 4) for x in range(10)}


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"3o!", {"columns": 9}, "--columns is for a picture"),
        (b"3o!", {"invert": True}, "--invert is for a picture"),
        (saved(glider("L", 255, 0)), {"columns": 10**12}, "past the limit"),
        (saved(glider("L", 255, 0)), {"columns": 0}, "at least 1"),
        (saved(glider("L", 9, 9)), {}, "single tone"),
        (saved(glider("RGBA", CLEAR, (9, 9, 9, 0))), {}, "wholly transparent"),
    ],
    ids=range(6),
)
def test_refusals(data, options, cause):
    with pytest.raises(GolrecError, match=cause):
        read(data, **options)


def test_a_large_picture_keeps_its_shape_when_scaled():
    image = glider("L", 255, 0, (8, 4)).resize((4000, 2000), Image.Resampling.NEAREST)
    assert read(saved(image), columns=8) == GLIDER
