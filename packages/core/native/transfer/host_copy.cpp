#include "transfer/host_copy.h"

#include <immintrin.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <warpdock/half.hpp>

#include "support/parallel.h"

namespace warpdock {
namespace {

constexpr size_t kGrainBytes = size_t{128} << 10;
constexpr size_t kParallelBytes = size_t{1} << 20;
// More threads than this only compete for the memory bus.
constexpr int kCopyThreads = 15;
constexpr size_t kLineBytes = 64;
constexpr size_t kPageBytes = 4096;
constexpr size_t kHugePageBytes = size_t{2} << 20;

// Calls part(offset, size) for parts that cover `bytes`.
template <typename Part>
void inParts(size_t bytes, Part part) {
  if (bytes < kParallelBytes) return part(0, bytes);
  auto grain = [&](int64_t index) {
    const size_t offset = index * kGrainBytes;
    part(offset, std::min(kGrainBytes, bytes - offset));
  };
  parallelFor((bytes + kGrainBytes - 1) / kGrainBytes, kCopyThreads,
              [](void* state, int64_t index) { (*static_cast<decltype(grain)*>(state))(index); }, &grain);
}

__attribute__((target("avx2"))) inline void streamLine(char* to, const char* from) {
  const auto* source = reinterpret_cast<const __m256i*>(from);
  _mm_prefetch(from + 4 * kLineBytes, _MM_HINT_T0);
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to), _mm256_loadu_si256(source));
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + 1, _mm256_loadu_si256(source + 1));
}

// Stores that bypass the cache don't first read the lines they replace; memcpy uses them only for sizes
// far above a grain. Four pages go side by side, because the hardware prefetches within a page only.
__attribute__((target("avx2"))) void copyPastCache(char* to, const char* from, size_t bytes) {
  constexpr size_t kGroupBytes = 4 * kPageBytes;
  size_t done = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % kLineBytes);
  std::memcpy(to, from, done);
  for (; done + kGroupBytes <= bytes; done += kGroupBytes) {
    for (size_t line = done; line < done + kPageBytes; line += kLineBytes) {
      for (size_t at = line; at < line + kGroupBytes; at += kPageBytes) streamLine(to + at, from + at);
    }
  }
  for (; done + kLineBytes <= bytes; done += kLineBytes) streamLine(to + done, from + done);
  std::memcpy(to + done, from + done, bytes - done);
  _mm_sfence();
}

template <typename To, typename From, To (*convert)(From)>
void convertAll(void* to, const void* from, size_t deviceBytes) {
  inParts(deviceBytes, [=](size_t offset, size_t size) {
    const size_t end = (offset + size) / sizeof(uint16_t);
    for (size_t i = offset / sizeof(uint16_t); i < end; ++i) {
      static_cast<To*>(to)[i] = convert(static_cast<const From*>(from)[i]);
    }
  });
}

}  // namespace

size_t expansionOf(Codec codec) {
  if (codec == Codec::Bytes) return 1;
  return codec == Codec::Float16AsFloat32 || codec == Codec::Bfloat16AsFloat32 ? 2 : 4;
}

void copyOnHost(void* to, const void* from, size_t bytes) {
  if (bytes < kParallelBytes || !__builtin_cpu_supports("avx2")) {
    std::memcpy(to, from, bytes);
    return;
  }
  inParts(bytes, [=](size_t offset, size_t size) {
    copyPastCache(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, size);
  });
}

void encode(Codec codec, void* device, const void* host, size_t bytes) {
  using namespace wd::half;
  switch (codec) {
    case Codec::Bytes: return copyOnHost(device, host, bytes);
    case Codec::Float16AsFloat32: return convertAll<uint16_t, float, toFloat16>(device, host, bytes);
    case Codec::Float16AsFloat64: return convertAll<uint16_t, double, toFloat16>(device, host, bytes);
    case Codec::Bfloat16AsFloat32: return convertAll<uint16_t, float, toBfloat16>(device, host, bytes);
    case Codec::Bfloat16AsFloat64: return convertAll<uint16_t, double, toBfloat16>(device, host, bytes);
  }
}

void decode(Codec codec, void* host, const void* device, size_t bytes) {
  using namespace wd::half;
  if (codec == Codec::Float16AsFloat32) return convertAll<float, uint16_t, fromFloat16>(host, device, bytes);
  if (codec == Codec::Bfloat16AsFloat32)
    return convertAll<float, uint16_t, fromBfloat16>(host, device, bytes);
  copyOnHost(host, device, bytes);
}

void preferHugePages(void* address, size_t bytes) {
  if (bytes < 2 * kHugePageBytes) return;
  const size_t skipped = -reinterpret_cast<uintptr_t>(address) % kPageBytes;
  madvise(static_cast<char*>(address) + skipped, (bytes - skipped) / kPageBytes * kPageBytes, MADV_HUGEPAGE);
}

}  // namespace warpdock
