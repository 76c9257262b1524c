#include "support/host_copy.h"

#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace warpdock {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

#ifdef __x86_64__
constexpr size_t kLineBytes = 64;
constexpr size_t kPageBytes = 4096;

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

void copyPart(char* to, const char* from, size_t bytes) {
  if (__builtin_cpu_supports("avx2")) return copyPastCache(to, from, bytes);
  std::memcpy(to, from, bytes);
}
#else
// An arm64 core notices whole lines being written, and stops reading them first by itself.
void copyPart(char* to, const char* from, size_t bytes) { std::memcpy(to, from, bytes); }
#endif

}  // namespace

void copyOnHost(void* to, const void* from, size_t bytes) {
  if (bytes < kParallelBytes) {
    std::memcpy(to, from, bytes);
    return;
  }
  inParts(bytes, [=](size_t offset, size_t size) {
    copyPart(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, size);
  });
}

void preferHugePages(void* address, size_t bytes) {
  if (bytes < 2 * kHugePageBytes) return;
  // On arm64 a page may be 4, 16 or 64 KiB.
  static const size_t pageBytes = sysconf(_SC_PAGESIZE);
  const size_t skipped = -reinterpret_cast<uintptr_t>(address) % pageBytes;
  madvise(static_cast<char*>(address) + skipped, (bytes - skipped) / pageBytes * pageBytes, MADV_HUGEPAGE);
}

}  // namespace warpdock
