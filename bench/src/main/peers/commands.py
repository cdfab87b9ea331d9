"""python3 commands.py COMMAND ARGUMENT...: does with pyarrow, NumPy or scikit-learn what a command of Tessera does."""
import sys

import formats

data = formats.read(sys.argv[2])
match sys.argv[1]:
    case "convert":
        formats.write(data, sys.argv[3])
    case "solve":
        from numpy import linalg
        sides = formats.read(sys.argv[3])
        square = data.shape[0] == data.shape[1]
        formats.write(linalg.solve(data, sides) if square else linalg.lstsq(data, sides)[0], sys.argv[4])
    case "pca":
        from numpy import linalg
        x = formats.array(data)
        print(linalg.svd(x - x.mean(0), compute_uv=False).sum() / (len(x) - 1) ** 0.5)
    case "kmeans":
        from sklearn.cluster import KMeans
        print(KMeans(int(sys.argv[3]), n_init=1, tol=0, random_state=1).fit(formats.array(data)).inertia_)
