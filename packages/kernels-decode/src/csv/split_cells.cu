// Finds where the cells and rows of delimited text end.
//
// Whether a byte is inside quotes depends on all the text before it, but only through its runs of quotes. A
// run of even length changes nothing. An odd one where a cell could start opens quotes, or closes them if
// they are open. After any other odd one they are closed, whether it ended a cell or was plain text, as in
// `3" nail`. So each segment is first counted for both states that it may start in, a scan finds the true
// states, and then each segment writes its ends.
#include <kernels/splitCells.hpp>
#include <warpdock/cpu/vectorised.hpp>
#include <warpdock/scan_states.hpp>

#include "byte_masks.hpp"
#include "delimited.hpp"

namespace {

struct Path {
  uint32_t cells, rows, endsInside;
};

// A stretch of text, if it starts outside quotes and if it starts inside them.
struct Stretch {
  Path outside, inside;
  uint32_t lines;
};

struct JoinStretches {
  using State = Stretch;

  static WD_FUNCTION Path along(Path first, const Stretch& next) {
    const Path then = first.endsInside ? next.inside : next.outside;
    return {first.cells + then.cells, first.rows + then.rows, then.endsInside};
  }

  WD_FUNCTION Stretch start() const { return {{0, 0, false}, {0, 0, true}, 0}; }
  WD_FUNCTION Stretch merge(Stretch a, Stretch b) const {
    return {along(a.outside, b), along(a.inside, b), a.lines + b.lines};
  }
};

// A bit for each byte of a block.
struct alignas(16) Marks {
  // Without regard to quotes.
  uint64_t cellEnds, lineEnds;
  // The bytes in quotes, if the segment starts outside them and if it starts inside.
  uint64_t quotedFromOutside, quotedFromInside;
};

struct Segments {
  static constexpr int kBlocks = kLanes > 1 ? 4 : 512;

  DEVICE_FUNCTION int64_t firstByteOf(int64_t block) const { return block * Block::kBytes - skew; }

  const uint8_t* text;
  // Blocks start at aligned addresses, so the first starts `skew` bytes before the text.
  int64_t size, skew, blocks, segments;
  Delimiter delimiter;
  bool skipsEmptyLines;
  Marks* marks;
  Stretch* stretches;
};

struct Count : Segments {
  DEVICE_FUNCTION void operator()(int64_t segment) const {
    Stretch own = JoinStretches{}.start();
    for (int64_t block = segment * kBlocks; block < std::min(blocks, (segment + 1) * kBlocks); ++block) {
      const Marks found = mark(firstByteOf(block), own);
      marks[block] = found;
      add(own.outside, found, found.quotedFromOutside);
      add(own.inside, found, found.quotedFromInside);
      own.lines += bitsIn(found.lineEnds);
    }
    stretches[segment] = own;
  }

  static DEVICE_FUNCTION void add(Path& path, const Marks& found, uint64_t quoted) {
    path.cells += bitsIn(found.cellEnds & ~quoted);
    path.rows += bitsIn(found.cellEnds & found.lineEnds & ~quoted);
    path.endsInside = quoted >> 63;
  }

  // A line end stands in for what is before the text, and for what may follow it.
  DEVICE_FUNCTION uint8_t byteAt(int64_t at) const { return at >= 0 && at < size ? text[at] : '\n'; }

  DEVICE_FUNCTION Marks mark(int64_t first, const Stretch& before) const {
    const Block block = Block::at(text, size, first);
    const uint64_t present = (first < 0 ? UINT64_MAX << -first : UINT64_MAX) &
                             (size - first < Block::kBytes ? ~(UINT64_MAX << (size - first)) : UINT64_MAX);
    const uint64_t feeds = block.where('\n'), returns = block.where('\r'), quotes = block.where('"');
    Marks found{block.where(delimiter.last()) & present, feeds, 0 - uint64_t{before.outside.endsInside},
                0 - uint64_t{before.inside.endsInside}};

    // Python's csv module on Windows ends a line with two returns and a line feed.
    for (uint64_t left = returns & ~(feeds >> 1); left; left &= left - 1) {
      const int64_t at = first + lowestBit(left);
      if (byteAt(at + 1 + (byteAt(at + 1) == '\r')) != '\n') found.lineEnds |= left & -left;
    }
    if (delimiter.isSpaces()) {
      const uint64_t blanks = found.cellEnds | block.where('\t'), gaps = blanks | feeds | returns | ~present;
      found.cellEnds = blanks & ~(gaps << 1 | (isBlank(byteAt(first - 1)) || isBreak(byteAt(first - 1))));
    } else if (delimiter.length > 1) {
      for (uint64_t left = found.cellEnds; left; left &= left - 1) {
        if (!delimiter.endsAt(text, first + lowestBit(left))) found.cellEnds ^= left & -left;
      }
    }
    found.cellEnds |= found.lineEnds & ~(skipsEmptyLines ? endsOfEmptyLines(first, feeds, returns) : 0);

    // A run belongs to the block in which it starts.
    for (uint64_t left = quotes & ~(quotes << 1 | (byteAt(first - 1) == '"')); left; left &= left - 1) {
      const int64_t at = first + lowestBit(left);
      int64_t length = 1;
      while (byteAt(at + length) == '"') ++length;
      const uint64_t after = length % 2 == 1 ? left | -left : 0, closed = couldStartCell(at) ? 0 : after;
      found.quotedFromOutside = (found.quotedFromOutside ^ after) & ~closed;
      found.quotedFromInside = (found.quotedFromInside ^ after) & ~closed;
    }
    return found;
  }

