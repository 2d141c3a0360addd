"""Starting Qt from the command, and saying what is missing if it cannot start."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bngui.core.errors import BnguiError

if TYPE_CHECKING:
    from PySide6.QtCore import QMessageLogContext, QtMsgType
    from PySide6.QtWidgets import QApplication

_INSTALL = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
# On Windows, Qt's offscreen platform sees none of the system's fonts, and the native one needs no display.
_WINDOWLESS_PLATFORM = "windows" if sys.platform == "win32" else "offscreen"
_NO_DISPLAY = "Start it from a desktop, or use a subcommand, which needs no display (see bngui --help)."


@contextmanager
def explaining_missing_libraries() -> Iterator[None]:
    """Importing Qt fails if the system lacks a library that it is linked to."""
    try:
        yield
    except ImportError as error:
        if "PySide6" not in (error.path or ""):
            raise
        raise BnguiError(_lacking(error)) from None


def start_qt(display: bool) -> QApplication:
    """The application object. Without `display` it can draw to files, but shows no window."""
    if display and sys.platform == "linux":
        if not any(map(os.environ.get, _DISPLAY_VARIABLES)):
            raise BnguiError(
                f"The window needs a display, but DISPLAY and WAYLAND_DISPLAY are unset. {_NO_DISPLAY}"
            )
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    if isinstance(running := QApplication.instance(), QApplication):
        return running
    usual = qInstallMessageHandler(_explain_failure)
    app = QApplication(["bngui"] if display else ["bngui", "-platform", _WINDOWLESS_PLATFORM])
    qInstallMessageHandler(usual)
    return app


def _lacking(error: Exception) -> str:
    advice = _INSTALL if sys.platform == "linux" else "Update the system, and install bngui again."
    return f"Qt cannot start, for lack of a system library ({error}). {advice}"


def _explain_failure(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts the process when no platform plugin starts, so this is the last chance to say why."""
    from PySide6.QtCore import QLibraryInfo, QtMsgType

    if kind != QtMsgType.QtFatalMsg:
        return
    asked = " and ".join(f"{name}={os.environ[name]}" for name in _DISPLAY_VARIABLES if os.environ.get(name))
    reason = f"Qt cannot reach the display with {asked or 'these settings'}. {_NO_DISPLAY}"
    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        reason = _lacking(error)
    click.echo(f"bngui: {reason}", err=True)
    os._exit(2)
