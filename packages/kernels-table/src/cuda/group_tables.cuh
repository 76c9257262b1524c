// A block's tables in shared memory, each with a state for every group. With few groups, each warp has a
// table of its own. With more, warps share a table and take turns at it, so the order of a sum stays fixed.
#pragma once

#include <warpdock/lanes.hpp>

constexpr int kTableThreads = 1024, kTableWarps = kTableThreads / wd::kWarp;

// A state without its padding. That leaves room for more groups, and spreads them over all the banks.
template <typename Aggregate>
class PackedState {
  using State = typename Aggregate::State;
  static constexpr int kWords = Aggregate::kStateBytes / 4, kPairs = (sizeof(State) + 7) / 8;

 public:
  // The words are copied in pairs, since single ones would take a state through local memory.
  __device__ State get() const {
    uint64_t pairs[kPairs] = {};
#pragma unroll
    for (int i = 0; i < kWords; ++i) pairs[i / 2] |= uint64_t{words_[i]} << i % 2 * 32;
    State state;
    memcpy(&state, pairs, sizeof state);
    return state;
  }

  __device__ void set(State state) {
    uint64_t pairs[kPairs] = {};
    memcpy(pairs, &state, sizeof state);
#pragma unroll
    for (int i = 0; i < kWords; ++i) words_[i] = pairs[i / 2] >> i % 2 * 32;
  }

 private:
  uint32_t words_[kWords];
};

// Every thread of the block must call the constructor, `inTurn` and `finish`, in the same order.
template <typename Aggregate>
class GroupTables {
  using State = typename Aggregate::State;
  static constexpr int kHalfThreads = kTableThreads / 2, kHalfWarps = kTableWarps / 2;

 public:
  // `memory` has room for `capacity` states, which is at least `groups`.
  __device__ GroupTables(const Aggregate& aggregate, PackedState<Aggregate>* memory, int capacity, int groups)
      : aggregate_(aggregate), memory_(memory), groups_(groups) {
    const int allCopies = min(kTableThreads, 1 << (31 - __clz(capacity / groups)));
    tables_ = min(allCopies, kTableWarps);
    copies_ = allCopies / tables_;
    for (int i = threadIdx.x; i < groups * allCopies; i += kTableThreads) memory[i].set(aggregate.start());
    __syncthreads();
    if (areShared() && half() == 1) handOver();
  }

  // The number of places in a table.
  __device__ int size() const { return groups_ * copies_; }

  // Where there is room, a table has several copies of a group's state, so that fewer lanes meet at one.
  __device__ int placeOf(int group) const { return group * copies_ + (threadIdx.x & (copies_ - 1)); }
  __device__ bool lanesMayMeet() const { return copies_ < wd::kWarp; }

  // Only during the warp's turn, and for one lane at each place.
  __device__ void add(int place, State state) const {
    PackedState<Aggregate>& held = memory_[(warp() & (tables_ - 1)) * size() + place];
    held.set(aggregate_.merge(held.get(), state));
  }

  // Calls use() when the warp has its table to itself. The two halves of the block alternate, so that one
  // half can fetch its next rows while the other has the tables.
  template <typename Use>
  __device__ void inTurn(Use use) const {
    if (areShared()) awaitHandover();
#pragma unroll 1
    for (int first = 0; first < kHalfWarps; first += tables_) {
      if (first > 0) syncHalf();
      if ((warp() % kHalfWarps & -tables_) == first) use();
    }
    if (areShared()) handOver();
  }

  // Merges all the tables and copies, and calls put(group, state) once for each group.
  template <typename Put>
  __device__ void finish(Put put) const {
    if (areShared() && half() == 0) awaitHandover();
    __syncthreads();
    for (int kept = tables_ / 2; kept > 0; kept /= 2) {
      const int places = kept * size();
      for (int i = threadIdx.x; i < places; i += kTableThreads)
        memory_[i].set(aggregate_.merge(memory_[i].get(), memory_[places + i].get()));
      __syncthreads();
    }
    for (int group = threadIdx.x; group < groups_; group += kTableThreads) {
      State state = aggregate_.start();
      for (int copy = 0; copy < copies_; ++copy)
        state = aggregate_.merge(state, memory_[group * copies_ + copy].get());
      put(group, state);
    }
  }

 private:
  static __device__ int warp() { return threadIdx.x / wd::kWarp; }
  static __device__ int half() { return threadIdx.x / kHalfThreads; }
  __device__ bool areShared() const { return tables_ < kTableWarps; }

  // Barrier 0 is that of __syncthreads. Each half gets the tables at 1 or 2, and takes its turns at 3 or 4.
  static __device__ void awaitHandover() {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + half()), "n"(kTableThreads) : "memory");
  }
  static __device__ void handOver() {
    asm volatile("bar.arrive %0, %1;" ::"r"(2 - half()), "n"(kTableThreads) : "memory");
  }
  static __device__ void syncHalf() {
    asm volatile("bar.sync %0, %1;" ::"r"(3 + half()), "n"(kHalfThreads) : "memory");
  }

  const Aggregate& aggregate_;
  PackedState<Aggregate>* memory_;
  // The last two are powers of two.
  int groups_, tables_, copies_;
};
