"""GIF's LZW coding at any code size, which Pillow's C encoder has but its GIF writer hides."""

import tempfile
import threading
from contextlib import ExitStack

import numpy as np
from PIL import Image

from golrec.util.arrays import Bytes


def code_size(colors: int) -> int:
    return max(2, (colors - 1).bit_length())


class Coder(ExitStack):
    """Several threads may use it at once. Close it afterwards."""

    def __init__(self) -> None:
        super().__init__()
        self._own = threading.local()

    def encode(self, pixels: Bytes, bits: int) -> bytes:
        """The code size, the data in sub-blocks, and the block that ends them."""
        # Pillow lets other threads run only while it encodes straight into a file.
        if not hasattr(self._own, "file"):
            self._own.file = self.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        file, size = self._own.file, (pixels.shape[1], pixels.shape[0])
        image = Image.frombuffer("L", size, np.ascontiguousarray(pixels), "raw", "L", 0, 1)
        encoder = Image._getencoder("L", "gif", ("L", bits, 0))
        encoder.setimage(image.im, (0, 0, *size))
        file.seek(0)
        if encoder.encode_to_file(file.fileno(), 1 << 16) < 0:
            raise OSError("Pillow's GIF encoder failed")
        length = file.tell()
        file.seek(0)
        data: bytes = file.read(length)
        return bytes([bits]) + data + b"\0"
