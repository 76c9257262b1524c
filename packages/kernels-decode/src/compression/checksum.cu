// The CRC-32 of gzip and Parquet. Each thread takes a segment, and moves its remainder past the bytes after
// it.
#include <kernels/checksumRanges.hpp>

#include "../bytes.hpp"
#include "../tables.hpp"

namespace {

// Polynomials are reflected: the highest bit is x^0.
constexpr uint32_t kOne = 1u << 31;

constexpr WD_FUNCTION uint32_t timesX(uint32_t value) { return value >> 1 ^ (value & 1 ? 0xedb88320 : 0); }

constexpr WD_FUNCTION uint32_t product(uint32_t a, uint32_t b) {
  uint32_t sum = 0;
  for (; a != 0; a <<= 1, b = timesX(b)) sum ^= a & kOne ? b : 0;
  return sum;
}

struct Remainders {
  constexpr Remainders() {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t value = byte;
      for (auto& table : ofByte) {
        for (int bit = 0; bit < 8; ++bit) value = timesX(value);
        table[byte] = value;
      }
    }
    shifts[0] = kOne >> 8;
    for (int bit = 1; bit < 48; ++bit) shifts[bit] = product(shifts[bit - 1], shifts[bit - 1]);
  }

  // [n][b] is for the byte b with n zeros after it.
  uint32_t ofByte[8][256] = {};
  // [n] moves a remainder past 2^n bytes.
  uint32_t shifts[48] = {};
};

DEVICE_TABLE Remainders kRemainders;

DEVICE_FUNCTION uint32_t checksumOf(const uint8_t* bytes, int64_t count) {
  uint32_t remainder = ~0u;
  int64_t at = 0;
  for (; at + 8 <= count; at += 8) {
    const uint64_t word = load<uint64_t>(bytes + at) ^ remainder;
    remainder = 0;
    for (int byte = 0; byte < 8; ++byte) remainder ^= kRemainders.ofByte[7 - byte][word >> 8 * byte & 255];
  }
  for (; at < count; ++at) remainder = remainder >> 8 ^ kRemainders.ofByte[0][(remainder ^ bytes[at]) & 255];
  return ~remainder;
}

struct Range {
  int64_t from, bytes;
};

struct ChecksumRanges {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    TEAM_SHARED uint32_t parts[kTeam];
    Range range = ranges[index];
    if (!source.has(range.from, range.bytes)) range = {0, 0};
    const int64_t segment = wd::divideUp(range.bytes, kTeam);
    const int64_t begin = std::min(range.bytes, rank() * segment),
                  end = std::min(range.bytes, begin + segment);
    uint32_t part = checksumOf(source.data + range.from + begin, end - begin);
    for (int bit = 0; (range.bytes - end) >> bit != 0; ++bit) {
      if ((range.bytes - end) >> bit & 1) part = product(part, kRemainders.shifts[bit]);
    }
    parts[rank()] = part;
    syncTeam();
    if (rank() > 0) return;
    for (int other = 1; other < kTeam; ++other) part ^= parts[other];
    out[index] = part;
  }

  Table<Range> ranges;
  Memory<const uint8_t> source;
  uint32_t* out;
};

}  // namespace

template <typename T>
void ChecksumRangesKernel<T>::run(const wd::Call& call) const {
  forEachTeam(wd::Workspace(call), out.size, ChecksumRanges{{ranges.data}, Memory(source), out.data});
}
