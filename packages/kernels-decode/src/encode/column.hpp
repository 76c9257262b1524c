// Some rows of a table that is being written. All its columns lie in one buffer.
#pragma once

#include <string_view>
#include <vector>

#include "../tables.hpp"

enum Kind { kBool, kSigned, kUnsigned, kFloat, kBrainFloat, kText, kDecimal, kDate, kTime, kTimestamp, kUtc };

// `WrittenColumn` in column.ts says what the members mean.
struct ColumnRow {
  int64_t kind, width, values, valid, items, scale, zeros, labels, ends, texts, prefix, prefixBytes;
};

struct Column : ColumnRow {
  bool isList() const { return items >= 0; }
  int64_t valuesPerRow() const { return isList() ? items : 1; }

  bool isNull(int64_t row) const {
    return (valid >= 0 && !source[valid + row]) || (kind == kText && at<uint32_t>(row) >= labels);
  }

  template <typename T>
  T at(int64_t index) const {
    T value;
    memcpy(&value, source + values + index * sizeof value, sizeof value);
    return value;
  }

  std::string_view label(int64_t code) const {
    const uint32_t* const end = reinterpret_cast<const uint32_t*>(source + ends) + code;
    const uint32_t start = code > 0 ? end[-1] : 0;
    return {reinterpret_cast<const char*>(source + texts + start), *end - start};
  }

  const uint8_t* source;
};

inline bool hasKnownType(const ColumnRow& column) {
  const int64_t width = column.width;
  if (column.scale < 0 || column.scale > (column.kind == kDecimal ? 76 : 9)) return false;
  if (column.zeros < 0 || column.zeros > 76) return false;
  switch (column.kind) {
    case kBool: return width == 1;
    case kSigned:
    case kUnsigned: return width == 1 || width == 2 || width == 4 || width == 8;
    case kFloat: return width == 2 || width == 4 || width == 8;
    case kBrainFloat: return width == 2;
    case kText: return width == 4 && column.items < 0;
    case kDecimal: return width == 8 || width == 16 || width == 32;
    case kDate: return width == 4;
    case kTime: return width == 4 || width == 8;
    case kTimestamp:
    case kUtc: return width == 8;
    default: return false;
  }
}

inline bool liesWithin(const Column& column, Memory<const uint8_t> source, int64_t rows) {
  if (column.items > INT32_MAX || !source.has(column.prefix, column.prefixBytes)) return false;
  if (!source.hasArray(column.values, rows * column.valuesPerRow(), column.width)) return false;
  if (column.valid >= 0 && !source.has(column.valid, rows)) return false;
  if (column.kind != kText) return true;
  if (!source.hasArray(column.ends, column.labels, sizeof(uint32_t))) return false;
  const uint32_t* const ends = source.as<const uint32_t>(column.ends);
  return std::is_sorted(ends, ends + column.labels) &&
         source.has(column.texts, column.labels > 0 ? ends[column.labels - 1] : 0);
}

// False if a row of the table describes no column of the source.
inline bool readColumns(const wd::Input<double>& table, Memory<const uint8_t> source, int64_t rows,
                        std::vector<Column>& columns) {
  for (int64_t index = 0; index < table.extent(0); ++index) {
    columns.push_back({Table<ColumnRow>{table.data}[index], source.data});
    if (!hasKnownType(columns.back()) || !liesWithin(columns.back(), source, rows)) return false;
  }
  return true;
}
