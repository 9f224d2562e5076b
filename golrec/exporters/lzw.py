"""GIF's LZW coding at any code size, which Pillow's C encoder has but its GIF writer hides."""

import tempfile

import numpy as np
from PIL import Image

from golrec.arrays import Bytes

WORTH_A_THREAD = 60_000  # pixels


def code_size(colors: int) -> int:
    return max(2, (colors - 1).bit_length())


def encode(pixels: Bytes, bits: int) -> bytes:
    """The code size, the data in sub-blocks, and the block that ends them."""
    image = Image.fromarray(np.ascontiguousarray(pixels))
    if pixels.size < WORTH_A_THREAD:
        data = image.tobytes("gif", "L", bits, 0)
    else:
        # Pillow lets other threads run only while it encodes straight into a file.
        encoder = Image._getencoder("L", "gif", ("L", bits, 0))
        encoder.setimage(image.im, (0, 0, *image.size))
        with tempfile.TemporaryFile() as file:
            if encoder.encode_to_file(file.fileno(), 1 << 16) < 0:
                raise OSError("Pillow's GIF encoder failed")
            file.seek(0)
            data = file.read()
    return bytes([bits]) + data + b"\0"
