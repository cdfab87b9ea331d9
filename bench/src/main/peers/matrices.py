"""python3 matrices.py CALLS.tsv: times expressions of NumPy, SciPy and scikit-learn.

Each line starts with a folder of operands, a name and an expression. For each, this prints the seconds and the sum of the
magnitudes in the result. The calls are repeated as Trial.java repeats Tessera's.
"""
import itertools
import json
import statistics
import sys
import timeit

import numpy
import scipy
from scipy.linalg import blas, lapack
from scipy.sparse.linalg import eigs
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd


def assign(target, index, values):
    target[index] = values
    return target


def lstsq(a, b):
    """By QR, which is LAPACK's fastest way for a matrix of full rank."""
    m, n = a.shape
    padded = numpy.vstack((b, numpy.zeros((max(n - m, 0), 1))))
    return lapack.dgels(a, padded, lwork=64 * (m + n))[1][:n]


def solve_triangular(t, b, lower=False):
    return scipy.linalg.solve_triangular(t, b, lower=lower, check_finite=False)


def mirrored(upper):
    return upper + numpy.triu(upper, 1).T


def leading(svd, k):
    return svd.U[:, :k], svd.S[:k], svd.Vh[:k]


def square_root(s):
    values, vectors = numpy.linalg.eigh(s)
    half = vectors * values ** 0.25
    return half @ half.T


def matrix_operands(a, u):
    m, n = a.shape
    side, flat, flags = int((m * n) ** 0.5), a.flatten("F"), a > 0
    rows, cols = numpy.arange(m // 2) * 7919 % m, numpy.arange(n // 2) * 7919 % n
    tenth = numpy.arange(0, m, 10)

    def diagonal_matrix(values):
        """Its zeros are written: those of numpy.zeros cost nothing until they are used."""
        matrix = numpy.full((side, side), 0.0)
        numpy.fill_diagonal(matrix, values)
        return matrix

    return dict(row=u[:1].copy(), col=u[:, :1].copy(), twin=a.copy(), nearOne=1 + a / 1e4, arrays=list(a.copy()),
                side=side, flat=flat, values=flat[:side], diagonal_matrix=diagonal_matrix,
                flags=flags, mask=flags.astype(float), rowFlags=flags[:, 0].copy(), colFlags=flags[0].copy(), selected=a[flags],
                rows=rows, cols=cols, someRows=a[rows], someCols=a[:, cols], quarter=u[:m // 2, :n // 2].copy(),
                corner=a[:2, :2].copy(), holes=assign(a.copy(), (tenth, tenth % n), numpy.nan), rng=numpy.random.default_rng(1))


def system_operands(a, u):
    m, n = a.shape
    qr, tau = lapack.dgeqrf(a, lwork=64 * n)[:2]
    names = dict(b=u[:, :1].copy(), x=u[:1].T.copy(), centres=a[:8].copy(), qr=qr, tau=tau)
    names["rotated"] = lapack.dormqr("L", "T", qr[:, :m], tau, names["b"], 64)[0]
    if m == n:
        s = a.T @ a / (2 * n) + 0.6 * numpy.eye(n)
        lower = numpy.linalg.cholesky(s)
        lu, pivots = lapack.dgetrf(a)[:2]
        names.update(s=s, corner=s[:2 * n // 5, :2 * n // 5].copy(), symmetric=(a + a.T) / 2, lower=lower, upper=lower.T,
                     lu=lu, pivots=pivots)
    return names


def operands(folder):
    a, u = (numpy.ascontiguousarray(numpy.load(f"{folder}/{name}.npy")) for name in "au")
    more = system_operands if folder.split("/")[-1].startswith("system") else matrix_operands
    return vars(numpy) | globals() | dict(a=a, u=u, work=a.copy(), m=a.shape[0], n=a.shape[1]) | more(a, u)


def checksum(result):
    if isinstance(result, tuple):
        return sum(map(checksum, result))
    magnitudes = numpy.abs(numpy.asarray(result, dtype=float))
    return float(magnitudes.sum(where=magnitudes == magnitudes))


def repeats(timer):
    count = 1
    while timer.timeit(count) < 0.01:
        count *= 2
    return count


for folder, lines in itertools.groupby((line.split("\t") for line in open(sys.argv[1])), key=lambda fields: fields[0]):
    names = operands(folder)
    expressions = [fields[2] for fields in lines]
    checksums = [checksum(eval(expression, names)) for expression in expressions]
    timers = [timeit.Timer(expression, globals=names) for expression in expressions]
    counts = [repeats(timer) for timer in timers]
    batches = [[timer.timeit(count) / count for timer, count in zip(timers, counts)] for _ in range(3)]
    for seconds, size in zip(zip(*batches), checksums):
        print(statistics.median(seconds), json.dumps(size), sep="\t")
