"""Keys that suit every desktop. On macOS, Qt reads "Ctrl" as Command."""

import sys
from collections.abc import Sequence

from PySide6.QtGui import QKeySequence

Standard = QKeySequence.StandardKey
Key = str | QKeySequence.StandardKey
"""Written out, as "Ctrl+L", or the desktop's own keys for a common command."""

# A Mac's keyboard has no forward Delete, and the key that it calls Delete is Backspace.
DELETE = ["Backspace", "Del"] if sys.platform == "darwin" else ["Del", "Backspace"]
# Some desktops have no standard keys for a command, or only those of a long-gone keyboard.
REDO: list[Key] = ["Ctrl+Shift+Z", "Ctrl+Y", Standard.Redo]


def key_sequences(keys: Key | Sequence[Key]) -> list[QKeySequence]:
    """Each sequence once, since Qt ignores one that it finds twice. A menu shows the first."""
    sequences: list[QKeySequence] = []
    for key in [keys] if isinstance(keys, str | Standard) else keys:
        for sequence in [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key):
            if sequence not in sequences:
                sequences.append(sequence)
    return sequences


def native(keys: str | QKeySequence) -> str:
    """For a hint: the keys as this desktop writes them, so that a Mac shows ⇧⌘A."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
