// Tells each block of a scan what precedes its tile, merged in an order that depends only on the tile's
// position. Tiles publish their totals; the last of each 32 publishes the total of those, and so on upwards.
// So a tile merges at most 31 totals of each level, and no long chain of waits forms. Blocks take their
// tiles by ticket, so every wait ends.
#pragma once

#include <warpdock/cuda/merge.cuh>
#include <warpdock/cuda/ticket.cuh>

namespace wd::detail {

constexpr int kLevelBits = 5;

// Starts as zeros. Each 32 bits of the state travel with a flag of their own, so no fence is needed.
template <typename State>
struct Mailbox {
  static constexpr int kWords = (sizeof(State) + 3) / 4;

  __device__ void post(State state) {
    uint32_t parts[kWords] = {};
    memcpy(parts, &state, sizeof state);
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(words + i), "l"(uint64_t{1} << 32 | parts[i])
                   : "memory");
  }

  __device__ State await() const {
    uint32_t parts[kWords], isPosted;
    do {
      isPosted = 1;
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        uint64_t word;
        asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(words + i) : "memory");
        parts[i] = word;
        isPosted &= word >> 32;
      }
    } while (!isPosted);
    State state;
    memcpy(&state, parts, sizeof state);
    return state;
  }

  uint64_t words[kWords];
};

// The mailboxes of the lowest `levels`.
constexpr WD_FUNCTION int64_t mailboxesOf(int64_t tiles, int levels = 64) {
  int64_t count = 0;
  for (; levels > 0 && tiles > 0; --levels, tiles >>= kLevelBits) count += tiles;
  return count;
}

// For the whole block, of at least seven warps: each takes a level. The first thread has the tile's total.
template <typename Reducer, typename State>
__device__ State lookBack(const Reducer& reducer, Mailbox<State>* mailboxes, uint32_t tile, State total) {
  __shared__ State ofLevels[kWarp];
  const int lane = threadIdx.x % kWarp, level = threadIdx.x / kWarp;
  const int levels = divideUp(32 - __clz(tile), kLevelBits);
  if (threadIdx.x == 0) mailboxes[tile].post(total);
  if (level < levels) {
    const uint32_t position = tile >> kLevelBits * level, digit = position % kWarp;
    const bool endsGroup = __ffs(~tile) > kLevelBits * (level + 1);
    const Mailbox<State>* const group = mailboxes + mailboxesOf(gridDim.x, level) + (position - digit);
    State state = lane < digit || endsGroup ? group[lane].await() : reducer.start();
    const State groupTotal = scanWarp(reducer, state);
    if (endsGroup && lane == 0)
      mailboxes[mailboxesOf(gridDim.x, level + 1) + position / kWarp].post(groupTotal);
    if (lane == digit) ofLevels[level] = state;
  }
  __syncthreads();
  State before = reducer.start();
  for (int i = levels - 1; i >= 0; --i) before = reducer.merge(before, ofLevels[i]);
  return before;
}

}  // namespace wd::detail
