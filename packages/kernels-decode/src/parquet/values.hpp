// The values of a page, without its nulls. A team calls these functions, and each thread gives what it has
// seen go wrong.
#pragma once

#include "../chain.hpp"
#include "deltas.hpp"
#include "page.hpp"
#include "runs.hpp"

// A store converts one value, whose bytes lie `step` apart, and says whether it didn't fit.
template <typename Word>
struct StoreLowBytes {
  DEVICE_FUNCTION bool operator()(uint32_t index, const uint8_t* bytes, uint32_t step) const {
    Word word = step == 1 ? load<Word>(bytes) : 0;
    for (size_t byte = 0; step > 1 && byte < sizeof(Word); ++byte)
      word |= Word{bytes[byte * step]} << 8 * byte;
    out[index] = word;
    return false;
  }

  Word* out;
};

// A signed integer of any width, as words of 64 bits with the lowest first.
struct StoreWide {
  DEVICE_FUNCTION bool operator()(uint32_t index, const uint8_t* bytes, uint32_t step) const {
    return convert(out + size_t{index} * words, bytes, step, storedWidth);
  }

  DEVICE_FUNCTION bool convert(uint64_t* target, const uint8_t* bytes, size_t step, uint32_t width) const {
    const auto byteAt = [&](uint32_t place) {
      return bytes[(isBigEndian ? width - 1 - place : place) * step];
    };
    const uint64_t sign = width > 0 && byteAt(width - 1) >> 7 ? ~uint64_t{0} : 0;
    uint64_t word = 0;
    for (uint32_t index = 0; index < words; ++index) {
      word = sign;
      for (uint32_t place = std::min(width, 8 * index + 8); place > 8 * index; --place)
        word = word << 8 | byteAt(place - 1);
      target[index] = word;
    }
    bool isTooLarge = (word ^ sign) >> 63;
    for (uint32_t place = 8 * words; place < width; ++place) isTooLarge |= byteAt(place) != (sign & 255);
    return isTooLarge;
  }

  uint64_t* out;
  uint32_t words, storedWidth;
  bool isBigEndian;
};

// Nanoseconds of a day and a Julian day, as two words of nanoseconds since 1970. One word ends in the year
// 2262.
struct StoreInt96 {
  DEVICE_FUNCTION bool operator()(uint32_t index, const uint8_t* bytes, uint32_t) const {
    constexpr int64_t kEpoch = 2440588, kDay = 86'400'000'000'000;
    const __int128_t time =
        static_cast<__int128_t>(load<int32_t>(bytes + 8) - kEpoch) * kDay + load<int64_t>(bytes);
    out[2 * size_t{index}] = static_cast<uint64_t>(time);
    out[2 * size_t{index} + 1] = static_cast<uint64_t>(time >> 64);
    return false;
  }

  uint64_t* out;
};

// Calls use(index, entry) for each value, which says whether it didn't fit.
template <typename Use>
DEVICE_FUNCTION Problem readIndices(ByteReader reader, uint32_t count, uint32_t entries, Use use) {
  if (entries == 0) return kBadIndex;
  const int width = reader.byte();
  bool isTooLarge = false;
  // Indices of no bits are all 0, and some writers leave their runs out.
  for (uint32_t index = rank(); width == 0 && index < count; index += kTeam) isTooLarge |= use(index, 0);
  if (width == 0) return reader.hasFailed ? kBadValues : isTooLarge ? kTooLarge : kNone;
  const Runs runs = readRuns(reader, width, count, [=](uint32_t index, uint32_t entry) {
    return use(index, std::min(entry, entries - 1)) | (entry >= entries);
  });
  return !runs.isSound ? kBadValues : runs.sum > 0 ? kBadIndex : kNone;
}

