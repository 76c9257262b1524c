// The tables that tell a kernel where things are. They are float64, which holds any offset exactly and is
// quick to fill from JavaScript. A kernel checks every row against its buffers before it uses one.
#pragma once

#include "team.hpp"

// Whatever is no whole number from -1 to 2^48 comes out beyond any buffer.
DEVICE_FUNCTION int64_t wholeNumber(double cell) {
  return cell >= -1 && cell <= 0x1p48 ? static_cast<int64_t>(cell) : int64_t{1} << 49;
}

// Row is a struct of int64_t, with a member for each column.
template <typename Row>
struct Table {
  static constexpr int kWidth = sizeof(Row) / sizeof(int64_t);

  DEVICE_FUNCTION Row operator[](int64_t index) const {
    int64_t numbers[kWidth];
    for (int column = 0; column < kWidth; ++column)
      numbers[column] = wholeNumber(cells[index * kWidth + column]);
    Row row;
    memcpy(static_cast<void*>(&row), numbers, sizeof row);
    return row;
  }

  const double* cells;
};

template <typename Row>
DEVICE_FUNCTION void storeRow(double* cells, int64_t index, const Row& row) {
  constexpr int kWidth = Table<Row>::kWidth;
  int64_t numbers[kWidth];
  memcpy(numbers, &row, sizeof row);
  for (int column = 0; column < kWidth; ++column) cells[index * kWidth + column] = numbers[column];
}

template <typename Byte>
struct Memory {
  template <typename T>
  explicit Memory(const wd::Tensor<T>& tensor)
      : data(reinterpret_cast<Byte*>(tensor.data)), size(tensor.size * sizeof(T)) {}

  DEVICE_FUNCTION bool has(int64_t from, int64_t bytes) const {
    return from >= 0 && bytes >= 0 && from + bytes <= size;
  }

  // Whether `count` elements of `bytes` bytes fit there. They must be aligned to their size, or to 8.
  DEVICE_FUNCTION bool hasArray(int64_t from, int64_t count, int64_t bytes) const {
    const bool isSane = count >= 0 && count <= INT32_MAX && bytes > 0 && bytes <= 1024;
    return isSane && has(from, count * bytes) &&
           reinterpret_cast<uintptr_t>(data + from) % (bytes < 8 ? bytes : 8) == 0;
  }

  template <typename T>
  DEVICE_FUNCTION T* as(int64_t from) const {
    return reinterpret_cast<T*>(data + from);
  }

  Byte* data;
  int64_t size;
};

template <typename T>
Memory(wd::Tensor<T>) -> Memory<std::conditional_t<std::is_const_v<T>, const uint8_t, uint8_t>>;

// The bytes of a text, or the items of a list.
struct Span {
  static constexpr uint32_t kNull = ~0u;

  DEVICE_FUNCTION bool isNull() const { return length == kNull; }
  DEVICE_FUNCTION bool isWithin(int64_t size) const { return !isNull() && int64_t{from} + length <= size; }

  uint32_t from, length;
};

// What a null row holds: NaN in a float, -1 in a code, and otherwise 0.
enum Filler { kZero, kNaN, kMinusOne };

template <typename Word>
DEVICE_FUNCTION Word bitsOfNull(int64_t filler) {
  constexpr uint64_t kNaNBits = sizeof(Word) == 8   ? 0x7ff8000000000000
                                : sizeof(Word) == 4 ? 0x7fc00000
                                                    : 0x7e00;
  return static_cast<Word>(filler == kNaN ? kNaNBits : filler == kMinusOne ? ~uint64_t{0} : 0);
}

// Calls use(Word{}) with the unsigned integer of `bytes` bytes, or with the widest.
template <typename Use>
DEVICE_FUNCTION auto withWord(int64_t bytes, Use use) {
  return bytes == 1   ? use(uint8_t{})
         : bytes == 2 ? use(uint16_t{})
         : bytes == 4 ? use(uint32_t{})
                      : use(uint64_t{});
}

DEVICE_FUNCTION bool isWordSize(int64_t bytes) {
  return bytes == 1 || bytes == 2 || bytes == 4 || (bytes > 0 && bytes <= 32 && bytes % 8 == 0);
}

// Stands for no position, in a cell that keeps the least one. As an int64 it is -1.
constexpr uint64_t kNowhere = ~uint64_t{0};

template <typename T>
struct SetAll {
  DEVICE_FUNCTION void operator()(int64_t index) const { cells[index] = value; }

  T* cells;
  T value;
};

template <typename T>
void setAll(const wd::Workspace& work, T* cells, int64_t count, T value) {
  wd::forEach(work, count, SetAll<T>{cells, value});
}

// A cell for the first position at which something went wrong.
inline uint64_t* startProblem(const wd::Workspace& work, const wd::Output<int64_t>& cell) {
  setAll(work, cell.as<uint64_t>().data, 1, kNowhere);
  return cell.as<uint64_t>().data;
}
