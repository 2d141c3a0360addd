"""Sampling beside pyAgrum, and opening a table beside pandas."""

import gzip
import importlib.util
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import bngui
from benchmarks.harness import Row, best_time, repository_file


def rows(full: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for name, count in [("alarm", 100_000), ("alarm", 1_000_000), ("hepar2", 10_000), ("barley", 10_000)]:
            yield _sampling(Path(folder), name, count, with_peer=full or count <= 100_000)
        alarm = bngui.read_network(repository_file("alarm"))
        path = Path(folder) / "cases.csv"
        for count, missing in [(100_000, 0.0), (100_000, 0.3), *([(1_000_000, 0.0)] if full else [])]:
            bngui.write_data(bngui.sample(alarm, count, missing=missing, seed=1), path)
            yield _opening(f"open a CSV: alarm, {count:,} × 37, {missing:.0%} missing", path)
        numbers = np.random.default_rng(1).normal(size=(100_000, 37)).round(4)
        pd.DataFrame(numbers).add_prefix("x").to_csv(path, index=False)
        yield _opening("open and discretise a CSV: 100,000 × 37 measurements", path)


def _sampling(folder: Path, name: str, count: int, with_peer: bool) -> Row:
    job = f"sample {count:,} rows: {name}"
    draw = partial(bngui.sample, bngui.read_network(repository_file(name)), count, seed=1)
    draw()
    seconds = best_time(draw)
    if not with_peer:
        return Row(job, seconds, note="pyAgrum is timed in the full run")
    if importlib.util.find_spec("pyagrum") is None:
        return Row(job, seconds, note="pyAgrum is not installed")
    import pyagrum

    path = folder / f"{name}.bif"
    path.write_bytes(gzip.decompress(repository_file(name).read_bytes()))
    network = pyagrum.loadBN(str(path))
    peer_seconds = best_time(lambda: pyagrum.BNDatabaseGenerator(network).drawSamples(count))
    return Row(job, seconds, "pyAgrum", peer_seconds, speedup=20)


def _opening(job: str, path: Path) -> Row:
    seconds, peer_seconds = (best_time(partial(read, path), 1.5) for read in (bngui.read_data, pd.read_csv))
    # pandas reads text more than twice as fast if pyarrow is installed, as it is beside PyBNesian.
    note = "pandas with pyarrow" if importlib.util.find_spec("pyarrow") else "pandas without pyarrow"
    return Row(job, seconds, "pandas.read_csv", peer_seconds, speedup=0.5, note=note)
