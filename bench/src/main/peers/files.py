"""python3 files.py CALLS.tsv: times reading and writing.

Each line starts with a folder, a name and an expression. For each, this prints the seconds and the checksum of TableInputs.
"""
import statistics
import sys
import timeit

import numpy
import pyarrow
import pyarrow.compute

import formats

PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def magnitudes(column):
    if pyarrow.types.is_dictionary(column.type) or pyarrow.types.is_string(column.type):
        column = pyarrow.compute.utf8_length(column.cast(pyarrow.string()))
    elif pyarrow.types.is_timestamp(column.type):
        return magnitudes(column.cast(pyarrow.int64())) / PER_SECOND[column.type.unit]
    elif pyarrow.types.is_date(column.type):
        column = column.cast(pyarrow.int32())
    return abs(column.cast(pyarrow.float64(), safe=False).to_numpy())


def checksum(result):
    table = formats.table(formats.read(result) if isinstance(result, str) else result)
    weights = 1 + numpy.arange(table.num_rows) % 7
    return sum(numpy.log1p(numpy.nansum(weights * magnitudes(column))) for column in table.columns)


def read(extension):
    return formats.read(f"{folder}/data.{extension}")


def write(extension):
    formats.write(data, path := f"{folder}/theirs.{extension}")
    return path


for line in open(sys.argv[1]):
    folder, name, expression = line.split("\t")[:3]
    data = read(name.split()[-1])
    size = checksum(eval(expression))
    timer, repeats = timeit.Timer(expression, globals=globals()), 1
    while (first := timer.timeit(repeats)) < 0.01:
        repeats *= 2
    print(statistics.median([first, *timer.repeat(2, repeats)]) / repeats, size, sep="\t")
