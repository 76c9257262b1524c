#pragma once

#include <warpdock/launch.hpp>

namespace wd {

// Up to 16 bytes from any address, and zeros after them. It reads only the 4-byte words that hold them.
inline __device__ uint4 loadUnit(const void* from, int bytes) {
  const int shift = reinterpret_cast<uintptr_t>(from) % 4;
  const uint32_t* const aligned = reinterpret_cast<const uint32_t*>(static_cast<const char*>(from) - shift);
  const int end = bytes > 0 ? shift + bytes : 0;
  uint32_t words[5];
#pragma unroll
  for (int i = 0; i < 5; ++i) words[i] = 4 * i < end ? aligned[i] : 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint32_t wanted = __funnelshift_lc(~0u, 0, 8 * max(bytes - 4 * i, 0));
    words[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift) & wanted;
  }
  return {words[0], words[1], words[2], words[3]};
}

}  // namespace wd
