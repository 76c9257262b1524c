// A block for each tile of the result, and for each split of the depth.
#pragma once

#include <warpdock/tile_product.hpp>

#include "aligned.cuh"
#include "tile_grid.cuh"

// `kBlocks` of them fit in a multiprocessor's registers.
template <typename Shape, int kResident>
struct Tiling : Shape {
  static constexpr int kBlocks = kResident;
  // The sums leave through shared memory, this many rows at a time, so that the writes of a warp are
  // consecutive.
  static constexpr int kBandRows = std::min(Shape::kRows, 64), kBandPitch = Shape::kColumns + 4;
};

// Stores rows of sums that are in shared memory. `position` is that of the first.
template <typename Tile, typename T>
__device__ void storeBand(const Product<T>& product, const wd::Wide<T>* band, int64_t split, int64_t position,
                          int rows, int columns) {
  using Sum = wd::Wide<T>;
  constexpr int N = 16 / sizeof(Sum), kPacks = Tile::kColumns / N;
  const bool storesPacks =
      product.columnStride == 1 && product.rowStride % N == 0 &&
      (product.partials || reinterpret_cast<uintptr_t>(product.out) % (N * sizeof(T)) == 0);
  if (storesPacks) {
    const int column = threadIdx.x % kPacks * N;
#pragma unroll 4
    for (int row = threadIdx.x / kPacks; row < rows && column < columns; row += Tile::kThreads / kPacks) {
      const auto sums = wd::Pack<Sum, N>::load(band + row * Tile::kBandPitch + column);
      const int64_t at = position + row * product.rowStride + column;
      wd::Pack<T, N> narrowed;
#pragma unroll
      for (int i = 0; i < N; ++i) narrowed.elements[i] = wd::narrow<T>(sums.elements[i]);
      if (product.partials) {
        sums.store(product.partials + split * product.size + at);
      } else {
        narrowed.store(product.out + at);
      }
    }
    return;
  }
  const bool isByRows = product.columnStride == 1;
#pragma unroll 2
  for (uint32_t i = threadIdx.x; i < Tile::kBandRows * Tile::kColumns; i += Tile::kThreads) {
    const int row = isByRows ? i / Tile::kColumns : i % Tile::kBandRows,
              column = isByRows ? i % Tile::kColumns : i / Tile::kBandRows;
    if (row < rows && column < columns)
      product.put(split, position + row * product.rowStride + column * product.columnStride,
                  band[row * Tile::kBandPitch + column]);
  }
}

template <typename T, typename Tile, wd::Along kAlongA, wd::Along kAlongB>
__global__ void __launch_bounds__(Tile::kThreads, Tile::kBlocks)
    multiplyTiles(const __grid_constant__ Product<T> product, TileGrid grid, int stages) {
  wd::awaitEarlierWork();
  extern __shared__ __align__(128) uint4 tileMemory[];
  const auto [matrix, split, top, left] = grid.placeOf(blockIdx.x, Tile::kRows, Tile::kColumns);

  wd::TileProduct<T, Tile, kAlongA, kAlongB> sums;
  sums.add(product.a.at(matrix).from(top, split * product.segment, product.segment),
           product.b.at(matrix).from(left, split * product.segment, product.segment), tileMemory, stages);

  auto* const band = reinterpret_cast<wd::Wide<T>*>(tileMemory);
  const int rows = std::min<int64_t>(Tile::kRows, product.rows() - top);
  const int columns = std::min<int64_t>(Tile::kColumns, product.columns() - left);
#pragma unroll 1
  for (int first = 0; first < rows; first += Tile::kBandRows) {
    if (sums.firstRow() / Tile::kBandRows * Tile::kBandRows == first)
      sums.visit(
          [&](int row, int column, auto sum) { band[(row - first) * Tile::kBandPitch + column] = sum; });
    __syncthreads();
    storeBand<Tile>(product, band, split, product.positionOf(matrix, top + first, left),
                    min(rows - first, Tile::kBandRows), columns);
    __syncthreads();
  }
}

template <typename Tile, typename T>
int64_t tilesOf(const Product<T>& product) {
  return tilesOf(product, Tile::kRows, Tile::kColumns);
}

// The number of splits with which the waves of blocks end soonest. Costs are in steps along the depth.
inline int64_t splitsFor(int64_t tiles, int64_t resident, int64_t depth) {
  constexpr int64_t kCostOfBlock = 128, kCostOfMerging = 512, kLeastDepth = 256, kMostWaves = 4;
  const auto costOf = [&](int64_t splits) {
    return wd::divideUp(tiles * splits, resident) * (depth / splits + kCostOfBlock) +
           (splits > 1 ? kCostOfMerging : 0);
  };
  int64_t best = 1;
  for (int64_t waves = 1; waves <= kMostWaves; ++waves) {
    const int64_t splits = std::max<int64_t>(1, std::min(waves * resident / tiles, depth / kLeastDepth));
    if (costOf(splits) < costOf(best)) best = splits;
  }
  return best;
}

template <typename Tile, wd::Along kAlongA, wd::Along kAlongB, typename T>
void launchTiles(wd::Workspace& work, Product<T>& product) {
  using Sums = wd::TileProduct<T, Tile, kAlongA, kAlongB>;
  const wd_device& device = work.call().device();
  // The driver keeps a kibibyte of each block's share.
  const int share = (device.shared_memory_per_block + 1024) / Tile::kBlocks - 1024;
  const int stages = std::clamp(share / Sums::kStageBytes, Sums::kLeastStages, Sums::kMostStages);
  const size_t sharedBytes =
      std::max<size_t>(stages * Sums::kStageBytes, Tile::kBandRows * Tile::kBandPitch * sizeof(wd::Wide<T>));
  const int64_t tiles = tilesOf<Tile>(product),
                wanted = splitsFor(tiles, device.processor_count * Tile::kBlocks, product.depth());
  product.inSplits(work, wanted, Tile::kSlabBytes / sizeof(T), [&](int64_t splits) {
    work.launchEarly({tiles * splits, Tile::kThreads, sharedBytes}, multiplyTiles<T, Tile, kAlongA, kAlongB>,
                     product, TileGrid(product, Tile::kRows, Tile::kColumns, splits), stages);
  });
}

template <typename Tile, typename T>
void multiplyInTiles(wd::Workspace& work, Product<T>& product) {
  for (Factors<T>* factors : {&product.a, &product.b}) {
    if (!factors->first.isAlignedTo(Tile::kAlignment)) align(work, *factors);
  }
  withLayouts(product,
              [&](auto kAlongA, auto kAlongB) { launchTiles<Tile, kAlongA, kAlongB>(work, product); });
}
