"""Writes the pandas-*.csv and numpy-*.csv files beside it."""
import numpy as np
import pandas as pd

table = pd.DataFrame({
    "x": [1.234, -0.5, None, 1e-20],
    "n": [1, None, 100000, 4],
    "ok": [True, False, None, True],
    "town": ["Zürich", 'say "hi", then; go', None, "two\nlines"],
    "day": pd.to_datetime(["2024-02-29", None, "1969-12-31", "2000-01-01"]),
    "at": pd.to_datetime(["2024-02-29 12:00:01", "1970-01-01 00:00:00", None, "1999-12-31 23:59:59"], utc=True),
})
table.to_csv("pandas-default.csv")
table.to_csv("pandas-semicolons.csv.gz", sep=";", decimal=",", index=False, compression={"method": "gzip", "mtime": 0})
np.savetxt("numpy-savetxt.csv", [[0.1, -2], [np.nan, np.inf]], header="made by savetxt")
