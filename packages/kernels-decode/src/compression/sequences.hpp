// Snappy and LZ4 are both a series of sequences: some literal bytes, and then a copy of earlier output.
#pragma once

#include "../bytes.hpp"

struct Sequence {
  // Its bytes in the input, or 0 if they aren't all there.
  uint32_t size;
  uint32_t literalsAt, literals, distance, matched;
};

// Each format's `parse` reads the sequence at `at`, which is below `size`. Its lengths stay below 2^31.
struct Snappy {
  // A sequence has either literals or a copy.
  static DEVICE_FUNCTION Sequence parse(const uint8_t* in, uint32_t at, uint32_t size) {
    const uint64_t bytes = loadFive(in, at, size);
    const uint32_t tag = bytes & 255, kind = tag & 3, upper = tag >> 2, left = size - at;
    const uint32_t extraBytes = kind == 0 ? (upper < 60 ? 0 : upper - 59) : kind == 3 ? 4 : kind;
    if (extraBytes >= left) return {};
    const uint64_t mask = (uint64_t{1} << 8 * extraBytes) - 1;
    const uint32_t extra = bytes >> 8 & mask;
    const uint32_t header = 1 + extraBytes;
    if (kind == 1) return {header, at, 0, (tag >> 5) << 8 | extra, (upper & 7) + 4};
    if (kind != 0) return {header, at, 0, extra, upper + 1};
    const uint32_t last = upper < 60 ? upper : extra;
    if (last >= left - header) return {};
    return {header + last + 1, at + header, last + 1, 0, 0};
  }
};

struct Lz4 {
  // A length of 15 goes on in the following bytes, up to the first that isn't 255.
  static DEVICE_FUNCTION uint32_t lengthFrom(ByteReader& reader, uint32_t nibble) {
    uint32_t length = nibble;
    for (uint32_t next = nibble == 15 ? 255 : 0; next == 255 && !reader.hasFailed;) {
      length += next = reader.byte();
      reader.hasFailed |= length > INT32_MAX - 4;
    }
    return length;
  }

  static DEVICE_FUNCTION Sequence parse(const uint8_t* in, uint32_t at, uint32_t size) {
    ByteReader reader{in, size, at};
    const uint8_t token = reader.byte();
    Sequence sequence{};
    sequence.literals = lengthFrom(reader, token >> 4);
    sequence.literalsAt = reader.at;
    reader.skip(sequence.literals);
    // The last sequence has only literals.
    if (reader.left() > 0) {
      sequence.distance = reader.littleEndian(2);
      sequence.matched = lengthFrom(reader, token & 15) + 4;
    }
    sequence.size = reader.hasFailed ? 0 : reader.at - at;
    return sequence;
  }
};

// The output of one block so far. A copy may reach back to its start.
struct Window {
  uint8_t* data;
  uint32_t size;
  uint32_t at = 0;
};

template <typename Format>
DEVICE_FUNCTION bool expandInOrder(const uint8_t* in, uint32_t size, Window& window) {
  // A copy of a fixed length is much quicker. It may write too far, and later sequences overwrite that.
  constexpr uint32_t kWide = 16;
  uint8_t* const out = window.data;
  const uint32_t end = window.size;
  uint32_t to = window.at;
  for (uint32_t at = 0; at < size;) {
    const Sequence sequence = Format::parse(in, at, size);
    const uint32_t literals = sequence.literals, matched = sequence.matched, distance = sequence.distance;
    if (sequence.size == 0 || literals + matched > end - to) return false;
    at += sequence.size;
    if (literals > 0) {
      const bool hasSlack = literals <= kWide && sequence.literalsAt + kWide <= size && to + kWide <= end;
      hasSlack ? memcpy(out + to, in + sequence.literalsAt, kWide)
               : memcpy(out + to, in + sequence.literalsAt, literals);
      to += literals;
    }
    if (matched == 0) continue;
    if (distance - 1 >= to) return false;
    uint8_t* const target = out + to;
    const uint8_t* const source = target - distance;
    if ((distance >= 8 || distance >= matched) && to + matched + 8 <= end) {
      for (uint32_t done = 0; done < matched; done += 8) {
        const auto word = load<uint64_t>(source + done);
        memcpy(target + done, &word, 8);
      }
    } else {
      for (uint32_t done = 0; done < matched; ++done) target[done] = source[done];
    }
    to += matched;
  }
  window.at = to;
  return true;
}

