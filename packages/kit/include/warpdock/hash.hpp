#pragma once

#include <warpdock/types.hpp>

namespace wd {

// For a hash table. Every bit of the result depends on every bit of the key, so keys in any regular pattern
// spread as random ones do.
WD_FUNCTION uint64_t hashOf(uint64_t key) {
  // 2^64 over the golden ratio.
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  key = (key ^ key >> 32) * kOdd;
  key = (key ^ key >> 29) * kOdd;
  return key ^ key >> 32;
}

}  // namespace wd
