// A slab is the part of a factor that a tile multiplies at one time, as it lies in shared memory. It keeps
// the factor's order, in lines of 16-byte units, so that it can be copied without passing through registers.
#pragma once

#include <warpdock/cuda/unit.cuh>
#include <warpdock/factor.hpp>

namespace wd::detail {

template <typename T, int kSide, int kDepth, Along kAlong, bool kIsShuffled>
struct Slab {
  using Element = T;
  static constexpr bool kIsAlongDepth = kAlong == Along::depth;
  static constexpr int kUnitElements = 16 / sizeof(T), kDepthElements = kDepth;
  static constexpr int kLines = kIsAlongDepth ? kSide : kDepth,
                       kLineUnits = (kIsAlongDepth ? kDepth : kSide) / kUnitElements;

  // Eight neighbouring lines must put each unit into different banks. For the tensor cores the units are
  // shuffled within a line. For plain arithmetic, whose loop has no instructions to spare for that, lines are
  // padded.
  static constexpr int kPitch = kLineUnits + (!kIsShuffled && kIsAlongDepth), kUnits = kLines * kPitch;

  static __device__ uint32_t placeOf(uint32_t line, uint32_t unit) {
    constexpr int kSpread = kLineUnits < 8 ? kLineUnits : 8;
    return line * kPitch + (kIsShuffled ? unit ^ line / (8 / kSpread) % kSpread : unit);
  }
};

inline __device__ uint32_t sharedAddressOf(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// Writes zeros unless `isWithin`. From sm_80 on it returns at once, and `awaitCopies` waits for it.
template <typename Word>
__device__ void copyToShared(Word* to, const void* from, bool isWithin) {
#if __CUDA_ARCH__ >= 800
  const int bytes = isWithin ? sizeof(Word) : 0;
  if constexpr (sizeof(Word) == 16) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(sharedAddressOf(to)),
                 "l"(from), "r"(bytes)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(sharedAddressOf(to)), "l"(from),
                 "r"(bytes), "n"(sizeof(Word))
                 : "memory");
  }
#else
  *to = isWithin ? *static_cast<const Word*>(from) : Word{};
#endif
}

inline __device__ void endGroupOfCopies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// A barrier for what a warpgroup's instructions will read. They reach shared memory by another route, which a
// barrier alone doesn't order.
inline __device__ void syncForWarpgroups() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

// For the whole block: waits for all but the latest `pending` groups, of which there may be up to two.
template <bool kForWarpgroup = false>
__device__ void awaitCopies([[maybe_unused]] int pending) {
#if __CUDA_ARCH__ >= 800
  if (pending >= 2) {
    asm volatile("cp.async.wait_group 2;" ::: "memory");
  } else if (pending == 1) {
    asm volatile("cp.async.wait_group 1;" ::: "memory");
  } else {
    asm volatile("cp.async.wait_group 0;" ::: "memory");
  }
#endif
  if constexpr (kForWarpgroup)
    syncForWarpgroups();
  else
    __syncthreads();
}

// Copies a factor's slabs one after another, with zeros beyond its edges.
template <typename Slab, int kThreads, int kAlignment>
class SlabLoader {
  using T = typename Slab::Element;
  // What is copied at a time from lines that aren't aligned to 16 bytes.
  using SmallWord = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

 public:
  __device__ explicit SlabLoader(const Factor<T>& factor)
      : isAligned_(kAlignment == 16 || factor.isAlignedTo(16)),
        splitsWords_(kAlignment < 4 && sizeof(T) < 4 && !factor.isAlignedTo(4)),
        pitch_(factor.pitch) {
    constexpr int kLineBytes = 16 * Slab::kLineUnits;
    const uint32_t place = threadIdx.x * (isAligned_ || splitsWords_ ? 16 : sizeof(SmallWord));
    const int line = place / kLineBytes, byte = place % kLineBytes;
    const int side = std::min<int64_t>(factor.side, 1 << 20), depth = factor.depth;
    from_ = reinterpret_cast<const char*>(factor.data + line * pitch_) + byte;
    linesLeft_ = (Slab::kIsAlongDepth ? side : depth) - line;
    elementsLeft_ = (Slab::kIsAlongDepth ? depth : side) - byte / static_cast<int>(sizeof(T));
  }

  // Copies part `part` of `parts` of the next slab.
  __device__ void copy(uint4* slab, int part = 0, int parts = 1) const {
    if (isAligned_) return copyWords<uint4>(slab, part, parts);
    if (part > 0) return;
    if (splitsWords_) return copyThroughRegisters(slab);
    copyWords<SmallWord>(slab, 0, 1);
  }

  __device__ void advance() {
    from_ += Slab::kDepthElements * sizeof(T) * (Slab::kIsAlongDepth ? 1 : pitch_);
    (Slab::kIsAlongDepth ? elementsLeft_ : linesLeft_) -= Slab::kDepthElements;
  }

 private:
  template <typename Word>
  __device__ void copyWords(uint4* slab, int part, int parts) const {
    constexpr int kPerUnit = 16 / sizeof(Word), kPerLine = kPerUnit * Slab::kLineUnits;
    constexpr int kLinesAtOnce = kThreads / kPerLine, kRounds = divideUp(Slab::kLines, kLinesAtOnce);
    static_assert(kThreads % kPerLine == 0);
    const uint32_t line = threadIdx.x / kPerLine, word = threadIdx.x % kPerLine;
    const int lines = elementsLeft_ > 0 ? linesLeft_ : 0;
    if constexpr (Slab::kLines < kLinesAtOnce) {
      if (line >= Slab::kLines) return;
    }
#pragma unroll(kPerUnit == 1 ? kRounds : 4)
    for (int round = part * kRounds / parts; round < (part + 1) * kRounds / parts; ++round) {
      const int down = round * kLinesAtOnce;
      Word* const to =
          reinterpret_cast<Word*>(slab + Slab::placeOf(line + down, word / kPerUnit)) + word % kPerUnit;
      copyToShared(to, from_ + down * sizeof(T) * pitch_, down < lines);
    }
  }

  // An asynchronous copy can't begin within a word.
  __device__ void copyThroughRegisters(uint4* slab) const {
    constexpr int kLinesAtOnce = kThreads / Slab::kLineUnits, kRounds = divideUp(Slab::kLines, kLinesAtOnce);
    constexpr int kInFlight = std::min(kRounds, 4);
    const uint32_t line = threadIdx.x / Slab::kLineUnits, unit = threadIdx.x % Slab::kLineUnits;
    const int bytes = min(elementsLeft_, Slab::kUnitElements) * static_cast<int>(sizeof(T));
    if (line >= Slab::kLines) return;
#pragma unroll 1
    for (int first = 0; first < Slab::kLines; first += kInFlight * kLinesAtOnce) {
      uint4 units[kInFlight];
#pragma unroll
      for (int i = 0, down = first; i < kInFlight; ++i, down += kLinesAtOnce)
        units[i] = loadUnit(from_ + down * sizeof(T) * pitch_, down < linesLeft_ ? bytes : 0);
#pragma unroll
      for (int i = 0; i < kInFlight; ++i)
        slab[Slab::placeOf(line + first + i * kLinesAtOnce, unit)] = units[i];
    }
  }

  bool isAligned_, splitsWords_;
  int64_t pitch_;
  const char* from_;
  int linesLeft_, elementsLeft_;
};

}  // namespace wd::detail
