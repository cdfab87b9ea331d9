"""python3 logistic.py FILE.npy SOLVER TOLERANCE: an unpenalized logistic fit of the first column on the others.

Prints its seconds, then the coefficients. scikit-learn gives no standard errors.
"""
import sys
import time

import numpy
from sklearn.linear_model import LogisticRegression

data = numpy.load(sys.argv[1], mmap_mode="r")
x, y = numpy.ascontiguousarray(data[:, 1:]), numpy.array(data[:, 0])
model = LogisticRegression(C=numpy.inf, solver=sys.argv[2], tol=float(sys.argv[3]), max_iter=1000)
start = time.perf_counter()
model.fit(x, y)
print(time.perf_counter() - start, *model.intercept_, *model.coef_[0])
