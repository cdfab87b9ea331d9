"""python3 policies.py FILE.csv: a Poisson fit by glum of claims on x1 to x5 and three factors, with the offset log(exposure).

Prints its seconds, then the coefficient of x1. glum gives no standard errors.
"""
import sys
import time

import numpy
import pandas
from glum import GeneralizedLinearRegressor

data = pandas.read_csv(sys.argv[1], dtype={name: "category" for name in ("body", "region", "model")})
x = data.drop(columns=["claims", "exposure"])
model = GeneralizedLinearRegressor(family="poisson", alpha=0, drop_first=True, gradient_tol=1e-8)
start = time.perf_counter()
model.fit(x, data["claims"], offset=numpy.log(data["exposure"]))
print(time.perf_counter() - start, model.coef_[list(model.feature_names_).index("x1")])