template <typename Store>
DEVICE_FUNCTION Problem readFixedWidth(const Page& page, ByteReader reader, const uint8_t* dictionary,
                                       uint32_t count, Store store) {
  const size_t width = page.storedWidth;
  if (usesDictionary(page.encoding)) {
    return readIndices(reader, count, page.dictionaryCount, [=](uint32_t index, uint32_t entry) {
      return store(index, dictionary + entry * width, 1);
    });
  }
  if (page.encoding == kDeltas && width <= 8 && page.stored != kBigEndian) {
    const auto emit = [=](uint32_t index, uint64_t value) {
      store(index, reinterpret_cast<uint8_t*>(&value), 1);
    };
    if constexpr (!std::is_same_v<Store, StoreInt96>)
      return warp() > 0 || readDeltas(reader, count, emit) ? kNone : kBadValues;
  }
  if (count * width > reader.size) return kBadValues;
  bool isTooLarge = false;
  if (page.encoding == kPlain) {
    for (uint32_t index = rank(); index < count; index += kTeam)
      isTooLarge |= store(index, reader.data + index * width, 1);
  } else if (page.encoding == kSplitBytes && page.stored != kInt96) {
    const uint32_t step = reader.size / width;
    for (uint32_t index = rank(); index < count; index += kTeam)
      isTooLarge |= store(index, reader.data + index, step);
  } else {
    return kBadEncoding;
  }
  return isTooLarge ? kTooLarge : kNone;
}

DEVICE_FUNCTION Problem readBooleans(const Page& page, ByteReader reader, uint32_t count, uint8_t* out) {
  if (page.encoding == kRle) {
    // The runs follow their length.
    reader.skip(4);
    const auto emit = [=](uint32_t index, uint32_t value) { return out[index] = value != 0; };
    return readRuns(reader, 1, count, emit).isSound ? kNone : kBadValues;
  }
  if (page.encoding != kPlain) return kBadEncoding;
  if (count > uint64_t{reader.size} * 8) return kBadValues;
  for (uint32_t index = rank(); index < count; index += kTeam)
    out[index] = reader.data[index >> 3] >> (index & 7) & 1;
  return kNone;
}

// Texts that each follow their length.
struct TextChain {
  DEVICE_FUNCTION Link linkAt(uint32_t at) const {
    const uint32_t length = loadFive(input.data, at, input.size), left = input.size - at;
    return {left >= 4 && length <= left - 4 ? 4 + length : 0, 1};
  }

  // Four bytes of text seldom look like a length that fits, and hardly ever several times in a row.
  DEVICE_FUNCTION uint32_t guessEntry(uint32_t begin) const {
    constexpr int kHops = 6;
    for (const uint32_t end = std::min(input.size, begin + input.size / kTeam + 1); begin < end; ++begin) {
      uint32_t at = begin, size = 1;
      for (int hop = 0; hop < kHops && size > 0 && at < input.size; ++hop) at += size = linkAt(at).size;
      if (size > 0) break;
    }
    return begin;
  }

  ByteReader input;
};

// Each text follows its length, unless they all have `width` bytes. `origin` is the place of the reader's
// first byte.
DEVICE_FUNCTION bool readPlainTexts(ByteReader reader, uint32_t origin, uint32_t width, uint32_t count,
                                    Span* spans) {
  if (width > 0) {
    for (uint32_t index = rank(); index < count; index += kTeam)
      spans[index] = {origin + index * width, width};
    return uint64_t{count} * width <= reader.size;
  }
  const TextChain chain{reader};
  const auto note = [&](uint32_t at, uint32_t index) {
    spans[index] = {origin + at + 4, chain.linkAt(at).size - 4};
  };
  // The CPU would gain nothing, and a page may have spare bytes after its texts.
  if ((kTeam > 1 && walkChain(chain, count, note)) || rank() > 0) return true;
  for (uint32_t index = 0, at = 0; index < count; ++index) {
    const uint32_t size = chain.linkAt(at).size;
    if (size == 0) return false;
    note(at, index);
    at += size;
  }
  return true;
}
