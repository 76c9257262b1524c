"""pages.py FOLDER writes each of a few tables in several ways, under names that start with the table's. The plain way is NAME.arrow."""

import decimal
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

folder = sys.argv[1]
random = np.random.default_rng(2)


def save(name, table, **ways):
    for way, options in {"": None, **ways}.items():
        if options is None or "ipc" in options:
            options = pa.ipc.IpcWriteOptions(compression=options and options["ipc"])
            with pa.ipc.new_file(f"{folder}/{name}{way and '-'}{way}.arrow", table.schema, options=options) as file:
                file.write_table(table)
        else:
            pq.write_table(table, f"{folder}/{name}-{way}.parquet", **options)


def mixed(rows):
    def gaps():
        return random.random(rows) < 0.1

    lists = pa.FixedSizeListArray.from_arrays(pa.array(random.integers(0, 999, 3 * rows).astype("f4")), 3)
    return pa.table({
        "price": pa.array(random.integers(0, 10**7, rows) / 100, mask=gaps()),
        "key": np.cumsum(random.integers(0, 3, rows)),
        "flag": pa.array(random.random(rows) < np.arange(rows) // 50 % 2, mask=gaps()),
        "sparse": pa.array(np.arange(rows, dtype="i4"), mask=np.arange(rows) % (rows // 2) > rows // 20),
        "name": pa.array(random.integers(0, rows, rows) ** 2, mask=gaps()).cast(pa.string()),
        "blank": pa.array(["", "", "a\0\0\0", None]).take(random.integers(0, 4, rows)),
        "money": pa.array([decimal.Decimal(int(cents)) / 100 for cents in random.integers(-9999, 9999, 500)]).take(random.integers(0, 500, rows)),
        "list": lists.cast(pa.list_(pa.float32())).take(pa.array(np.arange(rows), mask=gaps())),
    })


DELTAS = dict(
    use_dictionary=False,
    column_encoding={"key": "DELTA_BINARY_PACKED", "name": "DELTA_BYTE_ARRAY", "blank": "DELTA_LENGTH_BYTE_ARRAY", "flag": "RLE",
                     "price": "BYTE_STREAM_SPLIT", "money": "DELTA_BYTE_ARRAY"},
)
ARROWS = dict(lz4=dict(ipc="lz4"), zstd=dict(ipc="zstd"))

# The dictionaries overflow into plain pages, and some pages have only nulls.
small = dict(data_page_size=300, write_batch_size=40, dictionary_pagesize_limit=400)
save(
    "small",
    mixed(400),
    **{codec: dict(small, compression=codec) for codec in ["none", "snappy", "lz4", "zstd", "gzip"]},
    deltas=dict(small, compression="none", data_page_version="2.0", **DELTAS),
    summed=dict(small, write_page_checksum=True),
    **{f"ipc{name}": options for name, options in ARROWS.items()},
)
save(
    "large",
    mixed(250_000),
    snappy={},
    groups=dict(row_group_size=9000, write_page_checksum=True),
    mixed=dict(compression={"price": "zstd", "name": "snappy", "list": "gzip"}, data_page_version="2.0"),
    deltas=dict(compression="lz4", **DELTAS),
    tiny=dict(max_rows_per_page=100, write_batch_size=100),
    ipclz4=ARROWS["lz4"],
)

table = pa.table({"n": [1, 2, 3]})
save("gaps", table)
with pq.ParquetWriter(f"{folder}/gaps-empty.parquet", table.schema) as writer:
    for part in [table.slice(0, 0), table.slice(0, 2), table.slice(0, 0), table.slice(2)]:
        writer.write_table(part)

others = {"runs": pa.RunEndEncodedArray.from_arrays([3], [7]), "view": pa.array([[1], [], [2]], pa.list_view(pa.int8()))}
save("others", pa.table({**others, "n": table["n"]}))
