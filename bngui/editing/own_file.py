"""A document's own file, and noticing that somebody else has written to it."""

import hashlib
import itertools
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class OwnFile:
    """The `.bngui` file that Save writes to.

    Attributes
    ----------
    path
        Where it is.
    digest
        A hash of its bytes when this window last read or wrote it. A time of change would not do: some
        file systems round it to two seconds, and a syncing program may touch a file that it leaves as it is.
    """

    path: Path
    digest: str

    @classmethod
    def as_it_is(cls, path: Path) -> "OwnFile":
        return cls(path, _digest(path))

    def has_changed(self) -> bool:
        """Whether saving would overwrite something else than what was read. A deleted file has nothing."""
        return _digest(self.path) not in (self.digest, "")

    def free_path(self) -> Path:
        """A name for a second version beside the file, such as ``lecture (2).bngui``."""
        packed = ".gz" if self.path.suffix.lower() == ".gz" else ""
        plain = self.path.with_suffix("") if packed else self.path
        names = (f"{plain.stem} ({number}){plain.suffix}{packed}" for number in itertools.count(2))
        return next(path for path in map(self.path.with_name, names) if not path.exists())


def _digest(path: Path) -> str:
    """Empty if there is no file to read; whoever reads or writes it next will say why."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
