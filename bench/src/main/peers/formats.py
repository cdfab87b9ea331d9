"""Reads and writes a file by its extension, as a pyarrow table or a NumPy array. Only the library that it needs is imported."""
from importlib import import_module


def read(path):
    match path.rpartition(".")[2]:
        case "csv":
            csv = import_module("pyarrow.csv")
            return csv.read_csv(path, convert_options=csv.ConvertOptions(strings_can_be_null=True))
        case "parquet":
            return import_module("pyarrow.parquet").ParquetFile(path).read()
        case "arrow":
            return import_module("pyarrow.ipc").open_file(path).read_all()
        case "npy":
            return import_module("numpy").load(path)
        case "mtx":
            return import_module("scipy.io").mmread(path)
        case "h5":
            with import_module("h5py").File(path) as file:
                return file["data"][:]


def write(data, path):
    match path.rpartition(".")[2]:
        case "csv":
            import_module("pyarrow.csv").write_csv(table(data), path)
        case "parquet":
            import_module("pyarrow.parquet").write_table(data, path)
        case "arrow":
            with import_module("pyarrow.ipc").new_file(path, data.schema) as file:
                file.write_table(data)
        case "npy":
            import_module("numpy").save(path, array(data))
        case "mtx":
            import_module("scipy.io").mmwrite(path, data)
        case "h5":
            with import_module("h5py").File(path, "w") as file:
                file["data"] = data


def table(data):
    if hasattr(data, "schema"):
        return data
    return import_module("pyarrow").table({f"V{j + 1}": column for j, column in enumerate(data.T)})


def array(data):
    if not hasattr(data, "schema"):
        return data
    return import_module("numpy").array([column.to_numpy() for column in data.columns]).T
