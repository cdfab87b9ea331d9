"""python3 matrices.py CALLS.tsv: times NumPy expressions.

Each line starts with a folder of operands, a name and an expression. For each, this prints the seconds and the sum of the
magnitudes in the result.
"""
import functools
import json
import statistics
import sys
import timeit
import warnings

import numpy


@functools.lru_cache(maxsize=1)
def operands(folder):
    a, u = numpy.load(folder + "/a.npy"), numpy.load(folder + "/u.npy")
    return dict(vars(numpy), a=a, u=u, m=a.shape[0], n=a.shape[1], row=u[:1].copy(), col=u[:, :1].copy(),
                mask=(a > 0).astype(float), nearOne=1 + a / 1e4, rng=numpy.random.default_rng(1))


warnings.simplefilter("ignore")  # The rows of a vector have no variance.
for line in open(sys.argv[1]):
    folder, _, expression = line.split("\t")[:3]
    names = dict(operands(folder))
    names["work"] = names["a"].copy()
    size = float(numpy.abs(numpy.asarray(eval(expression, names), dtype=float)).sum())
    timer, repeats = timeit.Timer(expression, globals=names), 1
    while timer.timeit(repeats) < 0.01:
        repeats *= 2
    print(statistics.median(timer.repeat(3, repeats)) / repeats, json.dumps(size), sep="\t")
