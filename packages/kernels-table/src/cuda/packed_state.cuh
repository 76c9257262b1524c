// An aggregate's state without its padding. So it takes fewer shuffles and less shared memory, and an array
// of them is spread over all the banks.
#pragma once

#include <cstdint>
#include <cstring>

template <typename Aggregate>
struct PackedState {
  using State = typename Aggregate::State;
  static constexpr int kWords = Aggregate::kStateBytes / 4, kPairs = (sizeof(State) + 7) / 8;

  // The words are copied in pairs, since single ones would take a state through local memory.
  static __device__ PackedState of(State state) {
    uint64_t pairs[kPairs] = {};
    memcpy(pairs, &state, sizeof state);
    PackedState packed;
#pragma unroll
    for (int i = 0; i < kWords; ++i) packed.words[i] = pairs[i / 2] >> i % 2 * 32;
    return packed;
  }

  __device__ State unpack() const {
    uint64_t pairs[kPairs] = {};
#pragma unroll
    for (int i = 0; i < kWords; ++i) pairs[i / 2] |= uint64_t{words[i]} << i % 2 * 32;
    State state;
    memcpy(&state, pairs, sizeof state);
    return state;
  }

  // These two take an address in shared memory.
  static __device__ PackedState load(uint32_t address) {
    PackedState packed;
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      asm volatile("ld.shared.u32 %0, [%1];" : "=r"(packed.words[i]) : "r"(address + 4 * i) : "memory");
    return packed;
  }

  __device__ void store(uint32_t address) const {
#pragma unroll
    for (int i = 0; i < kWords; ++i)
      asm volatile("st.shared.u32 [%0], %1;" ::"r"(address + 4 * i), "r"(words[i]) : "memory");
  }

  uint32_t words[kWords];
};
