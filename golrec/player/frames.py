"""The session's present as a frame, for the screen and for a recording."""

from golrec.player.session import Session
from golrec.render.frame import Frame
from golrec.render.frame_source import FrameSource, Windows
from golrec.scene.camera import Camera


class SessionFrames:
    """Trails and ages last only while time runs forward."""

    def __init__(self, session: Session, windows: Windows) -> None:
        self._session, self._generation = session, session.generation
        self._source = FrameSource(session.history, session.look, windows, camera_moves=True)

    def frame(self, camera: Camera) -> Frame:
        session = self._session
        if session.jumping and session.generation != self._generation:
            self._source.forget()
        self._generation = session.generation
        return self._source.frame(session.moment(camera))
