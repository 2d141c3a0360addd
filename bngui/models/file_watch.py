"""Noticing that another program has written a file."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

_QUIET_MS = 300  # a program saves in several writes


class FileWatch(QObject):
    """`touched` fires when the file at `path` may hold something else, and once when watching begins."""

    touched = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path = ""
        self._watcher: QFileSystemWatcher | None = None
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._settled)

    def follow(self, path: str) -> None:
        """Watch `path` from now on, or with "" nothing."""
        self.path = path
        self._quiet.stop()
        if self._watcher is not None:
            self._watcher.deleteLater()
            self._watcher = None
        if path:
            self._watcher = QFileSystemWatcher([str(Path(path).parent)], self)
            self._watcher.fileChanged.connect(self._stirred)
            self._watcher.directoryChanged.connect(self._folder_changed)
            self._stirred()

    def _stirred(self) -> None:
        self._quiet.start()

    def _folder_changed(self) -> None:
        # Many programs save by putting a new file in the old one's place, which ends the watch on it.
        if self._watcher is not None and not self._watcher.files():
            self._stirred()

    def _settled(self) -> None:
        if self._watcher is not None and (self._watcher.files() or self._watcher.addPath(self.path)):
            self.touched.emit()
