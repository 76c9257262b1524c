// Plain passes over the rows of a column.
#include <kernels/fillNulls.hpp>
#include <kernels/findNulls.hpp>
#include <kernels/placeColumns.hpp>
#include <kernels/takeRows.hpp>
#include <warpdock/divisor.hpp>

#include "../tables.hpp"

namespace {

template <typename T>
int64_t rowLengthOf(const wd::Tensor<T>& tensor) {
  int64_t length = 1;
  for (int axis = 1; axis < tensor.ndim; ++axis) length *= tensor.shape[axis];
  return length;
}

template <typename Word>
struct Take {
  DEVICE_FUNCTION Word load(int64_t index) const {
    const int64_t row = width == 1 ? index : index / width, entry = indices[row];
    return entry >= 0 && entry < entries ? table[entry * width + (index - row * width)] : filler;
  }
  DEVICE_FUNCTION void store(int64_t index, Word word) const { out[index] = word; }

  const Word* table;
  int64_t entries, width;
  const int32_t* indices;
  Word filler;
  Word* out;
};

template <typename Word>
struct Fill {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    if (!valid || !valid[width == 1 ? index : index / width].bits) out[index] = filler;
  }

  const wd::bool8* valid;
  int64_t width;
  Word filler;
  Word* out;
};

template <typename Word>
struct Place {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const auto [row, column] = width.divide(index);
    out[row * stride + column] = from[index];
  }

  const Word* from;
  wd::Divisor width;
  int64_t stride;
  Word* out;
};

struct CountNulls {
  static constexpr int64_t kTile = 1 << 14;

  DEVICE_FUNCTION void operator()(int64_t tile) const {
    const int64_t begin = tile * kTile + lane(), end = std::min(size, (tile + 1) * kTile);
    uint32_t count = 0;
    for (int64_t row = begin; row < end; row += kLanes) count += !valid[row].bits;
    if (count > 0) {
      int64_t row = begin;
      while (valid[row].bits) row += kLanes;
      atomicLeast(out + 1, static_cast<uint64_t>(row));
    }
    count = sumOfWarp(count);
    if (count > 0 && lane() == 0) atomicSum(out, uint64_t{count});
  }

  const wd::bool8* valid;
  int64_t size;
  uint64_t* out;
};

}  // namespace

template <typename T>
void TakeRowsKernel<T>::run(const wd::Call& call) const {
  using Word = wd::BitsOf<T>;
  wd::moveEach(wd::Workspace(call), out.size,
               Take<Word>{table.template as<const Word>().data, table.extent(0), rowLengthOf(table),
                          indices.data, wd::bitCast<Word>(fill), out.template as<Word>().data});
}

template <typename T>
void FillNullsKernel<T>::run(const wd::Call& call) const {
  using Word = wd::BitsOf<T>;
  wd::forEach(wd::Workspace(call), x.size,
              Fill<Word>{valid ? valid->data : nullptr, rowLengthOf(x), wd::bitCast<Word>(value),
                         x.template as<Word>().data});
}

template <typename T>
void PlaceColumnsKernel<T>::run(const wd::Call& call) const {
  using Word = wd::BitsOf<T>;
  if (x.size == 0) return;
  wd::forEach(wd::Workspace(call), x.size,
              Place<Word>{x.template as<const Word>().data, wd::Divisor(rowLengthOf(x)), matrix.extent(1),
                          matrix.template as<Word>().data + first});
}

template <typename T>
void FindNullsKernel<T>::run(const wd::Call& call) const {
  const wd::Workspace work(call);
  uint64_t* const cells = out.template as<uint64_t>().data;
  setAll(work, cells, 1, uint64_t{0});
  setAll(work, cells + 1, 1, kNowhere);
  forEachWarp(work, wd::divideUp(valid.size, CountNulls::kTile), CountNulls{valid.data, valid.size, cells});
}
