// Lets one source serve both backends. On a card, a team is a thread block of several warps. On the CPU, a
// team is one thread, which is also its only warp and that warp's only lane.
#pragma once

#include <warpdock/each.hpp>
#include <warpdock/lanes.hpp>

#if WD_CUDA
#define DEVICE_FUNCTION __device__ __forceinline__
#define DEVICE_TABLE __device__ const
#define TEAM_SHARED __shared__
#else
#define DEVICE_FUNCTION inline __attribute__((always_inline))
#define DEVICE_TABLE constexpr
#define TEAM_SHARED
#endif

constexpr int kLanes = WD_CUDA ? 32 : 1, kWarps = WD_CUDA ? 8 : 1, kTeam = kLanes * kWarps;

#if WD_CUDA
DEVICE_FUNCTION int rank() { return threadIdx.x; }
DEVICE_FUNCTION void syncLanes() { __syncwarp(); }
DEVICE_FUNCTION void syncTeam() { __syncthreads(); }
DEVICE_FUNCTION uint32_t lanesWhere(bool condition) { return __ballot_sync(~0u, condition); }
DEVICE_FUNCTION bool anyInTeam(bool condition) { return __syncthreads_or(condition); }
DEVICE_FUNCTION int countBits(uint32_t bits) { return __popc(bits); }
DEVICE_FUNCTION int bitLength(uint64_t bits) { return 64 - __clzll(bits); }

template <typename T>
DEVICE_FUNCTION T fromLane(T value, int source) {
  return __shfl_sync(~0u, value, source);
}

template <typename T>
DEVICE_FUNCTION T sumUpToLane(T value) {
  return wd::sumOfEarlierLanes(value) + value;
}

template <typename T>
using AtomicWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

// These take unsigned integers.
template <typename T>
DEVICE_FUNCTION T atomicLoad(const T* address) {
  return *static_cast<const volatile T*>(address);
}

template <typename T>
DEVICE_FUNCTION void atomicSum(T* address, T value) {
  atomicAdd(reinterpret_cast<AtomicWord<T>*>(address), value);
}

// Gives the value that was there.
template <typename T>
DEVICE_FUNCTION T compareExchange(T* address, T expected, T value) {
  return atomicCAS(reinterpret_cast<AtomicWord<T>*>(address), expected, value);
}

template <typename T>
DEVICE_FUNCTION void atomicLeast(T* address, T value) {
  if (value < atomicLoad(address)) atomicMin(reinterpret_cast<AtomicWord<T>*>(address), value);
}

template <typename Step>
__global__ void __launch_bounds__(kTeam) runTeams(Step step) {
  wd::awaitEarlierWork();
  step(int64_t{blockIdx.x});
}

template <typename Step>
__global__ void __launch_bounds__(2 * kLanes) runWarps(Step step, int64_t count) {
  wd::awaitEarlierWork();
  const int64_t index = 2 * int64_t{blockIdx.x} + threadIdx.x / kLanes;
  if (index < count) step(index);
}

// Every thread of a team calls step(i), for each i below `count`.
template <typename Step>
void forEachTeam(const wd::Workspace& work, int64_t count, Step step) {
  work.launchEarly({count, kTeam}, runTeams<Step>, step);
}

// The same for a warp. Its step may not use the functions of a team.
template <typename Step>
void forEachWarp(const wd::Workspace& work, int64_t count, Step step) {
  work.launchEarly({wd::divideUp(count, 2), 2 * kLanes}, runWarps<Step>, step, count);
}
#else
DEVICE_FUNCTION int rank() { return 0; }
DEVICE_FUNCTION void syncLanes() {}
DEVICE_FUNCTION void syncTeam() {}
DEVICE_FUNCTION uint32_t lanesWhere(bool condition) { return condition; }
DEVICE_FUNCTION bool anyInTeam(bool condition) { return condition; }
DEVICE_FUNCTION int countBits(uint32_t bits) { return __builtin_popcount(bits); }
DEVICE_FUNCTION int bitLength(uint64_t bits) { return bits ? 64 - __builtin_clzll(bits) : 0; }

template <typename T>
DEVICE_FUNCTION T fromLane(T value, int) {
  return value;
}

template <typename T>
DEVICE_FUNCTION T sumUpToLane(T value) {
  return value;
}

template <typename T>
DEVICE_FUNCTION T atomicLoad(const T* address) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}

template <typename T>
DEVICE_FUNCTION void atomicSum(T* address, T value) {
  __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

template <typename T>
DEVICE_FUNCTION T compareExchange(T* address, T expected, T value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <typename T>
DEVICE_FUNCTION void atomicLeast(T* address, T value) {
  for (T held = atomicLoad(address); value < held;) held = compareExchange(address, held, value);
}

template <typename Step>
void forEachTeam(const wd::Workspace& work, int64_t count, Step step) {
  work.parallelFor(count, 1, [&](int64_t index, int64_t) { step(index); });
}

template <typename Step>
void forEachWarp(const wd::Workspace& work, int64_t count, Step step) {
  forEachTeam(work, count, step);
}
#endif

DEVICE_FUNCTION int lane() { return rank() % kLanes; }
DEVICE_FUNCTION int warp() { return rank() / kLanes; }

template <typename T>
DEVICE_FUNCTION T sumOfWarp(T value) {
  return fromLane(sumUpToLane(value), kLanes - 1);
}

template <typename T>
struct TeamSums {
  T before, total;
};

// The sum of the values of the earlier threads, and of all. It is also a barrier.
template <typename T>
DEVICE_FUNCTION TeamSums<T> sumsOfTeam(T value) {
  TEAM_SHARED T ofWarps[kWarps];
  const T upToLane = sumUpToLane(value);
  syncTeam();
  if (lane() == kLanes - 1) ofWarps[warp()] = upToLane;
  syncTeam();
  TeamSums<T> sums{static_cast<T>(upToLane - value), 0};
  for (int other = 0; other < kWarps; ++other) {
    if (other < warp()) sums.before += ofWarps[other];
    sums.total += ofWarps[other];
  }
  return sums;
}
