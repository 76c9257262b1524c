// A block multiplies a tile while the copies of its next few slabs are under way.
#pragma once

#include <warpdock/cuda/scalar_sums.cuh>
#include <warpdock/cuda/tensor_sums.cuh>
#include <warpdock/cuda/warpgroup_sums.cuh>

namespace wd {

// A tile, each warp's part of it, and the bytes of the depth that a slab has. A factor's lines must be
// aligned to kAlignment, which is 16, 4 or 1 bytes. If a line ends within a unit of its own alignment, zeros
// must follow.
template <int kTileRows, int kTileColumns, int kRowsOfWarp, int kColumnsOfWarp, int kBytesOfSlab,
          int kLeastAlignment>
struct TileShape {
  static constexpr int kRows = kTileRows, kColumns = kTileColumns, kWarpRows = kRowsOfWarp,
                       kWarpColumns = kColumnsOfWarp;
  static constexpr int kSlabBytes = kBytesOfSlab,
                       kThreads = kRows / kWarpRows * kColumns / kWarpColumns * kWarp;
  static constexpr int kAlignment = kLeastAlignment;
};

// For 16-bit floats, int8 and split products, along the depth, in code that is built for sm_90a. Its shared
// memory must begin at a multiple of 1,024 bytes.
struct WarpgroupShape : TileShape<128, 128, 16, 128, 128, 1> {};

template <typename T, typename Shape, Along kAlongA, Along kAlongB, Terms kTerms = Terms::products>
class TileProduct {
  static constexpr int kDepth = Shape::kSlabBytes / sizeof(T);
  static constexpr bool kSubtracts = kTerms == Terms::squaredDifferences,
                        kIsSplit = kTerms == Terms::splitProducts;
  static constexpr bool kIsShuffled = kIsSplit || (sizeof(T) <= 2 && !kSubtracts);
  static constexpr bool kUsesTensorCores = kIsSplit || (detail::kHasTensorCores<T> && !kSubtracts),
                        kUsesWarpgroup = std::is_same_v<Shape, WarpgroupShape>;
  static_assert((kTerms == Terms::differingBits) == std::is_same_v<T, uint8_t>);
  using SlabA = detail::Slab<T, Shape::kRows, kDepth, kAlongA, kIsShuffled>;
  using SlabB = detail::Slab<T, Shape::kColumns, kDepth, kAlongB, kIsShuffled>;
  static constexpr int kStageUnits = SlabA::kUnits + SlabB::kUnits;

 public:
  // Shared memory holds from 2 to 4 stages, each with a slab of both factors.
  static constexpr int kStageBytes = 16 * kStageUnits, kLeastStages = 2, kMostStages = 4;
  // What it needs after the stages.
  static constexpr int kExtraBytes = kUsesWarpgroup && kIsSplit ? 2 * kStageBytes : 0;

  // The first row of this warp's part.
  static __device__ int firstRow() {
    return threadIdx.x / kWarp % (Shape::kRows / Shape::kWarpRows) * Shape::kWarpRows;
  }

  // For factors along the depth. Calls use(unit) for each 16 bytes that a stage holds of one line. The tile's
  // rows come first, and then its columns.
  template <typename Use>
  static __device__ void visitLine(const uint4* stage, int line, Use use) {
#pragma unroll
    for (int unit = 0; unit < SlabA::kLineUnits; ++unit) use(stage[SlabA::placeOf(line, unit)]);
  }

  __device__ void add(const Factor<T>& a, const Factor<T>& b, uint4* memory, int stages) {
    add(a, b, memory, stages, [](const uint4*) {});
  }

  // For the whole block. The tile begins where the factors do, and their depth is below 2^31. Afterwards the
  // memory is free for other use. Every thread calls observe(stage) once for each slab.
  template <typename Observe>
  __device__ void add(const Factor<T>& a, const Factor<T>& b, uint4* memory, int stages, Observe observe) {
    detail::SlabLoader<SlabA, Shape::kThreads, Shape::kAlignment> loaderA(a);
    detail::SlabLoader<SlabB, Shape::kThreads, Shape::kAlignment> loaderB(b);
    const uint4* const end = memory + stages * kStageUnits;
    uint4 *written = memory, *read = memory;
    const auto after = [&](uint4* stage) {
      return stage + kStageUnits == end ? memory : stage + kStageUnits;
    };
    // Past the depth it copies zeros, which keeps the count of pending groups the same throughout.
    const auto copy = [&](int part, int parts) {
      loaderA.copy(written, part, parts);
      loaderB.copy(written + SlabA::kUnits, part, parts);
      if (part + 1 < parts) return;
      detail::endGroupOfCopies();
      loaderA.advance();
      loaderB.advance();
      written = after(written);
    };
#pragma unroll 1
    for (int stage = 1; stage < stages; ++stage) copy(0, 1);
    const int slabs = divideUp(a.depth, kDepth);
    if constexpr (kUsesWarpgroup && kIsSplit) {
      const auto restsOf = [&](int slab) { return memory + (stages + slab % 2) * kStageUnits; };
      detail::awaitCopies(stages - 2);
      Sums::writeRests(restsOf(0), read);
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab, read = after(read)) {
        detail::syncForWarpgroups();
        sums_.addSplit(read, restsOf(slab), [&] {
          copy(0, 1);
          observe(read);
          detail::awaitCopies(stages - 2);
          Sums::writeRests(restsOf(slab + 1), after(read));
        });
      }
    } else if constexpr (kUsesWarpgroup) {
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab, read = after(read)) {
        detail::awaitCopies<true>(stages - 2);
        sums_.start(read);
        __syncthreads();
        copy(0, 1);
        observe(read);
      }
      sums_.finish();
    } else if constexpr (kUsesTensorCores) {
      // A step's registers are loaded during the step before, across the barrier too, so the tensor cores
      // never wait.
      constexpr int kSteps = Sums::kSteps;
      typename Sums::Fragments fragments[2];
      detail::awaitCopies(stages - 2);
      sums_.load(fragments[0], read, read + SlabA::kUnits, 0);
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab) {
#pragma unroll
        for (int step = 0; step < kSteps; ++step) {
          if (step == kSteps - 1) {
            observe(read);
            detail::awaitCopies(stages - 2);
            read = after(read);
          }
          sums_.load(fragments[(step + 1) % 2], read, read + SlabA::kUnits, (step + 1) % kSteps);
          if (step < kSteps - 1) copy(step, kSteps - 1);
          sums_.add(fragments[step % 2]);
        }
      }
    } else {
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab, read = after(read)) {
        detail::awaitCopies(stages - 2);
        copy(0, 1);
        sums_.addSlabs(read, read + SlabA::kUnits);
        observe(read);
      }
    }
    detail::awaitCopies(0);
  }

  // Calls use(row, column, sum) for the sums that this thread holds, which may lie beyond the factors' sides.
  template <typename Use>
  __device__ void visit(Use use) const {
    sums_.visit(use);
  }

 private:
  using WarpSums =
      std::conditional_t<kUsesTensorCores,
                         detail::TensorSums<SlabA, SlabB, Shape::kWarpRows, Shape::kWarpColumns>,
                         detail::ScalarSums<SlabA, SlabB, Shape::kWarpRows, Shape::kWarpColumns, kSubtracts>>;
  using Sums = std::conditional_t<kUsesWarpgroup, detail::WarpgroupSums<T>, WarpSums>;

  Sums sums_{firstRow(),
             static_cast<int>(threadIdx.x) / kWarp / (Shape::kRows / Shape::kWarpRows) * Shape::kWarpColumns};
};

}  // namespace wd
