"""The job of `sudoku-mill augment` in plain NumPy, as a yardstick.

Usage: augment.py INPUT COPIES OUTPUT. Both files are CSV with the columns puzzle,solution. Unlike
the tool, it trusts the solutions that it is given.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Places = NDArray[np.int64]

SYMBOLS = np.frombuffer(b".123456789", np.uint8)


def shuffles(rng: np.random.Generator, items: int, *shape: int) -> Places:
    """An order of so many items, at each place of the shape."""
    return rng.permuted(np.broadcast_to(np.arange(items), (*shape, items)), axis=-1)


def line_orders(rng: np.random.Generator, copies: int) -> Places:
    """Orders of the nine rows, or columns, that keep each band together."""
    bands = shuffles(rng, 3, copies)[:, :, None]
    return (3 * bands + shuffles(rng, 3, copies, 3)).reshape(copies, 9)


def rows_of_copies(rng: np.random.Generator, pair: Bytes, copies: int) -> Bytes:
    """All the copies of one puzzle and its solution at once, as rows of CSV."""
    rows = line_orders(rng, copies)[:, :, None]
    columns = line_orders(rng, copies)[:, None, :]
    is_transposed = rng.random((copies, 1, 1)) < 0.5
    cells = np.where(is_transposed, 9 * columns + rows, 9 * rows + columns)
    labels = SYMBOLS[np.insert(shuffles(rng, 9, copies) + 1, 0, 0, axis=1)]

    text = np.empty((copies, 2, 82), np.uint8)
    for side, ending in enumerate(b",\n"):
        digits = pair[side][cells.reshape(copies, 81)]
        text[:, side, :81] = np.take_along_axis(labels, digits, axis=1)
        text[:, side, 81] = ending
    return text


def main(source: Path, copies: int, target: Path) -> None:
    rng = np.random.default_rng(1)
    header, *lines = source.read_bytes().splitlines()
    with target.open("wb") as output:
        output.write(header + b"\n")
        for line in lines:
            digits = line.replace(b",", b"").replace(b".", b"0")
            pair = np.frombuffer(digits, np.uint8).reshape(2, 81) - np.uint8(ord("0"))
            output.write(rows_of_copies(rng, pair, copies).tobytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
