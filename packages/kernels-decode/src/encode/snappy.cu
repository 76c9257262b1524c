#include <kernels/compressSnappy.hpp>

#include "../bytes.hpp"
#include "output.hpp"

namespace {

// No copy reaches into an earlier piece, so a card can decode the pieces side by side.
constexpr int64_t kPiece = 1 << 16;
constexpr int kShortestCopy = 4;

char* putLiteral(char* to, const uint8_t* from, uint32_t length) {
  if (length == 0) return to;
  const uint32_t stored = length - 1, extra = stored < 60 ? 0 : stored < 256 ? 1 : 2;
  *to++ = static_cast<char>((extra > 0 ? 59 + extra : stored) << 2);
  for (uint32_t byte = 0; byte < extra; ++byte) *to++ = static_cast<char>(stored >> 8 * byte);
  memcpy(to, from, length);
  return to + length;
}

char* putCopy(char* to, uint32_t distance, uint32_t length) {
  while (length > 0) {
    // The last part mustn't be shorter than any copy.
    const uint32_t part = length <= 64 ? length : std::min(64u, length - kShortestCopy);
    const bool isShort = part < 12 && distance < 2048;
    *to++ = static_cast<char>(isShort ? 1 | (part - 4) << 2 | distance >> 8 << 5 : 2 | (part - 1) << 2);
    *to++ = static_cast<char>(distance);
    if (!isShort) *to++ = static_cast<char>(distance >> 8);
    length -= part;
  }
  return to;
}

uint32_t commonLength(const uint8_t* earlier, const uint8_t* later, uint32_t most) {
  uint32_t length = 0;
  for (; length + 8 <= most; length += 8) {
    const uint64_t difference = load<uint64_t>(earlier + length) ^ load<uint64_t>(later + length);
    if (difference != 0) return length + __builtin_ctzll(difference) / 8;
  }
  while (length < most && earlier[length] == later[length]) ++length;
  return length;
}

char* putPiece(char* to, const uint8_t* from, uint32_t size) {
  // Where four bytes with each hash were last seen.
  constexpr int kMostBits = 14;
  uint16_t lastSeen[1 << kMostBits];
  const int bits = std::clamp(bitLength(size), 8, kMostBits);
  std::fill_n(lastSeen, 1 << bits, 0);
  uint32_t written = 0, misses = 0;
  for (uint32_t at = 1; at + kShortestCopy <= size;) {
    const uint32_t word = load<uint32_t>(from + at);
    uint16_t& slot = lastSeen[word * 0x9e3779b1u >> (32 - bits)];
    const uint32_t earlier = slot;
    slot = at;
    if (load<uint32_t>(from + earlier) != word) {
      // Bytes that don't repeat are passed in ever longer steps.
      at += 1 + (misses++ >> 4);
      continue;
    }
    const uint32_t length = commonLength(from + earlier, from + at, size - at);
    to = putCopy(putLiteral(to, from + written, at - written), at - earlier, length);
    written = at += length;
    misses = 0;
  }
  return putLiteral(to, from + written, size - written);
}

struct Range {
  int64_t from, bytes;
};

}  // namespace

template <typename T>
void CompressSnappyKernel<T>::run(const wd::Call& call) const {
  const int64_t count = ranges.extent(0);
  std::fill_n(blocks.data, blocks.size, 0);
  *size.data = joinOutputs(call, count, Memory(target), [&](int64_t index, Output& output) {
    Range range = Table<Range>{ranges.data}[index];
    if (!Memory(source).has(range.from, range.bytes)) range = {0, 0};
    // At worst, a literal's header of three bytes comes with every 257 bytes, or one of two with every 61.
    char* to = putVarint(output.room(range.bytes + range.bytes / 16 + 32), range.bytes);
    for (int64_t done = 0; done < range.bytes; done += kPiece)
      to = putPiece(to, source.data + range.from + done, std::min(kPiece, range.bytes - done));
    output.endAt(to);
    blocks.data[2 * index + 1] = output.size();
  });
  for (int64_t index = 1; index < count; ++index)
    blocks.data[2 * index] = blocks.data[2 * index - 2] + blocks.data[2 * index - 1];
}
