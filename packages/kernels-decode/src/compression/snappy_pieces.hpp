// Snappy's compressors start afresh after every 64 KiB, although the format doesn't say so. If a block was
// made like that, each such piece can go to a warp of its own, once it is known where the pieces start in the
// input.
#pragma once

#include "sequences.hpp"

constexpr uint32_t kPieceBytes = 1 << 16;

// The sequences that start in one thread's segment of the input.
struct Walk {
  static constexpr uint32_t kBroken = ~0u;

  // Calls visit(sequence, at, produced) for each.
  template <typename Visit>
  static DEVICE_FUNCTION Walk from(uint32_t entry, uint32_t limit, ByteReader input, Visit visit) {
    Walk walk{entry, entry, 0};
    while (walk.exit < limit) {
      const Sequence sequence = Snappy::parse(input.data, walk.exit, input.size);
      if (sequence.size == 0 || walk.produced > INT32_MAX) return {entry, kBroken, 0};
      visit(sequence, walk.exit, walk.produced);
      walk.exit += sequence.size;
      walk.produced += sequence.literals + sequence.matched;
    }
    return walk;
  }

  static DEVICE_FUNCTION Walk from(uint32_t entry, uint32_t limit, ByteReader input) {
    return from(entry, limit, input, [](Sequence, uint32_t, uint32_t) {});
  }

  uint32_t entry, exit, produced;
};

// Parsing from a wrong place soon falls into step with the real sequences, unless it takes a long jump.
DEVICE_FUNCTION uint32_t guessEntry(ByteReader input, uint32_t begin) {
  constexpr uint32_t kRunUp = 192, kLongestJump = 62;
  uint32_t at = begin > kRunUp ? begin - kRunUp : 0;
  while (at < begin) {
    const uint32_t size = Snappy::parse(input.data, at, input.size).size;
    at += size == 0 || size > kLongestJump ? 1 : size;
  }
  return at;
}

// Calls found(piece, at) for the start of each piece, and says whether the input really is such pieces, of
// `bytes` bytes in all. A team calls it.
template <typename Found>
DEVICE_FUNCTION bool findSnappyPieces(ByteReader input, uint32_t bytes, Found found) {
  TEAM_SHARED Walk walks[kTeam];
  TEAM_SHARED uint32_t producedBefore[kTeam];
  const uint32_t segment = input.size / kTeam + 1;
  const auto limitOf = [&](uint32_t index) { return std::min(input.size, (index + 1) * segment); };
  const uint32_t begin = std::min(input.size, rank() * segment);
  walks[rank()] = Walk::from(guessEntry(input, begin), limitOf(rank()), input);
  producedBefore[rank()] = Walk::kBroken;
  syncTeam();

  // One thread links the walks, and repeats those whose guess was wrong.
  bool isSound = true;
  if (rank() == 0) {
    uint64_t produced = 0;
    uint32_t at = 0;
    while (at < input.size && produced <= bytes) {
      const uint32_t index = at / segment;
      if (walks[index].entry != at) walks[index] = Walk::from(at, limitOf(index), input);
      producedBefore[index] = produced;
      produced += walks[index].produced;
      at = walks[index].exit;
    }
    isSound = at == input.size && produced == bytes;
  }
  if (anyInTeam(!isSound)) return false;

  if (const uint32_t before = producedBefore[rank()]; before != Walk::kBroken) {
    Walk::from(
        walks[rank()].entry, limitOf(rank()), input, [&](Sequence sequence, uint32_t at, uint32_t produced) {
          const uint32_t inPiece = (before + produced) % kPieceBytes;
          if (inPiece == 0) found((before + produced) / kPieceBytes, at);
          isSound &=
              sequence.distance <= inPiece && inPiece + sequence.literals + sequence.matched <= kPieceBytes;
        });
  }
  return !anyInTeam(!isSound);
}
