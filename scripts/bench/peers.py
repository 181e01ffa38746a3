"""Prints `name milliseconds` for lpdensity. Where that is not installed, it fails and prints nothing."""

import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np
import pandas as pd
from lpdensity import lpdensity


def say(name: str, work: Callable[[], object]) -> None:
    print(name, 1000 * statistics.median(timeit.repeat(work, number=1, repeat=3)))


normal = np.loadtxt(f"{sys.argv[1]}/normal.txt")
say("lpdensity-fixed", lambda: lpdensity(pd.Series(normal[:100_000]), grid=np.linspace(-2, 2, 100), bw=0.5))
say("lpdensity-rule", lambda: lpdensity(pd.Series(normal[:2000]), grid=np.linspace(-2, 2, 50), bwselect="mse-dpi"))
