#pragma once

#include "../rows.hpp"

// The elements of each row that may be among its best: all, or those of k chunks.
struct Candidates {
  // May lie past the end of the row, in its last chunk.
  __device__ int64_t indexOf(int64_t row, int64_t candidate) const {
    if (!chunks) return candidate;
    return chunks[row * (count >> chunkBits) + (candidate >> chunkBits)] << chunkBits |
           (candidate & ((1 << chunkBits) - 1));
  }

  int64_t count;
  const int64_t* chunks = nullptr;
  int chunkBits = 0;
};