// The lanes that hold a real sequence, when each has parsed its own byte as one and lane 0 is right. A
// sequence has two bytes or more, so four doublings follow the whole chain.
DEVICE_FUNCTION uint32_t followChain(uint32_t size) {
  uint32_t reached = 1u << lane(), next = size == 0 || size >= kLanes ? kLanes : lane() + size;
  for (int step = 0; step < 4; ++step) {
    const uint32_t further = fromLane(reached, next % kLanes), after = fromLane(next, next % kLanes);
    if (next < kLanes) {
      reached |= further;
      next = after;
    }
  }
  return fromLane(reached, 0);
}

// Writes the output of the sequences that the lanes hold, a byte for each lane at a time. `end` is where each
// one's output ends, from `out` on.
DEVICE_FUNCTION void writeSequences(const uint8_t* in, uint8_t* out, Sequence own, uint32_t end,
                                    uint32_t total) {
  const uint32_t literalsEnd = end - own.matched,
                 literalsShift = own.literalsAt - (literalsEnd - own.literals);
  for (uint32_t first = 0; first < total; first += kLanes) {
    const uint32_t index = first + lane();
    int owner = 0;
    for (int step = kLanes / 2; step > 0; step /= 2)
      owner += fromLane(end, owner + step - 1) <= index ? step : 0;
    const bool isLiteral = index < fromLane(literalsEnd, owner);
    const uint32_t shift = fromLane(literalsShift, owner), distance = fromLane(own.distance, owner);
    // A byte may copy one that another lane is only now about to write. It then takes that lane's value.
    const bool isWaiting = index < total && !isLiteral && distance <= static_cast<uint32_t>(lane());
    uint32_t value = 0;
    if (index < total && !isWaiting) value = *(isLiteral ? in + (index + shift) : out + index - distance);
    if (lanesWhere(isWaiting)) {
      int root = isWaiting ? lane() - distance : lane();
      for (int reach = 1; reach < kLanes; reach *= 2) root = fromLane(root, root);
      value = fromLane(value, root);
    }
    if (index < total) out[index] = value;
    syncLanes();
  }
}

// Takes all the sequences that start in the next 32 bytes at once.
template <typename Format>
DEVICE_FUNCTION bool expandByWarp(const uint8_t* in, uint32_t size, Window& window) {
  constexpr uint32_t kLongLiterals = 96;
  for (uint32_t at = 0; at < size;) {
    const bool isInside = at + lane() < size;
    Sequence own = isInside ? Format::parse(in, at + lane(), size) : Sequence{};
    uint32_t real = followChain(own.size) & lanesWhere(isInside);
    // Long literals are copied by themselves, when they come first. They always end the chain.
    const uint32_t isLong = real & lanesWhere(own.literals >= kLongLiterals);
    if (isLong == 1) {
      const uint32_t literals = fromLane(own.literals, 0);
      if (fromLane(own.size, 0) == 0 || literals > window.size - window.at) return false;
      copyByWarp(window.data + window.at, in + fromLane(own.literalsAt, 0), literals);
      syncLanes();
      window.at += literals;
      own.literals = 0;
    } else {
      real &= ~isLong;
    }
    const bool isReal = real >> lane() & 1;
    if (lanesWhere(isReal && (own.size == 0 || own.matched > window.size - window.at))) return false;
    if (!isReal) own = {};
    const uint32_t end = sumUpToLane(own.literals + own.matched), total = fromLane(end, kLanes - 1);
    if (total > window.size - window.at) return false;
    if (lanesWhere(own.matched > 0 && own.distance - 1 >= window.at + end - own.matched)) return false;
    writeSequences(in, window.data + window.at, own, end, total);
    window.at += total;
    at += fromLane(lane() + own.size, bitLength(real) - 1);
  }
  return true;
}

// Appends the output of `size` bytes of sequences, and says whether they were sound. A warp calls it.
template <typename Format>
DEVICE_FUNCTION bool expand(const uint8_t* in, uint32_t size, Window& window) {
  if constexpr (kLanes == 1) {
    return expandInOrder<Format>(in, size, window);
  } else {
    return expandByWarp<Format>(in, size, window);
  }
}
