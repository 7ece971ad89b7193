"""Small two-class samples in the plane, labelled −1 and +1."""

import numpy as np
from numpy.typing import NDArray

from course_utils.language import later, tr

TOYS = (
    later("moons"),
    later("rings"),
    later("blobs"),
    later("overlap"),
    later("xor"),
    later("spirals"),
)


def make_toy(
    name: str, n: int = 200, *, seed: int = 0
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Draw `n` points of the shape `name`, one of `TOYS`, with alternating labels."""
    rng = np.random.default_rng(seed)
    y = np.resize(np.array([-1, 1], dtype=np.int64), n)
    t, sign = rng.uniform(size=(n, 1)), y[:, None]

    def circle(turns: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.hstack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])

    shapes = {  # The noiseless points, and the deviation of the noise.
        "moons": (-sign * (circle(t / 2) - [0.5, 0.25]), 0.22),
        "rings": (np.where(sign > 0, 0.6, 1.5) * circle(t), 0.13),
        "blobs": (sign * [1.1, 0.6], 0.35),
        "overlap": (sign * [0.6, 0.3], 0.6),
        "xor": (np.where(t > 0.5, 1, -1) * np.hstack([np.ones_like(t), sign]) * 0.8, 0.4),
        "spirals": (sign * (0.2 + 1.7 * np.sqrt(t)) * circle(1.4 * np.sqrt(t)), 0.1),
    }
    if name not in shapes:
        raise ValueError(
            tr("Unknown shape {name!r}. Choose among {choices}.", name=name, choices=list(TOYS))
        )
    centres, noise = shapes[name]
    return centres + rng.normal(scale=noise, size=(n, 2)), y
