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
from abc import abstractmethod
from contextlib import suppress
from math import ceil
from pathlib import Path

from golrec.exporters.base import Clock, Exporter, Setup, ShownFrame
from golrec.exporters.yuv import YuvPicture
from golrec.util.errors import JobError
from golrec.util.files import is_closed_pipe

_INSTALL = (
    "install it with: pip install imageio-ffmpeg (golrec's `video` extra), or apt install ffmpeg"
)
# Newer versions take these tags from the frames, and older ones from their arguments.
_TAG_FRAMES = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
_TAGS = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"
_SLOWEST_RATE = 24  # frames a second that social sites take
_LONGEST_AT_THAT_RATE = 600  # seconds; past this, repeats would take too long to encode
_KEYFRAME_EVERY = 250  # frames, without their repeats
_PIPE_BYTES = 1 << 20
_LONGEST_COMPLAINT = 400  # bytes of ffmpeg's that an error quotes
_REFERENCES = 4  # earlier frames that H.264 may copy from; more would pass level 4 at 1080p
_MOST_B_FRAMES = 16  # in a row
# Cells have hard edges and move by whole pixels, so x264 need not look ahead, blend or smooth.
_FOR_CELLS = (
    "scenecut=0:b-adapt=0:sync-lookahead=0:weightp=0:weightb=0:subme=0:no-deblock=1:"
    "mixed-refs=1:b-pyramid=none:pbratio=1"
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

    @abstractmethod
    def settings(self, repeats: int) -> str:
        """Return the encoder's arguments, where each frame comes so many times in a row."""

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
        self._picture = picture = YuvPicture(setup.figure.box, setup.canvas.palette)
        self.clock, timeline = Clock(setup.fps), setup.figure.timeline
        is_long = timeline.seconds * timeline.plays > _LONGEST_AT_THAT_RATE
        repeats = 1 if is_long else ceil(_SLOWEST_RATE / setup.fps)
        rate = setup.fps.limit_denominator(_LARGEST_TERM // ceil(setup.fps * repeats))
        filters = _TAG_FRAMES
        if repeats > 1:
            filters += f",fps={rate * repeats}"  # ffmpeg repeats a frame without copying it
        arguments = (
            f"-v error -y -f rawvideo -pix_fmt {picture.layout} "
            f"-s {picture.box.width}x{picture.box.height} -framerate {rate} -i - -vf {filters} "
            f"-c:v {self.codec} -g {_KEYFRAME_EVERY * repeats} {_TAGS} {_REPRODUCIBLE} "
            f"{self.settings(repeats)}"
        )
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._process = subprocess.Popen(
            [_ffmpeg() or "ffmpeg", *arguments.split(), f"file:{path}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            # Ctrl-C ends a recording, which ffmpeg must live to finish.
            start_new_session=True,
            creationflags=_WINDOWS_NEW_PROCESS_GROUP if sys.platform == "win32" else 0,
        )
        if sys.platform == "linux" and self._process.stdin:
            import fcntl

            with suppress(OSError):  # a wider pipe only saves time
                fcntl.fcntl(self._process.stdin, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def add(self, shown: ShownFrame) -> None:
        assert self._process.stdin
        self._picture.update(shown.drawing)
        try:
            for _ in range(self.clock.advance(shown.seconds)):
                self._process.stdin.write(self._picture.data.data)
        except OSError as error:
            raise (self._failure() if is_closed_pipe(error) else error) from None

    def finish(self) -> None:
        self._process.communicate()
        self._log.seek(0, os.SEEK_END)
        # Some versions exit with 0 after a failed write, and only say so.
        if self._process.returncode or self._log.tell() or not self.path.stat().st_size:
            raise self._failure()

    def _failure(self) -> JobError | OSError:
        status = self._process.wait()
        if sys.platform != "win32" and status == -signal.SIGXFSZ:
            return OSError(errno.EFBIG, os.strerror(errno.EFBIG))  # as any other output would say
        self._log.seek(0)
        complaint = self._log.read(_LONGEST_COMPLAINT).decode(errors="replace")
        said, _, _ = complaint.strip().partition("\n")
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

    def settings(self, repeats: int) -> str:
        # Cells recur: in a short loop after all its frames, and in ash after two. Where repeats
        # would push that frame out of the references, they are B-frames, which cost more time.
        frames = self.setup.figure.timeline.frames
        period = frames if frames <= _REFERENCES else 2
        between = min(repeats - 1, _MOST_B_FRAMES) if (period - 1) * repeats >= _REFERENCES else 0
        return (
            f"-qp 23 -preset veryfast -refs {_REFERENCES} -bf {between} -x264-params {_FOR_CELLS} "
            "-movflags +faststart -f mp4"
        )


class Webm(Video):
    """The exporter of VP9 video."""

    codec = "libvpx-vp9"

    def settings(self, repeats: int) -> str:
        # Real time is four times as quick. Its quicker settings make a file larger by half.
        return "-crf 29 -b:v 0 -deadline realtime -cpu-used 4 -auto-alt-ref 0 -f webm"
