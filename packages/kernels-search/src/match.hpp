// How results are ranked. A pair's cost is its distance, or its negated similarity, so the least is always
// the best.
#pragma once

#include <warpdock/order.hpp>
#include <warpdock/select.hpp>

// Keys order as costs do, with NaN after them all, and then what the mask leaves out.
constexpr uint32_t kMaskedKey = UINT32_MAX, kNanKey = kMaskedKey - 1;

// Adding 0 makes -0 tie with 0.
WD_FUNCTION uint32_t keyOf(float cost) {
#ifdef __CUDA_ARCH__
  // On a card the addition also turns any NaN into the one with the greatest key, which saves a branch.
  return min(wd::keyOf(__fadd_rn(cost, 0)), kNanKey);
#else
  return cost != cost ? kNanKey : wd::keyOf(cost + 0.0f);
#endif
}

// A key above the index of a row or chunk, which breaks ties.
using Match = uint64_t;
constexpr Match kNoMatch = wd::kNoItem<Match>;

WD_FUNCTION Match matchOf(uint32_t key, int64_t index) {
  return key == kMaskedKey ? kNoMatch : Match{key} << 32 | index;
}
WD_FUNCTION int64_t indexOf(Match match) { return static_cast<uint32_t>(match); }

// NaN for kNoMatch.
WD_FUNCTION float costOf(Match match) { return wd::valueOf<float>(match >> 32); }
