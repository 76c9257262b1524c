// A block stays on its multiprocessor and takes tile after tile. One warp starts the copies, and each of two
// warpgroups multiplies a square of 128 × 128. The two squares lie one above the other or side by side.
#include <warpdock/cuda/stages.cuh>
#include <warpdock/cuda/wgmma.cuh>

#include "aligned.cuh"
#include "pipeline.hpp"
#include "tile_grid.cuh"

using wd::Along;
using namespace wd::detail;

// One copy brings a box: 64 elements of a factor's side, for 64 of its depth. A stage has the boxes of the
// rows and then those of the columns.
constexpr int kBox = 64, kBoxUnits = kBox * kLineBytes / 16, kBoxes = 6, kSquare = 2 * kBox;
constexpr int kWarps = 2 * kWarpgroup / wd::kWarp, kWarpRows = 16;

template <typename T>
struct PipelineMemory {
  Stages<kBoxes * kBox> stages;
  // A warp's results leave through these, so that its writes are consecutive. The padding spreads the banks.
  alignas(16) T bands[kWarps][kWarpRows][kSquare + 8];
};

template <typename T, Along kAlongA, Along kAlongB>
struct Pipeline {
  using Memory = PipelineMemory<T>;
  using Sums = float[2][64];

  __device__ int slabsOf(const TilePlace& place) const {
    return wd::divideUp(std::min(product.segment, product.depth() - place.split * product.segment), kBox);
  }

  __device__ TilePlace placeOf(uint32_t task) const {
    return grid.placeOf(task, rowBoxes * kBox, (kBoxes - rowBoxes) * kBox);
  }

  __device__ void fetch(Memory& memory) const {
    uint32_t slab = 0;
    for (uint32_t task = blockIdx.x; task < tasks; task += gridDim.x) {
      const TilePlace place = placeOf(task);
      const int ofA = product.a.matrices.offsetOf(place.matrix),
                ofB = product.b.matrices.offsetOf(place.matrix);
      // A box beyond the factor would take as long as any other, and its sums are never stored.
      const int ofRows = std::min<int64_t>(rowBoxes, wd::divideUp(product.rows() - place.top, kBox)),
                ofColumns =
                    std::min<int64_t>(kBoxes - rowBoxes, wd::divideUp(product.columns() - place.left, kBox));
      for (int left = slabsOf(place), depth = place.split * product.segment; left > 0;
           --left, depth += kBox) {
        const auto stage = memory.stages.fill(slab++, (ofRows + ofColumns) * kBox);
        const auto copy = [&](int box, const CUtensorMap& map, Along along, int side, int matrix) {
          const bool isAlongDepth = along == Along::depth;
          stage.copy(box * kBox, map, sizeof(T) * (isAlongDepth ? depth : side), isAlongDepth ? side : depth,
                     matrix);
        };
        for (int box = 0; box < ofRows; ++box) copy(box, a, kAlongA, place.top + box * kBox, ofA);
        for (int box = 0; box < ofColumns; ++box)
          copy(rowBoxes + box, b, kAlongB, place.left + box * kBox, ofB);
      }
    }
  }

