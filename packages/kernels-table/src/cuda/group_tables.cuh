// A block's tables in shared memory, each with a state for every group. With few groups, each warp has a
// table of its own. With more, warps share a table and take turns at it, so the order of a sum stays fixed.
#pragma once

#include <warpdock/lanes.hpp>

#include "lanes_with.cuh"
#include "packed_state.cuh"

constexpr int kTableThreads = 1024, kTableWarps = kTableThreads / wd::kWarp;

// Every thread of the block must call the constructor, `inTurn` and `finish`, in the same order.
template <typename Aggregate>
class GroupTables {
  using State = typename Aggregate::State;
  using Packed = PackedState<Aggregate>;

 public:
  // `memory` has room for `capacity` states, which is at least `groups`.
  __device__ GroupTables(const Aggregate& aggregate, void* memory, int capacity, int groups)
      : aggregate_(aggregate), first_(__cvta_generic_to_shared(memory)), groups_(groups) {
    const int allCopies = min(kTableThreads, 1 << (31 - __clz(capacity / groups)));
    tables_ = min(allCopies, kTableWarps);
    // Where there is room, a table has several copies of each state, so that fewer lanes meet at one.
    copies_ = allCopies / tables_;
    for (int lane = copy(); lane < wd::kWarp; lane += copies_) lanesOfCopy_ |= 1u << lane;
    for (int i = threadIdx.x; i < groups * allCopies; i += kTableThreads)
      Packed::of(aggregate.start()).store(addressAt(i));
    __syncthreads();
  }

  // For a whole warp: the lanes that have this one's group, and add to the same copy of its state.
  __device__ uint32_t peersOf(uint32_t group) const {
    // With seven bits at a time, the assembler runs out of predicate registers.
    constexpr int kBits = 4;
    uint32_t peers = lanesOfCopy_;
    if (copies_ == wd::kWarp) return peers;
#pragma unroll 1
    for (uint32_t last = groups_ - 1; last > 0; last >>= kBits, group >>= kBits)
      peers &= lanesWith<kBits>(group);
    return peers;
  }

  // Where in shared memory this thread adds to a group.
  __device__ uint32_t addressOf(int group) const {
    const int index = ((warp_ & (tables_ - 1)) * groups_ + group) * copies_ + copy();
    uint32_t address = addressAt(index);
    // Otherwise the compiler would work it out during the warp's turn, while the other warps wait.
    asm volatile("" : "+r"(address));
    return address;
  }

  // For a whole warp, during its turn. Of the lanes that have the same address, only one may be wanted.
  __device__ void add(uint32_t address, State state, bool isWanted) const {
    // Every lane reads, which leaves so little under the condition that it needs no branch.
    const State held = Packed::load(address).unpack();
    __syncwarp();
    if (isWanted) Packed::of(aggregate_.merge(held, state)).store(address);
    __syncwarp();
  }

  // Calls use() when the warp has its table to itself.
  template <typename Use>
  __device__ void inTurn(Use use) const {
#pragma unroll 1
    for (int first = 0; first < kTableWarps; first += tables_) {
      if (tables_ < kTableWarps) __syncthreads();
      if ((warp_ & -tables_) == first) use();
    }
  }

  // Merges all the tables and copies, and calls put(group, state) once for each group.
  template <typename Put>
  __device__ void finish(Put put) const {
    __syncthreads();
    for (int kept = tables_ / 2; kept > 0; kept /= 2) {
      const int places = kept * groups_ * copies_;
      for (int i = threadIdx.x; i < places; i += kTableThreads)
        Packed::of(aggregate_.merge(stateAt(i), stateAt(places + i))).store(addressAt(i));
      __syncthreads();
    }
    for (int group = threadIdx.x; group < groups_; group += kTableThreads) {
      State state = aggregate_.start();
      for (int i = 0; i < copies_; ++i) state = aggregate_.merge(state, stateAt(group * copies_ + i));
      put(group, state);
    }
  }

 private:
  __device__ uint32_t addressAt(int index) const { return first_ + index * Aggregate::kStateBytes; }
  __device__ State stateAt(int index) const { return Packed::load(addressAt(index)).unpack(); }
  __device__ int copy() const { return threadIdx.x & (copies_ - 1); }

  const Aggregate& aggregate_;
  uint32_t first_;  // The address of the first state.
  // The last two are powers of two.
  int groups_, tables_, copies_;
  uint32_t lanesOfCopy_ = 0;
  // The shuffle shows the compiler that a warp takes its turn as a whole.
  int warp_ = __shfl_sync(~0u, threadIdx.x / wd::kWarp, 0);
};
