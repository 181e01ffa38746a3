"""Prints the milliseconds that 30 steps of scikit-image's richardson_lucy take on 256 × 256 pixels under a blur of 2."""

import statistics
import timeit

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage import color, data, restoration

blurred = gaussian_filter(color.rgb2gray(data.astronaut())[::2, ::2], 2)
side = np.exp(-0.5 * (np.arange(-8, 9) / 2) ** 2)
blur = np.outer(side, side) / side.sum() ** 2
seconds = timeit.repeat(lambda: restoration.richardson_lucy(blurred, blur, num_iter=30), number=1, repeat=9)
print("richardson_lucy", 1000 * statistics.median(seconds))
