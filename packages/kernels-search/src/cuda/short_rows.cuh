// The pass for rows of a few elements. A tile's rows are consecutive in memory, so the block reads them as
// one array, and turns them so that a lane finds one element of all its rows together.
#pragma once

#include <warpdock/divisor.hpp>

#include "keep.cuh"

// A byte becomes a word whose other three bytes are 0.
template <typename T>
__device__ Sum<T> wordOf(T element) {
  if constexpr (kIsInteger<T>)
    return static_cast<uint8_t>(element);
  else
    return wd::widen(element);
}

// Calls put(line, element, value) for each of `lines` × dimension elements.
template <typename T, typename Put>
__device__ void readLines(const T* data, int lines, const wd::Divisor& dimension, Put put) {
  constexpr int N = 16 / sizeof(T);
  const int length = dimension.value, size = lines * length;
#pragma unroll 2
  for (int first = threadIdx.x * N; first < size; first += kScanThreads * N) {
    const bool isWhole = first + N <= size && reinterpret_cast<uintptr_t>(data) % 16 == 0;
    const uint4 unit = isWhole ? *reinterpret_cast<const uint4*>(data + first)
                               : wd::loadUnit(data + first, min(size - first, N) * sizeof(T));
    T elements[N];
    memcpy(elements, &unit, sizeof unit);
    int line = dimension.quotientOfSmall(first), element = first - line * length;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (line < lines) put(line, element, wordOf(elements[i]));
      if (++element == length) element = 0, ++line;
    }
  }
}

// It holds the elements, and makes sums when they are asked for.
template <typename T, int kRows, int kQueries>
struct ShortTile : TileTerms<T, kRows, kQueries> {
  using Base = TileTerms<T, kRows, kQueries>;

  static size_t bytesFor(int64_t dimension, int64_t queries) {
    return sizeof(ShortTile) + dimension * (Base::kPitch + queries) * sizeof(Sum<T>);
  }

  // After it in memory come a line for each element of the rows, and then the queries.
  __device__ Sum<T>* line(int element) const {
    return reinterpret_cast<Sum<T>*>(const_cast<ShortTile*>(this) + 1) + element * Base::kPitch;
  }
  __device__ Sum<T>* query(int index) const { return line(dimension) + index * dimension; }

  __device__ void sumsOf(Sum<T> (&sums)[kLaneRows], int index, int lane) const {
#pragma unroll
    for (int i = 0; i < kLaneRows; ++i) sums[i] = 0;
    const auto addAll = [&, own = query(index), count = dimension](bool subtracts) {
#pragma unroll 1
      for (int element = 0; element < count; ++element) {
        Sum<T> values[kLaneRows];
        Base::readLine(values, line(element), lane);
#pragma unroll
        for (int i = 0; i < kLaneRows; ++i) sums[i] = addTerm<T>(values[i], own[element], sums[i], subtracts);
      }
    };
    !kIsInteger<T>&& subtracts ? addAll(true) : addAll(false);
  }

  alignas(16) int dimension;
  bool subtracts;
};

template <typename T, typename Tile>
__global__ void __launch_bounds__(kScanThreads, 6)
    scanShortRows(const __grid_constant__ Pass<T> pass, TileGrid grid, wd::Divisor divisor) {
  wd::awaitEarlierWork();
  extern __shared__ uint4 shortMemory[];
  const Search<T>& search = pass.search;
  const int dimension = search.dimension;
  Tile& tile = *reinterpret_cast<Tile*>(shortMemory);
  const TilePlace place = grid.placeOf(pass, blockIdx.x);
  if (threadIdx.x == 0) tile.dimension = dimension, tile.subtracts = pass.subtracts;
  for (int query = threadIdx.x; pass.queryTerms && query < place.queries; query += kScanThreads)
    tile.queryTerms[query] = pass.queryTerms[place.firstQuery + query];
  if (dimension > 0) {
    readLines(search.vector(place.firstRow), place.rows, divisor,
              [&](int row, int element, Sum<T> value) { tile.line(element)[Tile::placeOf(row)] = value; });
    readLines(search.query(place.firstQuery), place.queries, divisor,
              [&](int query, int element, Sum<T> value) {
                tile.line(dimension)[query * dimension + element] = value;
              });
  }
  __syncthreads();
  if (pass.queryTerms) {
    for (int row = threadIdx.x; row < place.rows; row += kScanThreads) {
      Length<T> length;
      for (int element = 0; element < dimension; ++element) {
        const Sum<T> value = tile.line(element)[Tile::placeOf(row)];
        length = length + Length<T>{addProduct(value, value, Sum<T>{0}), kHasExtremes<T> && value != 0};
      }
      tile.termsOfRow(row) = length.termsFor(search.metric);
    }
    __syncthreads();
  }
  keepTile(pass, tile, place);
}

template <int kRows, int kQueries, typename T>
void launchShortRows(const wd::Workspace& work, const Pass<T>& pass) {
  using Tile = ShortTile<T, kRows, kQueries>;
  // A block takes fewer queries where there would be too few blocks otherwise.
  const int64_t tiles = TileGrid(pass, kRows, 1).down * pass.search.queryCount,
                dimension = pass.search.dimension;
  const int queries =
      wd::powerOfTwoFrom(std::min(tiles / 4096, pass.search.queryCount), kQueries / 8, kQueries);
  const TileGrid grid(pass, kRows, queries);
  work.launchEarly({grid.count(), kScanThreads, Tile::bytesFor(dimension, queries)}, scanShortRows<T, Tile>,
                   pass, grid, wd::Divisor(std::max<int64_t>(dimension, 1)));
}
