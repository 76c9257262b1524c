"""For python-written.test.js: `make FOLDER` writes tables, and `compare SOURCE COPY...` says how each copy differs."""
import datetime
import json
import sys
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq


def small():
    columns = {
        'id': ([Decimal(1234567890123456789), Decimal(-(10**38) + 1)], pa.decimal128(38, 0)),
        'price': ([Decimal('590.31'), Decimal('-0.01')], pa.decimal128(15, 2)),
        'wide': ([Decimal(10**70), Decimal(-1)], pa.decimal256(76, 5)),
        'at': ([1700000000123456789, -1], pa.timestamp('ns', 'Asia/Tokyo')),
        'utc': ([1, 2], pa.timestamp('ms', 'UTC')),
        'local': ([1, 2], pa.timestamp('us')),
        'day': ([datetime.date(2024, 2, 29), datetime.date(1, 1, 1)], pa.date32()),
        'opens': ([34200000, 1], pa.time32('ms')),
        'closes': ([34200000000001, 0], pa.time64('ns')),
        'took': ([-5, 2**62], pa.duration('s')),
        'flag': ([True, False], pa.bool_()),
        'half': ([np.float16(0.5), np.float16(-2)], pa.float16()),
        'zeros': ([0.0, -0.0], pa.float32()),
        'text': (['', 'é' * 100], pa.string()),
        'list': ([[1.5, 2], [3, 4]], pa.list_(pa.float32())),
        'times': ([[1], [2]], pa.list_(pa.timestamp('us', '+02:00'))),
        'nothing': ([[], []], pa.list_(pa.int8())),
    }
    for name in ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64']:
        columns[name] = ([int(np.iinfo(name).max), int(np.iinfo(name).min)], pa.type_for_alias(name))
    return pa.table({name: pa.array([a, None, b], kind) for name, ([a, b], kind) in columns.items()})


def large():
    rows = 1_200_000
    random = np.random.default_rng(1)
    gaps = random.random(rows) < 0.1
    return pa.table({
        'count': np.arange(rows),
        'runs': pa.array(np.arange(rows, dtype='int32') // 777, mask=np.arange(rows) // 5000 % 3 == 0),
        'noise': pa.array(random.random(rows), mask=gaps),
        'flag': pa.array(gaps, mask=np.roll(gaps, 1)),
        'few': pa.array(random.integers(0, 300, rows), mask=gaps).cast(pa.string()),
        'many': pa.array(random.integers(0, 10**15, rows)).cast(pa.string()),
    })


def plain(kind):
    """Arrow files get lists of a fixed size, and may get dictionaries."""
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(kind.value_type)
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def faults_of_statistics(path):
    file = pq.ParquetFile(path)
    for group in range(file.num_row_groups):
        sink = pa.BufferOutputStream()
        pq.write_table(file.read_row_group(group), sink, row_group_size=2**30)
        ours, theirs = file.metadata.row_group(group), pq.read_metadata(pa.BufferReader(sink.getvalue())).row_group(0)
        for index in range(ours.num_columns):
            own, other = ours.column(index), theirs.column(index)
            # We give no bounds where a text is long.
            keys = ['null_count'] + (['min', 'max'] if own.path_in_schema != 'text' and other.statistics.has_min_max else [])
            if any(repr(getattr(own.statistics, key)) != repr(getattr(other.statistics, key)) for key in keys):
                yield f'the statistics of {own.path_in_schema}'


def faults(source, path):
    if path.endswith('.parquet'):
        copy = pq.read_table(path, page_checksum_verification=True)
        yield from faults_of_statistics(path)
    elif path.endswith('.csv'):
        options = pa.csv.ConvertOptions(column_types=source.schema, strings_can_be_null=True)
        copy = pa.csv.read_csv(path, convert_options=options)
    else:
        copy = (pa.ipc.open_file if path.endswith('.arrow') else pa.ipc.open_stream)(path).read_all()
    copy.validate(full=True)
    if copy.column_names != source.column_names:
        yield 'the names'
    for name in source.column_names:
        own, other = copy[name], source[name]
        if plain(own.type) != other.type:
            yield f'{name} is {own.type}'
        elif not own.cast(other.type).equals(other):
            yield f'the values of {name}'


if sys.argv[1] == 'make':
    for make in (small, large):
        pq.write_table(make(), f'{sys.argv[2]}/{make.__name__}.parquet')
else:
    table = pq.read_table(sys.argv[2])
    print(json.dumps([f'{path}: {fault}' for path in sys.argv[3:] for fault in faults(table, path)]))
