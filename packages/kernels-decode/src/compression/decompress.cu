#include <kernels/decompress.hpp>

#include "block.hpp"
#include "lz4.hpp"
#include "snappy_pieces.hpp"

namespace {

// What one warp decompresses: a whole block, or 64 KiB of one.
struct Piece {
  static constexpr uint32_t kUnused = ~0u, kWhole = ~0u;

  uint32_t block, index, from;
};

struct Blocks {
  // Snappy's sequences come after the length of their output.
  DEVICE_FUNCTION ByteReader inputOf(const Block& block) const {
    ByteReader reader{source.data + block.from, static_cast<uint32_t>(block.storedBytes)};
    if (block.codec == kSnappy) reader.hasFailed |= reader.varint() != static_cast<uint64_t>(block.bytes);
    if (block.codec == kStored) reader.hasFailed = block.storedBytes != block.bytes;
    return reader.take(reader.left());
  }

  // Blocks that lie in order in the target never share a place.
  DEVICE_FUNCTION Piece* piecesOf(int64_t index, const Block& block) const {
    return pieces + block.to / kPieceBytes + index;
  }

  Table<Block> table;
  Memory<const uint8_t> source;
  Memory<uint8_t> target;
  Piece* pieces;
  wd::bool8* damaged;
};

struct CutBlocks : Blocks {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const Block block = table[index];
    const Block earlier = index > 0 ? table[index - 1] : Block{};
    const bool isSound =
        block.fits(source, target) && block.to >= earlier.to + earlier.bytes && !inputOf(block).hasFailed;
    if (rank() == 0) damaged[index].bits = !isSound;
    if (!isSound || block.codec >= kZstd || (block.codec == kStored && block.bytes == 0)) return;
    const uint32_t count = wd::divideUp(block.bytes, kPieceBytes), number = index;
    Piece* const own = piecesOf(index, block);
    bool isCut = count > 1 && block.codec == kStored;
    for (uint32_t piece = rank(); isCut && piece < count; piece += kTeam)
      own[piece] = {number, piece, piece * kPieceBytes};
    // On the CPU, finding the pieces would take as long as decompressing them.
    if (kTeam > 1 && count > 1 && block.codec == kSnappy) {
      isCut = findSnappyPieces(inputOf(block), block.bytes,
                               [&](uint32_t piece, uint32_t at) { own[piece] = {number, piece, at}; });
      for (uint32_t piece = 1 + rank(); !isCut && piece < count; piece += kTeam)
        own[piece].block = Piece::kUnused;
    }
    if (!isCut && rank() == 0) own[0] = {number, Piece::kWhole, 0};
  }
};

struct ExpandPieces : Blocks {
  DEVICE_FUNCTION void operator()(int64_t slot) const {
    const Piece piece = pieces[slot];
    if (piece.block == Piece::kUnused) return;
    const Block block = table[piece.block];
    ByteReader input = inputOf(block);
    Window window{target.data + block.to, static_cast<uint32_t>(block.bytes)};
    if (piece.index != Piece::kWhole) {
      const uint64_t begin = uint64_t{piece.index} * kPieceBytes;
      const uint32_t end = begin + kPieceBytes < window.size ? pieces[slot + 1].from : input.size;
      input.skip(piece.from);
      input = input.take(end - piece.from);
      input.hasFailed |= begin >= window.size;
      if (!input.hasFailed)
        window = {window.data + begin,
                  static_cast<uint32_t>(std::min(window.size - begin, uint64_t{kPieceBytes}))};
    }
    if ((input.hasFailed || !expandAs(block.codec, input, window)) && lane() == 0)
      damaged[piece.block].bits = 1;
  }

  static DEVICE_FUNCTION bool expandAs(int64_t codec, ByteReader input, Window window) {
    if (codec == kStored) {
      if (input.size == window.size) copyByWarp(window.data, input.data, input.size);
      return input.size == window.size;
    }
    if (codec == kSnappy) return expand<Snappy>(input.data, input.size, window) && window.at == window.size;
    if (codec == kLz4Frame) return expandLz4Frame(input, window);
    // Some writers gave Hadoop's name to plain blocks.
    if (codec == kLz4Hadoop && expandHadoopLz4(input, window)) return true;
    return (codec == kLz4 || codec == kLz4Hadoop) && expand<Lz4>(input.data, input.size, window) &&
           window.at == window.size;
  }
};

void decompress(wd::Workspace& work, const DecompressKernel<uint8_t>& call) {
  const int64_t count = call.blocks.extent(0), slots = call.target.size / kPieceBytes + count + 1;
  const Blocks blocks{{call.blocks.data},
                      Memory(call.source),
                      Memory(call.target),
                      work.take<Piece>(slots),
                      call.damaged.data};
  setAll(work, blocks.pieces, slots, Piece{Piece::kUnused, 0, 0});
  forEachTeam(work, count, CutBlocks{blocks});
  forEachWarp(work, slots, ExpandPieces{blocks});
}

}  // namespace

WD_DEFINE_WORK(Decompress, decompress(work, *this))
