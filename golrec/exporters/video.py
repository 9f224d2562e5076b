"""MP4 and WebM, piped to ffmpeg.

imageio's own writer is not used: it can leave an empty file without raising, and it offers no
way to learn ffmpeg's exit status. Its companion package still supplies the program.
"""

import errno
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from math import ceil
from pathlib import Path

from golrec.exporters.base import Clock, Exporter, Setup, ShownFrame
from golrec.render.colormap import Colormap
from golrec.util.arrays import extent, reframed
from golrec.util.errors import InputError, JobError
from golrec.util.files import is_closed_pipe
from golrec.util.geometry import Box

_INSTALL = (
    "install it with: pip install imageio-ffmpeg (golrec's `video` extra), or apt install ffmpeg"
)
# Given a palette, some versions convert by BT.601 whatever they are told; others tag nothing.
_TO_BT709 = (
    "format=rgba,scale=out_color_matrix=bt709:flags=area+accurate_rnd+bitexact,format={},"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
)
_WINDOWS_NEW_PROCESS_GROUP = 0x200
_LARGEST_TERM = 1_000_000  # of a rate's fraction, in ffmpeg
# The bytes vary with the thread count, and would otherwise hold a version and a random id.
_REPRODUCIBLE = "-threads 2 -fflags +bitexact -flags:v +bitexact -map_metadata -1"


def _ffmpeg() -> str | None:
    with suppress(ImportError, RuntimeError):
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    return shutil.which("ffmpeg")


class Video(Exporter):
    """An exporter that pipes its frames to ffmpeg."""

    codec: str
    settings: str

    @classmethod
    def check_machine(cls) -> None:
        program = _ffmpeg()
        if program is None:
            raise JobError(f"video needs ffmpeg; {_INSTALL}")
        try:
            listing = subprocess.run(
                [program, "-hide_banner", "-encoders"],
                capture_output=True,
                stdin=subprocess.DEVNULL,
            )
        except OSError as error:
            raise JobError(f"ffmpeg cannot be run ({error.strerror}); {_INSTALL}") from None
        if cls.codec.encode() not in listing.stdout:
            raise JobError(f"video needs an ffmpeg with the encoder {cls.codec}; {_INSTALL}")

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        canvas = setup.canvas
        self._box = Box(0, 0, canvas.figure.width, canvas.figure.height).snapped(
            2
        )  # as 4:2:0 demands
        self._clock = Clock(setup.fps)
        self._palette = b"".join(
            bytes([*color[::-1], 255 if index or not canvas.palette.transparent else 0])
            for index, color in enumerate(canvas.palette.colors)
        ).ljust(1024, b"\0")
        rate = setup.fps.limit_denominator(_LARGEST_TERM // ceil(setup.fps))
        layout = "yuva420p" if canvas.palette.transparent else "yuv420p"
        arguments = (
            f"-v error -y -f rawvideo -pix_fmt pal8 -s {self._box.width}x{self._box.height} "
            f"-framerate {rate} -i - -vf {_TO_BT709.format(layout)} -c:v {self.codec} "
            f"{_REPRODUCIBLE} {self.settings}"
        )
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._process = subprocess.Popen(
            [_ffmpeg() or "ffmpeg", *arguments.split(), f"file:{path}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            # Ctrl-C ends a recording, which ffmpeg must live to finish.
            start_new_session=True,
            creationflags=_WINDOWS_NEW_PROCESS_GROUP * (sys.platform == "win32"),
        )

    def add(self, shown: ShownFrame) -> None:
        assert self._process.stdin
        pixels = shown.drawing.pixels
        data = reframed(pixels, extent(pixels), self._box).tobytes() + self._palette
        try:
            for _ in range(self._clock.advance(shown.seconds)):
                self._process.stdin.write(data)
        except OSError as error:
            raise (self._failure() if is_closed_pipe(error) else error) from None

    def finish(self) -> None:
        self._process.communicate()
        self._log.seek(0, 2)
        # Some versions exit with 0 after a failed write, and only say so.
        if self._process.returncode or self._log.tell() or not self.path.stat().st_size:
            raise self._failure()

    def _failure(self) -> JobError | OSError:
        status = self._process.wait()
        if sys.platform != "win32" and status == -signal.SIGXFSZ:
            return OSError(errno.EFBIG, os.strerror(errno.EFBIG))  # as any other output would say
        self._log.seek(0)
        said = self._log.read(400).decode(errors="replace").strip().partition("\n")[0]
        ending = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        return JobError(f"ffmpeg failed: {said or ending}")

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError, ValueError):
            self._process.communicate()
        self._log.close()


class Mp4(Video):
    """The exporter of H.264 video."""

    codec = "libx264"
    settings = "-crf 18 -preset fast -tune animation -movflags +faststart -f mp4"

    @classmethod
    def check(cls, colormap: Colormap) -> None:
        if colormap.look.transparent:
            raise InputError("MP4 cannot be --transparent; WebM, WebP, APNG, GIF and SVG can")


class Webm(Video):
    """The exporter of VP9 video."""

    codec = "libvpx-vp9"
    settings = "-crf 24 -b:v 0 -cpu-used 4 -auto-alt-ref 0 -f webm"
