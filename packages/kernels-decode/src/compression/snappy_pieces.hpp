// Snappy's compressors start afresh after every 64 KiB, although the format doesn't say so. If a block was
// made like that, each such piece can go to a warp of its own, once it is known where the pieces start in the
// input.
#pragma once

#include "../chain.hpp"
#include "sequences.hpp"

constexpr uint32_t kPieceBytes = 1 << 16;

// A sequence weighs as much as its output is long.
struct SnappyChain {
  DEVICE_FUNCTION Link linkAt(uint32_t at) const {
    const Sequence sequence = Snappy::parse(input.data, at, input.size);
    return {sequence.size, sequence.literals + sequence.matched};
  }

  // Parsing from a wrong place soon falls into step with the real sequences, unless it takes a long jump.
  DEVICE_FUNCTION uint32_t guessEntry(uint32_t begin) const {
    constexpr uint32_t kRunUp = 320, kLongestJump = 62;
    uint32_t at = begin > kRunUp ? begin - kRunUp : 0;
    while (at < begin) {
      const uint32_t size = linkAt(at).size;
      at += size == 0 || size > kLongestJump ? 1 : size;
    }
    return at;
  }

  ByteReader input;
};

// Calls found(piece, at) for the start of each piece, and says whether the input really is such pieces, of
// `bytes` bytes in all. A team calls it.
template <typename Found>
DEVICE_FUNCTION bool findSnappyPieces(ByteReader input, uint32_t bytes, Found found) {
  bool isWithinPieces = true;
  const bool isSound = walkChain(SnappyChain{input}, bytes, [&](uint32_t at, uint32_t produced) {
    const Sequence sequence = Snappy::parse(input.data, at, input.size);
    const uint32_t inPiece = produced % kPieceBytes;
    if (inPiece == 0) found(produced / kPieceBytes, at);
    isWithinPieces &=
        sequence.distance <= inPiece && inPiece + sequence.literals + sequence.matched <= kPieceBytes;
  });
  return !anyInTeam(!isSound || !isWithinPieces);
}
