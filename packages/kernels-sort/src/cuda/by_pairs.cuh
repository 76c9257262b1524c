// Sorts a batch of long rows as one array of keys with their places, then stably by row. Places have 32 bits,
// which moves a third less than indices would.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <warpdock/each.hpp>

#include "../rows.hpp"

// Bounds the scratch. Rows of a sixteenth of this fill the card alone, and are spared the second sort.
constexpr int64_t kBatchSize = 1 << 26;

template <typename Bits, typename Key>
struct MakePairs {
  __device__ Bits load(int64_t place) const { return data[place]; }
  __device__ void store(int64_t place, Bits bits) const {
    keys[place] = order.keyOf(bits);
    places[place] = place;
  }

  Key* keys;
  uint32_t* places;
  const Bits* data;
  Order<Bits> order;
};

struct FindRows {
  __device__ uint32_t load(int64_t index) const { return places[index]; }
  __device__ void store(int64_t index, uint32_t place) const { rows[index] = place / length; }

  uint32_t* rows;
  const uint32_t* places;
  uint32_t length;
};

template <typename Bits>
struct PutPlaces {
  __device__ uint32_t load(int64_t index) const { return places[index]; }
  __device__ void store(int64_t index, uint32_t place) const {
    const int64_t row = place / static_cast<uint32_t>(rows.length), start = row * rows.length;
    to.put(rows, firstRow + row, index - start, place - start);
  }

  Rows<Bits> rows;
  Ranking<Bits> to;
  const uint32_t* places;
  int64_t firstRow;
};

template <typename Bits>
void sortByPairs(wd::Workspace& work, const Rows<Bits>& rows, const Ranking<Bits>& to) {
  using Key = std::common_type_t<Bits, uint32_t>;
  if (rows.length > UINT32_MAX) throw wd::Error("a row is too long to sort with its indices");
  const int64_t batch = rows.length >= kBatchSize / 16 ? 1 : std::min(rows.count, kBatchSize / rows.length);
  const int64_t most = batch * rows.length;
  cub::DoubleBuffer<Key> keys(work.take<Key>(most), work.take<Key>(most));
  cub::DoubleBuffer<uint32_t> places(work.take<uint32_t>(most), work.take<uint32_t>(most));
  cub::DoubleBuffer<uint32_t> owners(reinterpret_cast<uint32_t*>(keys.Current()),
                                     reinterpret_cast<uint32_t*>(keys.Alternate()));
  const auto sortPairs = [&](void* temporary, size_t bytes, auto& by, int64_t size, int bits) {
    wd::check(
        cub::DeviceRadixSort::SortPairs(temporary, bytes, by, places, size, 0, bits, work.call().stream()));
    return bytes;
  };
  const size_t bytes =
      std::max(sortPairs(nullptr, 0, keys, most, 8 * sizeof(Bits)), sortPairs(nullptr, 0, owners, most, 32));
  void* const temporary = work.take<char>(bytes);
  if (work.isPlanning()) return;
  for (int64_t first = 0; first < rows.count; first += batch) {
    const int64_t count = std::min(batch, rows.count - first), size = count * rows.length;
    wd::moveEach(work, size,
                 MakePairs<Bits, Key>{keys.Current(), places.Current(), rows.row(first), rows.order});
    sortPairs(temporary, bytes, keys, size, 8 * sizeof(Bits));
    if (count > 1) {
      wd::moveEach(work, size,
                   FindRows{owners.Current(), places.Current(), static_cast<uint32_t>(rows.length)});
      sortPairs(temporary, bytes, owners, size, 64 - __builtin_clzll(count - 1));
    }
    wd::moveEach(work, size, PutPlaces<Bits>{rows, to, places.Current(), first});
  }
}