  __device__ void multiply(Memory& memory, int group) const {
    const int rowBox = rowBoxes > 2 ? 2 * group : 0, columnBox = rowBoxes > 2 ? 0 : 2 * group;
    // From one step of 16 along the depth to the next.
    constexpr int kStepOfA = kAlongA == Along::depth ? 2 : 128, kStepOfB = kAlongB == Along::depth ? 2 : 128;
    uint32_t slab = 0;
    for (uint32_t task = blockIdx.x; task < tasks; task += gridDim.x) {
      const TilePlace place = placeOf(task);
      Sums sums = {};
      for (auto& half : sums) pin(half);
#pragma unroll 1
      for (int own = 0, slabs = slabsOf(place); own < slabs; ++own, ++slab) {
        const uint4* const stage = memory.stages.await(slab);
        const uint64_t rows = descriptorOf(stage + rowBox * kBoxUnits),
                       columns = descriptorOf(stage + (rowBoxes + columnBox) * kBoxUnits);
        beginMultiplying();
#pragma unroll
        for (int i = 0; i < 8; ++i)
          multiplyAsync<T, true, kAlongA, kAlongB>(sums[i % 2], rows + i % 2 * kBoxUnits + i / 2 * kStepOfA,
                                                   columns + i / 2 * kStepOfB);
        endGroupOfProducts();
        awaitProducts<1>();
        if (own > 0) memory.stages.release(slab - 1);
      }
      awaitProducts<0>();
      memory.stages.release(slab - 1);
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        pin(sums[half]);
        store(memory, sums[half], place,
              place.top + (rowBox + half) * kBox + threadIdx.x / wd::kWarp % 4 * kWarpRows,
              place.left + columnBox * kBox);
      }
    }
  }

  // For a warp, whose sums are 16 rows of a square.
  __device__ void store(Memory& memory, const float (&sums)[64], const TilePlace& place, int64_t top,
                        int64_t left) const {
    const int rows = std::min<int64_t>(kWarpRows, product.rows() - top),
              columns = std::min<int64_t>(kSquare, product.columns() - left), lane = threadIdx.x % wd::kWarp;
    const int64_t first = product.positionOf(place.matrix, top, left), stride = product.rowStride;
    const auto rowOf = [&](int i) { return lane / 4 + i / 2 % 2 * 8; };
    const auto columnOf = [&](int i) { return lane % 4 * 2 + i / 4 * 8 + i % 2; };
    if (product.partials) {
      float* const to = product.partials + place.split * product.size + first;
      const bool storesPairs = stride % 2 == 0;
#pragma unroll
      for (int i = 0; i < 64; i += 2) {
        float* const pair = to + rowOf(i) * stride + columnOf(i);
        if (rowOf(i) >= rows || columnOf(i) >= columns) continue;
        if (storesPairs) {
          wd::Pack<float, 2>{{sums[i], sums[i + 1]}}.store(pair);
        } else {
          pair[0] = sums[i];
          if (columnOf(i + 1) < columns) pair[1] = sums[i + 1];
        }
      }
      return;
    }
    auto& band = memory.bands[threadIdx.x / wd::kWarp];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < 64; i += 2) {
      const wd::Pack<T, 2> pair{{wd::narrow<T>(sums[i]), wd::narrow<T>(sums[i + 1])}};
      *reinterpret_cast<uint32_t*>(&band[rowOf(i)][columnOf(i)]) = wd::bitCast<uint32_t>(pair);
    }
    __syncwarp();
    T* const to = product.out + first;
    if ((reinterpret_cast<uintptr_t>(to) | stride * sizeof(T)) % 16 == 0) {
      const int column = lane % 16 * 8;
#pragma unroll
      for (int i = 0, row = lane / 16; i < kWarpRows / 2; ++i, row += 2) {
        if (row < rows && column < columns)
          wd::Pack<T, 8>::load(&band[row][column]).store(to + row * stride + column);
      }
      return;
    }
#pragma unroll 2
    for (int row = 0; row < rows; ++row) {
#pragma unroll
      for (int i = 0, column = lane; i < kSquare / wd::kWarp; ++i, column += wd::kWarp) {
        if (column < columns) to[row * stride + column] = band[row][column];
      }
    }
  }

  CUtensorMap a, b;
  Product<T> product;
  TileGrid grid;
  uint32_t tasks;
  int rowBoxes;
};

template <typename T, Along kAlongA, Along kAlongB>
__global__ void __launch_bounds__((kWarps + 1) * wd::kWarp, 1)
    multiplyPipelined(const __grid_constant__ Pipeline<T, kAlongA, kAlongB> pipeline) {
  extern __shared__ __align__(1024) uint4 tileMemory[];
  auto& memory = *reinterpret_cast<PipelineMemory<T>*>(tileMemory);
  memory.stages.initialise(kWarps);
  wd::awaitEarlierWork();
  // The shuffle shows the compiler that a warp takes one branch as a whole.
  const int group = __shfl_sync(~0u, threadIdx.x / kWarpgroup, 0);
  if (group < 2) {
    pipeline.multiply(memory, group);
  } else if (threadIdx.x % wd::kWarp == 0) {
    pipeline.fetch(memory);
  }
}

