"""Prints the table of docs/methods.md that compares the restored pictures with scikit-image's.

Usage: python3 scripts/compare_pictures.py PATH-OF-RUN-SCENE
"""

import io
import itertools
import json
import subprocess
import sys
import tempfile
from typing import Any

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter
from skimage import color, data, restoration, transform

Pixels = Any
METHODS = ["tsvd", "tikhonov", "cgls", "tv"]
WIDTHS = [1.2, 2.5, 3.5]
NOISE_LEVELS = [0.005, 0.02]


def grey(picture: Pixels) -> Pixels:
    pixels = color.rgb2gray(picture) if picture.ndim == 3 else picture / 255
    return transform.rescale(pixels, 256 / max(pixels.shape), anti_aliasing=True)


def discs(seed: int) -> Pixels:
    rng = np.random.default_rng(seed)
    down, across = np.mgrid[:200, :256]
    pixels = np.full(down.shape, 0.3)
    for y, x, radius, shade in rng.uniform([20, 20, 8, 0], [180, 236, 45, 1], (8, 4)):
        pixels[np.hypot(down - y, across - x) < radius] = shade
    return pixels


def as_jpeg(pixels: Pixels) -> Pixels:
    file = io.BytesIO()
    Image.fromarray(np.clip(255 * pixels + 0.5, 0, 255).astype("uint8")).save(file, "JPEG", quality=85)
    return np.asarray(Image.open(file)) / 255


def gains(sharp: Pixels, width: float, level: float, is_jpeg: bool) -> list[float]:
    """What each method, and then unsupervised_wiener, gains over the blurred picture in decibels."""
    blurred = gaussian_filter(sharp, width, mode="reflect", truncate=6)
    blurred += level * np.sqrt(np.mean(blurred**2)) * np.random.default_rng(1).normal(size=sharp.shape)
    blurred = as_jpeg(blurred) if is_jpeg else blurred
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        np.savetxt(file.name, blurred, fmt="%.5f", delimiter=",")
        link = f"lab=inverse&data=own&problem=picture({width})&show={','.join(METHODS)}"
        curves = json.loads(subprocess.run([sys.argv[1], link, file.name], capture_output=True, check=True).stdout)["curves"]
    side = np.exp(-0.5 * (np.arange(-round(4 * width), round(4 * width) + 1) / width) ** 2)
    peer = restoration.unsupervised_wiener(blurred, np.outer(side, side) / side.sum() ** 2, rng=1)[0]
    restored = [np.reshape(curves[method]["y"], sharp.shape) for method in METHODS] + [peer]
    return [float(10 * np.log10(np.sum((blurred - sharp) ** 2) / np.sum((own - sharp) ** 2))) for own in restored]


photographs = [grey(getattr(data, name)()) for name in ["chelsea", "coffee", "rocket", "page", "gravel", "immunohistochemistry"]]
shapes = [discs(1), discs(2), 0.1 + 0.7 * data.horse()[::2, ::2]]
print("| Pictures | Cases |", " | ".join(f"`{name}`" for name in [*METHODS, "unsupervised_wiener"]), "| Best less the peer | `tv` less `tikhonov` |")
print("| --- " * 9 + "|")
for name, pictures, is_jpeg in [("Photographs", photographs, False), ("The same as JPEG", photographs, True), ("Flat shapes", shapes, False)]:
    table = np.array([gains(*case, is_jpeg) for case in itertools.product(pictures, WIDTHS, NOISE_LEVELS)])
    columns = [*table.T, table[:, :-1].max(axis=1) - table[:, -1], table[:, 3] - table[:, 1]]
    print(f"| {name} | {len(table)} |", " | ".join(f"{np.median(own):.1f} ({own.min():.1f})" for own in columns), "|")