  // The bytes after a line feed, and after a line feed and a return.
  DEVICE_FUNCTION uint64_t endsOfEmptyLines(int64_t first, uint64_t feeds, uint64_t returns) const {
    const uint64_t starts = feeds << 1 | (first > 0 && byteAt(first - 1) == '\n');
    return starts | (starts & returns) << 1 |
           (first > 1 && byteAt(first - 1) == '\r' && byteAt(first - 2) == '\n');
  }

  DEVICE_FUNCTION bool couldStartCell(int64_t at) const {
    for (--at; at >= 0; --at) {
      if (isBreak(text[at]) || delimiter.endsAt(text, at)) return true;
      if (!isBlank(text[at])) return false;
      if (delimiter.isSpaces()) return true;
    }
    return true;
  }
};

struct Tables : Segments {
  uint32_t* ends;
  RowStart* starts;
  int64_t mostCells, mostRows;
  SplitTotals* totals;
};

struct Write : Tables {
  DEVICE_FUNCTION void operator()(int64_t segment) const {
    auto [cell, row, isInside] = stretches[segment].outside;
    uint32_t line = stretches[segment].lines;
    for (int64_t block = segment * kBlocks; block < std::min(blocks, (segment + 1) * kBlocks); ++block) {
      const Marks found = marks[block];
      const uint64_t plain = ~(isInside ? found.quotedFromInside : found.quotedFromOutside);
      const uint32_t first = firstByteOf(block);
      for (uint64_t left = found.cellEnds & found.lineEnds & plain; left && row < mostRows;
           left &= left - 1) {
        const uint64_t upTo = left ^ (left - 1);
        starts[++row] = {cell + bitsIn(found.cellEnds & plain & upTo), first + lowestBit(left) + 1,
                         line + bitsIn(found.lineEnds & upTo)};
      }
      for (uint64_t left = found.cellEnds & plain; left; left &= left - 1, ++cell) {
        if (cell < mostCells) ends[cell] = first + lowestBit(left);
      }
      line += bitsIn(found.lineEnds);
    }
  }
};

struct Finish : Tables {
  DEVICE_FUNCTION void operator()(int64_t) const {
    const Stretch all = stretches[segments];
    starts[0] = {0, 0, 0};
    int64_t kept = std::min<int64_t>(all.outside.rows, mostRows);
    if (starts[kept].cell > mostCells) {
      int64_t tooMany = kept;
      for (kept = 0; tooMany - kept > 1;) {
        const int64_t middle = (kept + tooMany) / 2;
        (starts[middle].cell > mostCells ? tooMany : kept) = middle;
      }
    }
    *totals = {kept, starts[kept].byte, starts[kept].line, all.outside.rows, all.outside.cells, all.lines};
  }
};

// A thread takes a segment.
template <typename Step>
void forEachSegment(const wd::Workspace& work, int64_t count, Step step) {
#if WD_CUDA
  wd::forEach(work, count, step);
#else
  // Processors with AVX2 can count bits in one instruction.
  work.parallelFor(count, 1, [&](int64_t segment, int64_t) { wd::vectorised([&] { Step{step}(segment); }); });
#endif
}

void splitCells(wd::Workspace& work, const SplitCellsKernel<uint8_t>& call) {
  const int64_t size = call.text.size, skew = reinterpret_cast<uintptr_t>(call.text.data) % 16;
  // The scratch must be planned alike for any address.
  const int64_t mostBlocks = wd::divideUp(size + 15, Block::kBytes);
  const int64_t segments = wd::divideUp(mostBlocks, Segments::kBlocks);
  // The last stretch is empty, and ends up with the totals.
  const Segments text{call.text.data,
                      size,
                      skew,
                      wd::divideUp(size + skew, Block::kBytes),
                      segments,
                      Delimiter(call.separator),
                      call.skipsEmptyLines,
                      work.take<Marks>(mostBlocks),
                      work.take<Stretch>(segments + 1)};
  const Tables tables{text,
                      call.ends.data,
                      reinterpret_cast<RowStart*>(call.starts.data),
                      call.ends.size,
                      call.starts.extent(0) - 1,
                      reinterpret_cast<SplitTotals*>(call.totals.data)};
  forEachSegment(work, segments + 1, Count{text});
  wd::scanStates(work, JoinStretches{}, text.stretches, {1, segments + 1, 1});
  forEachSegment(work, segments, Write{tables});
  wd::forEach(work, 1, Finish{tables});
}

}  // namespace

WD_DEFINE_WORK(SplitCells, splitCells(work, *this))
