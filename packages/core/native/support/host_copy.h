// Copies within host memory, on several threads when they are large.
#pragma once

#include <algorithm>
#include <cstddef>

#include "support/parallel.h"

namespace warpdock {

constexpr size_t kParallelBytes = size_t{1} << 20;

// Calls part(offset, size) for parts that cover `bytes`.
template <typename Part>
void inParts(size_t bytes, Part part) {
  constexpr size_t kGrainBytes = size_t{128} << 10;
  // More threads than this only compete for the memory bus.
  constexpr int kCopyThreads = 15;
  if (bytes < kParallelBytes) return part(0, bytes);
  auto grain = [&](int64_t index) {
    const size_t offset = index * kGrainBytes;
    part(offset, std::min(kGrainBytes, bytes - offset));
  };
  parallelFor((bytes + kGrainBytes - 1) / kGrainBytes, kCopyThreads,
              [](void* state, int64_t index) { (*static_cast<decltype(grain)*>(state))(index); }, &grain);
}

void copyOnHost(void* to, const void* from, size_t bytes);

// Fresh memory fills about five times faster in huge pages.
void preferHugePages(void* address, size_t bytes);

}  // namespace warpdock
