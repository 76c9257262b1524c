// The one job behind sort, argsort and topk.
#pragma once

#include <warpdock/arguments.hpp>
#include <warpdock/workspace.hpp>

#include "order.hpp"

template <typename Bits>
struct Rows {
  WD_FUNCTION const Bits* row(int64_t index) const { return data + index * length; }

  const Bits* data;
  int64_t count, length;
  Order<Bits> order;
};

template <typename T>
Rows<wd::BitsOf<T>> rowsOf(const wd::Input<T>& x, bool isDescending) {
  using Bits = wd::BitsOf<T>;
  const int64_t length = x.extent(-1);
  return {reinterpret_cast<const Bits*>(x.data), length ? x.size / length : 0, length,
          Order<Bits>::template of<T>(isDescending)};
}

// Where the first `kept` of each row go. Either array may be absent.
template <typename Bits>
struct Ranking {
  WD_FUNCTION void put(const Rows<Bits>& rows, int64_t row, int64_t rank, int64_t index) const {
    if (rank >= kept) return;
    if (values) values[row * kept + rank] = rows.row(row)[index];
    if (indices) indices[row * kept + rank] = index;
  }

  Ranking from(int64_t row) const {
    return {values ? values + row * kept : nullptr, indices ? indices + row * kept : nullptr, kept};
  }

  Bits* values;
  int64_t* indices;
  int64_t kept;
};

// Stable. sort.cu defines it for each width, since CUB is slow to compile.
template <typename Bits>
void sortRows(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to);

// A key above an index, which breaks ties.
template <typename Item>
struct Ranked {
  static constexpr int kIndexBits = 4 * sizeof(Item);

  static WD_FUNCTION Item of(uint64_t key, int64_t index) { return Item{key} << kIndexBits | index; }
  static WD_FUNCTION int64_t indexOf(Item item) { return item << kIndexBits >> kIndexBits; }
};

// Calls use(Item{}), with the narrowest type that can hold the rows' items.
template <typename Bits, typename Use>
void withItemType(const Rows<Bits>& rows, Use use) {
  if constexpr (sizeof(Bits) < 8) {
    if (rows.length <= UINT32_MAX) return use(uint64_t{});
  }
  use(__uint128_t{});
}
