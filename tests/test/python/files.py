"""files.py write FOLDER saves one table in many ways. files.py read FILE... prints what Python finds in each."""

import decimal
import json
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

ROWS = 3000


def table():
    random = np.random.default_rng(1)

    def column(values, kind):
        return pa.array([None if random.random() < 0.1 else value for value in values], kind)

    def integers(low, high):
        return [int(value) for value in random.integers(low, high, ROWS)]

    words = [f"wörd {value}" * (1 + value % 3) for value in integers(0, 40)]
    lists = random.normal(size=(ROWS, 5)).astype("f4").tolist()
    return pa.table({
        "flag": column([value > 0 for value in integers(0, 2)], pa.bool_()),
        "int8": column(integers(-128, 128), pa.int8()),
        "uint16": column(integers(0, 2**16), pa.uint16()),
        "uint32": column(integers(0, 2**32), pa.uint32()),
        "int64": column(integers(-(2**63), 2**63), pa.int64()),
        "uint64": column([value + 2**63 for value in integers(0, 2**63)], pa.uint64()),
        "half": pa.array(random.normal(size=ROWS).astype("f2")),
        "single": column(random.normal(size=ROWS).tolist(), pa.float32()),
        "double": column([value / 8 for value in integers(0, 9)], pa.float64()),
        "decimal": column([decimal.Decimal(value) / 1000 for value in integers(-(10**12), 10**12)], pa.decimal128(20, 3)),
        "date": column(integers(-9000, 20000), pa.date32()),
        "stamp": column(integers(-(10**18), 10**18), pa.timestamp("ns", "UTC")),
        "clock": column(integers(0, 86_400_000_000), pa.time64("us")),
        "text": column(words, pa.string()),
        "large": column(words, pa.large_string()),
        "category": column(words, pa.string()).dictionary_encode(),
        "list": column(lists, pa.list_(pa.float32())),
        "fixed": pa.array(lists, pa.list_(pa.float32(), 5)),
        "inner": column([{"a": value} for value in integers(0, 9)], pa.struct([("a", pa.int32())])),
    })


def plain(array):
    """Values as JSON can hold them: times in milliseconds, and integers as text."""
    kind = array.type
    if pa.types.is_date32(kind):
        return [None if days is None else str(days * 86_400_000) for days in array.cast(pa.int32()).to_pylist()]
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        divisor = {"s": 0.001, "ms": 1, "us": 1000, "ns": 10**6}[kind.unit]
        return [None if time is None else str(int(time // divisor)) for time in array.cast(pa.int64()).to_pylist()]
    convert = int if pa.types.is_boolean(kind) else float if pa.types.is_decimal(kind) or pa.types.is_floating(kind) else None
    convert = str if pa.types.is_integer(kind) and kind.bit_width == 64 else convert
    return [value if value is None or convert is None else convert(value) for value in array.to_pylist()]


def columns_of(found):
    flat = found.flatten()
    return {name: plain(flat[name]) for name in flat.column_names}


def write(folder):
    whole = table()
    for codec in ["none", "snappy", "gzip", "brotli", "zstd", "lz4"]:
        for version in ["1.0", "2.0"]:
            options = dict(compression=codec, data_page_version=version, row_group_size=1100, data_page_size=700, write_batch_size=90)
            pq.write_table(whole, f"{folder}/{codec}-{version}.parquet", **options)
    encodings = {"int64": "DELTA_BINARY_PACKED", "text": "DELTA_BYTE_ARRAY", "large": "DELTA_LENGTH_BYTE_ARRAY", "single": "BYTE_STREAM_SPLIT"}
    pq.write_table(whole, f"{folder}/encodings.parquet", use_dictionary=False, column_encoding=encodings)
    pq.write_table(whole, f"{folder}/spark.parquet", use_deprecated_int96_timestamps=True)
    for codec in [None, "lz4", "zstd"]:
        with pa.ipc.new_file(f"{folder}/{codec}.feather", whole.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
            file.write_table(whole, max_chunksize=1100)
    views = whole.set_column(whole.column_names.index("text"), "text", whole["text"].cast(pa.string_view()))
    with pa.ipc.new_stream(f"{folder}/views.arrows", views.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as stream:
        stream.write_table(views, max_chunksize=777)

    frame = pd.DataFrame({"a": [1.5, np.nan, 3], "b": [2, np.nan, 4]}, index=[7, 3, 9])
    frame.to_csv(f"{folder}/frame.csv")
    frame.to_parquet(f"{folder}/frame.pq")
    frame.to_json(f"{folder}/frame.jsonl", orient="records", lines=True)
    np.savez_compressed(f"{folder}/frame.npz", a=frame.a.values, b=frame.b.values.astype(">f8"))
    return columns_of(whole)


def read(path):
    if path.endswith((".npz", ".safetensors")):
        if path.endswith(".npz"):
            arrays = dict(np.load(path))
        else:
            from safetensors.numpy import load_file

            arrays = load_file(path)
        return {name: [str(array.dtype), array.tolist()] for name, array in arrays.items()}
    readers = {
        "parquet": pq.read_table,
        "arrow": lambda name: pa.ipc.open_file(name).read_all(),
        "arrows": lambda name: pa.ipc.open_stream(name).read_all(),
        "csv": lambda name: pyarrow.csv.read_csv(name, convert_options=pyarrow.csv.ConvertOptions(strings_can_be_null=True)),
        "jsonl": pyarrow.json.read_json,
    }
    found = readers[path.rsplit(".", 1)[1]](path)
    found.validate(full=True)
    return columns_of(found)


print(json.dumps(write(sys.argv[2]) if sys.argv[1] == "write" else [read(path) for path in sys.argv[2:]]))
