#pragma once

#include <cstdint>

// The lanes of a warp whose lowest kBits are the same as this one's. A vote on each bit is quicker than the
// instruction for this.
template <int kBits>
__device__ uint32_t lanesWith(uint32_t value) {
  uint32_t others = 0;
#pragma unroll
  for (int bit = 0; bit < kBits; ++bit) {
    // From C++, the compiler works out the predicate twice, and this takes twice the instructions.
    uint32_t differing;
    asm volatile(
        "{ .reg .pred isSet; setp.ne.u32 isSet, %1, 0;"
        "  vote.sync.ballot.b32 %0, isSet, -1; @isSet not.b32 %0, %0; }"
        : "=r"(differing)
        : "r"(value & 1u << bit));
    others |= differing;
  }
  return ~others;
}
