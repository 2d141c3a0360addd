"""What a colour means. The look that is in use decides which colour that is."""

from enum import StrEnum


class Tone(StrEnum):
    PLAIN = "plain"
    MUTED = "muted"
    ACCENT = "accent"  # blue
    GOOD = "good"  # green
    BAD = "bad"  # red
    WARN = "warn"  # amber
    OTHER = "other"  # purple
