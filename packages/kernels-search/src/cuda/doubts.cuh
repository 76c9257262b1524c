// Distances from dot products are off by about a millionth of the query's squared length. These steps find
// the queries for which that may matter, so that they can be searched again with differences.
#pragma once

#include "choose.cuh"

template <typename T>
struct FindDoubt {
  __device__ void operator()(int64_t query) const {
    const float squares = terms[query].squares, last = nearest.scores[(query + 1) * nearest.k - 1];
    // Far from the query, the error is small beside the distance too.
    bool isDoubtful = last < squares / (sizeof(T) == 4 ? 4 : 64);
    if constexpr (sizeof(T) == 4) {
      // No row that was left out seemed nearer than the last chunk that was chosen. A row that is truly
      // within `last` has a squared length of at most 2 × (squares + last), which bounds its error.
      const float error = (sqrtf(dimension) + 4) * 0x1p-24f * (3 * squares + 2 * last) + 0x1p-120f;
      const float leftOut = costOf(chosen.of(query)[kept - 1]);
      isDoubtful &= leftOut == leftOut && !(leftOut > last + error);
    }
    // Nothing can be nearer than 0.
    doubts.ofQuery[query] = isDoubtful && last != 0;
    if (doubts.ofQuery[query]) *doubts.any = true;
  }

  const Terms<T>* terms;
  Nearest nearest;
  Lists chosen;
  int64_t kept, dimension;
  Doubts doubts;
};

struct ClearDoubts {
  __device__ void operator()(int64_t) const { *doubts.any = false; }

  Doubts doubts;
};
