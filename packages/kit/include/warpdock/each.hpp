// Plain passes over a range of indices, on both backends. They do nothing while a workspace is planning.
#pragma once

#include <warpdock/workspace.hpp>

namespace wd {

#if WD_CUDA
constexpr int kEachThreads = 256, kEachItems = 8;

// What a block of `moveEach` does, for a kernel of kEachThreads threads that has other work too.
template <typename Step>
__device__ void moveTile(const Step& step, int64_t size, int64_t tile) {
  const int64_t first = tile * kEachThreads * kEachItems + threadIdx.x;
  decltype(step.load(0)) loaded[kEachItems];
#pragma unroll
  for (int i = 0; i < kEachItems; ++i) loaded[i] = step.load(std::min(first + i * kEachThreads, size - 1));
#pragma unroll
  for (int i = 0; i < kEachItems; ++i) {
    if (first + i * kEachThreads < size) step.store(first + i * kEachThreads, loaded[i]);
  }
}

namespace detail {

template <typename Step>
__global__ void __launch_bounds__(kEachThreads) callEach(Step step, int64_t size) {
  awaitEarlierWork();
  const int64_t index = int64_t{blockIdx.x} * kEachThreads + threadIdx.x;
  if (index < size) step(index);
}

template <typename Step>
__global__ void __launch_bounds__(kEachThreads) moveEach(Step step, int64_t size) {
  awaitEarlierWork();
  moveTile(step, size, blockIdx.x);
}

}  // namespace detail

// Calls use(Word{}) with the widest word, of up to 16 bytes, whose size divides every given address and
// length.
template <typename Use, typename... Offsets>
void withWidestWord(Use use, Offsets... offsets) {
  const uintptr_t bits = ((uintptr_t)offsets | ...);
  if (bits % 16 == 0) return use(uint4{});
  if (bits % 8 == 0) return use(uint64_t{});
  if (bits % 4 == 0) return use(uint32_t{});
  if (bits % 2 == 0) return use(uint16_t{});
  use(uint8_t{});
}
#endif

// Calls step(i) for each i below `size`, in any order.
template <typename Step>
void forEach(const Workspace& work, int64_t size, Step step) {
#if WD_CUDA
  work.launchEarly({divideUp(size, kEachThreads), kEachThreads}, detail::callEach<Step>, step, size);
#else
  work.parallelFor(size, 1 << 14, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) step(index);
  });
#endif
}

// For a step that loads a word together with its destination. A negative position stands for none.
template <typename Word>
struct Placed {
  WD_FUNCTION void storeIn(Word* array) const {
    if (position >= 0) array[position] = word;
  }

  Word word;
  int64_t position;
};

// Calls step.store(i, step.load(i)). The two are apart so that a thread has many loads in flight, which a
// pass needs if it moves only a few bytes for each index. `load` may be called more than once.
template <typename Step>
void moveEach(const Workspace& work, int64_t size, Step step) {
#if WD_CUDA
  work.launchEarly({divideUp(size, kEachThreads * kEachItems), kEachThreads}, detail::moveEach<Step>, step,
                   size);
#else
  forEach(work, size, [&](int64_t index) { step.store(index, step.load(index)); });
#endif
}

}  // namespace wd
