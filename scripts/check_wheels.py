"""Check that installing bngui needs no compiler on any system that the README names.

An installer takes the newest version that `pyproject.toml` allows, even if that has no wheel for the system.
So it is not enough that some choice of wheels exists: the versions that would be chosen must have them.
"""

import os
import subprocess
import sys
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = {
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:-1],  # numba left Intel Macs before Python 3.14
    "x86_64-manylinux_2_34": PYTHONS,
}
OLDEST_MACOS = "13.0"


def uv(*arguments: str, requirements: str = "") -> str:
    """What uv prints. Its complaint, if it fails, ends the script."""
    done = subprocess.run(
        ["uv", "--quiet", "--no-python-downloads", *arguments, "--python", sys.executable],
        cwd=Path(__file__).parent.parent,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        input=requirements,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"uv {' '.join(arguments)}\n{done.stderr}")
    return done.stdout


def main() -> None:
    chosen_by_uv_run = uv("export", "--no-hashes", "--no-emit-project")
    for system, pythons in SYSTEMS.items():
        for python in pythons:
            resolve = ("pip", "compile", "--python-platform", system, "--python-version", python)
            chosen_by_pip = uv(*resolve, "pyproject.toml")
            for chosen in (chosen_by_pip, chosen_by_uv_run):
                uv(*resolve, "--only-binary", ":all:", "-", requirements=chosen)
        print(f"{system}: wheels for Python {pythons[0]} to {pythons[-1]}")


if __name__ == "__main__":
    main()
