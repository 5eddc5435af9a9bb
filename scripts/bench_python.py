#!/usr/bin/env python3
"""Times the Python package with PyTorch's tensors on a GPU, beside the program's own surface-1m.

scripts/bench_python.py [STRUCTURE]
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

import corpuscle as package

corpuscle: Any = package
ATOMS = 1_145_963


def report(label: str, work: Callable[[], object]) -> None:
    """Prints the median over a second, after as long to warm up."""
    times: list[float] = []
    for _ in range(2):
        times, end = [], time.perf_counter() + 1
        while (start := time.perf_counter()) < end:
            work()
            times.append(time.perf_counter() - start)
    print(f"{1000 * statistics.median(times):8.3f} ms  {label}")


def tiled(structure: str) -> tuple[Any, Any]:
    """The positions and radii of surface-1m."""
    frame = corpuscle.show(structure, window=False, layers=False).sources[0].snapshot()
    side = round((ATOMS / len(frame)) ** (1 / 3))
    pitch = max(60, np.ptp(frame.positions, axis=0).max())
    shifts = pitch * np.indices((side,) * 3).reshape(3, -1, 1).transpose(1, 2, 0)[..., ::-1]
    positions = (frame.positions + shifts).reshape(-1, 3)
    radii = np.tile(frame.columns["radius"], side**3)
    return torch.tensor(positions, dtype=torch.float32).cuda(), torch.tensor(radii).cuda()


def main(structure: str = "demo:protein") -> None:
    command = [
        sys.executable,
        "-m",
        "corpuscle",
        "bench",
        "surface-1m",
        "--input",
        structure,
        "--json",
    ]
    own = json.loads(subprocess.check_output(command))[0]
    print(
        f"{own['ms']:8.3f} ms  surface-1m, with {own['triangles']:,} triangles, on {own['device']}"
    )
    positions, radii = tiled(structure)
    triangles = len(corpuscle.surface(positions, radii).triangles)
    report(f"surface, with {triangles:,} triangles", lambda: corpuscle.surface(positions, radii))

    def as_tensors() -> object:
        mesh = corpuscle.surface(positions, radii)
        return torch.from_dlpack(mesh.vertices), torch.from_dlpack(mesh.triangles)

    report("the same, with its vertices and triangles as tensors", as_tensors)
    view = corpuscle.show(positions, radii=radii)
    window = "with" if view.is_open else "without"
    report(
        f"view.update of {len(positions):,} positions, {window} a window",
        lambda: view.update(positions),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