// The orientation that needs fewer tiles.
template <typename T>
int rowBoxesFor(const Product<T>& product) {
  return tilesOf(product, kSquare, 2 * kSquare) < tilesOf(product, 2 * kSquare, kSquare) ? 2 : 4;
}

template <typename T>
bool suitsPipeline(const wd_device& device, const Product<T>& product) {
  const int64_t rows = product.rows(), columns = product.columns(), depth = product.depth();
  const auto [shorter, longer] = std::minmax(rows, columns);
  // An aligned copy of a factor pays only if each of its elements is used often.
  const bool hasAlignedLines = (product.a.first.pitch | product.b.first.pitch) % 8 == 0;
  // The copy engine's positions have 32 bits.
  const bool isInReach = std::max({longer, depth, product.batch()}) < 1 << 29;
  return device.compute_capability == 90 && isInReach && longer >= kSquare &&
         shorter > (hasAlignedLines ? 16 : kBox) && product.size >= (1 << 28) / depth;
}

// The number of splits with which the blocks end soonest. Costs are in microseconds.
template <typename T>
int64_t quickestSplits(const Product<T>& product, int64_t tiles, int64_t processors) {
  constexpr double kOfSlab = 0.65, kOfTile = 2, kOfMerging = 4, kOfPartial = 4e-6;
  const auto costOf = [&](int64_t splits) {
    return wd::divideUp(tiles * splits, processors) *
               (kOfSlab * wd::divideUp(product.depth(), splits * kBox) + kOfTile) +
           (splits > 1 ? kOfMerging + kOfPartial * splits * product.size : 0);
  };
  int64_t best = 1;
  for (int64_t splits = 2; tiles * splits <= 2 * processors; ++splits) {
    if (costOf(splits) < costOf(best)) best = splits;
  }
  return best;
}

template <typename T>
void multiplyInPipeline(wd::Workspace& work, Product<T>& product) {
  for (Factors<T>* factors : {&product.a, &product.b}) {
    if (!factors->first.isAlignedTo(16)) align(work, *factors);
  }
  const int rowBoxes = rowBoxesFor(product), height = rowBoxes * kBox, width = (kBoxes - rowBoxes) * kBox;
  const int64_t tiles = tilesOf(product, height, width), processors = work.call().device().processor_count;
  product.inSplits(work, quickestSplits(product, tiles, processors), kBox, [&](int64_t splits) {
    // The driver would refuse to describe the arrays, which have no memory yet.
    if (work.isPlanning()) return;
    const auto mapOf = [](const Factors<T>& factors) {
      return tensorMapOf(factors.first, kBox, factors.count, factors.stride);
    };
    withLayouts(product, [&](auto kAlongA, auto kAlongB) {
      const Pipeline<T, kAlongA, kAlongB> pipeline{mapOf(product.a),
                                                   mapOf(product.b),
                                                   product,
                                                   TileGrid(product, height, width, splits),
                                                   static_cast<uint32_t>(tiles * splits),
                                                   rowBoxes};
      work.launchEarly(
          {std::min(tiles * splits, processors), (kWarps + 1) * wd::kWarp, sizeof(PipelineMemory<T>)},
          multiplyPipelined<T, kAlongA, kAlongB>, pipeline);
    });
  });
}

#define INSTANTIATE(T)                                              \
  template bool suitsPipeline(const wd_device&, const Product<T>&); \
  template void multiplyInPipeline(wd::Workspace&, Product<T>&)
INSTANTIATE(wd::float16);
INSTANTIATE(wd::bfloat16);
