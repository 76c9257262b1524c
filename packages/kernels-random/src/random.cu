#include <kernels/normal.hpp>
#include <kernels/uniform.hpp>
#include <warpdock/launch.hpp>

#include "philox.hpp"
#include "transforms.hpp"

// What one counter gives: four floats or two doubles.
template <typename T>
struct alignas(16) Draw {
  static constexpr int kCount = 16 / sizeof(T);
  T values[kCount];
};

struct Uniform {
  WD_FUNCTION void operator()(Words w, Draw<float>& draw) const {
    draw = {{fraction(w.a), fraction(w.b), fraction(w.c), fraction(w.d)}};
  }
  WD_FUNCTION void operator()(Words w, Draw<double>& draw) const {
    draw = {{fraction(w.a, w.b), fraction(w.c, w.d)}};
  }
};

struct Normal {
  WD_FUNCTION void operator()(Words w, Draw<float>& draw) const {
    boxMuller(w.a, w.b, draw.values);
    boxMuller(w.c, w.d, draw.values + 2);
  }
  WD_FUNCTION void operator()(Words w, Draw<double>& draw) const {
    boxMuller(1 - fraction(w.a, w.b), fraction(w.c, w.d), draw.values);
  }
};

// Writes those values of the index-th counter that fall within the buffer.
template <typename Distribution, typename T>
WD_FUNCTION void drawInto(T* out, int64_t size, const Philox& philox, uint64_t offset, int64_t index) {
  constexpr int N = Draw<T>::kCount;
  Draw<T> draw;
  Distribution{}(philox(offset / N + index), draw);
  const int64_t first = index * N - static_cast<int64_t>(offset % N);
  for (int i = 0; i < N; ++i) {
    if (first + i >= 0 && first + i < size) out[first + i] = draw.values[i];
  }
}

#if WD_CUDA
constexpr int kThreads = 256;

constexpr int kDrawsPerThread = 8;
constexpr int kDrawsPerBlock = kThreads * kDrawsPerThread;

template <typename Distribution, typename T>
__global__ void __launch_bounds__(kThreads) drawAll(T* out, int64_t size, Philox philox, uint64_t offset) {
  wd::awaitEarlierWork();
  constexpr int N = Draw<T>::kCount;
  const int64_t start = int64_t{blockIdx.x} * kDrawsPerBlock, index = start + threadIdx.x;
  const int64_t first = start * N - static_cast<int64_t>(offset % N);
  if (first < 0 || first + kDrawsPerBlock * N > size ||
      reinterpret_cast<uintptr_t>(out + first) % sizeof(uint4) != 0) {
#pragma unroll 1
    for (int k = 0; k < kDrawsPerThread; ++k)
      drawInto<Distribution>(out, size, philox, offset, index + k * kThreads);
    return;
  }
#pragma unroll
  for (int k = 0; k < kDrawsPerThread; ++k) {
    Draw<T> draw;
    Distribution{}(philox(offset / N + index + k * kThreads), draw);
    __stwb(reinterpret_cast<uint4*>(out + first) + threadIdx.x + k * kThreads,
           reinterpret_cast<uint4&>(draw));
  }
}
#endif

template <typename Distribution, typename T>
void fillWith(const wd::Call& call, const wd::Output<T>& buffer, uint64_t seed, uint64_t offset) {
  const Philox philox(seed);
  const int64_t counters = wd::divideUp(buffer.size + offset % Draw<T>::kCount, Draw<T>::kCount);
#if WD_CUDA
  wd::launchEarly(call, {wd::divideUp(counters, kDrawsPerBlock), kThreads}, drawAll<Distribution, T>,
                  buffer.data, buffer.size, philox, offset);
#else
  call.parallelFor(counters, 1 << 14, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index)
      drawInto<Distribution>(buffer.data, buffer.size, philox, offset, index);
  });
#endif
}

template <typename T>
void UniformKernel<T>::run(const wd::Call& call) const {
  fillWith<Uniform>(call, buffer, seed, offset);
}

template <typename T>
void NormalKernel<T>::run(const wd::Call& call) const {
  fillWith<Normal>(call, buffer, seed, offset);
}
