// Parses the picked cells of delimited text. It takes only the usual forms, and marks the rows that have
// others.
#include <kernels/parseCells.hpp>
#include <kernels/unquoteTexts.hpp>

#include "../numbers/float.hpp"
#include "../numbers/time.hpp"
#include "cell.hpp"

namespace {

// These follow parse-cells.ts.
enum Kind { kUnknown, kInteger, kFloat, kBool, kDate, kTimestamp, kText };
enum Flag {
  kIsSigned = 1,
  kIsInferred = 2,
  kHasZone = 4,
  kMayRound = 8,
  kKeepsEmpty = 16,
  kQuotesAll = 32,
  kRefusesNulls = 64
};

constexpr bool isNumeric(Kind kind) { return kind == kInteger || kind == kFloat || kind == kBool; }

struct Column {
  int32_t kind, bytes, flags, precision, items, valuesAt, validAt;
};

struct Firsts {
  uint32_t null, doubledQuotes;
};

enum class Outcome { value, null, odd };

// One kind of value, in words of one size.
template <Kind kKind>
struct Parser {
  DEVICE_FUNCTION bool is(Flag flag) const { return column.flags & flag; }
  DEVICE_FUNCTION FloatFormat format() const {
    return {8 * column.bytes - 1 - column.precision, column.precision};
  }

  DEVICE_FUNCTION uint64_t filler() const {
    return kKind == kFloat ? format().nan() : kKind == kText ? uint64_t{Span::kNull} << 32 : 0;
  }

  DEVICE_FUNCTION bool toBits(Decimal number, uint64_t& bits) const {
    if constexpr (kKind == kFloat) {
      return toFloat(number, format(), bits);
    } else {
      // The host makes such a column floats.
      if (is(kIsInferred) && !number.isPlain) return false;
      return kKind == kBool ? toInteger(number, 1, false, bits)
                            : toInteger(number, 8 * column.bytes, is(kIsSigned), bits);
    }
  }

  // Gives where it ends, or null.
  DEVICE_FUNCTION const uint8_t* readItem(const uint8_t* at, const uint8_t* end, uint64_t& bits) const {
    Decimal number;
    const uint8_t* const next = readDecimal(at, end, '.', number);
    if (next) return toBits(number, bits) ? next : nullptr;
    return kKind == kFloat ? readSpecial(at, end, format(), bits) : nullptr;
  }

  DEVICE_FUNCTION bool readValue(Cell cell, uint64_t& bits) const {
    const auto [begin, end, isQuoted] = cell;
    if (begin == end) return false;
    if constexpr (kKind == kUnknown) {
      return false;
    } else if constexpr (kKind == kDate || kKind == kTimestamp) {
      Time time;
      if (!readTime(begin, end, time)) return false;
      int64_t ticks = time.days;
      const bool fits = kKind == kDate ? !time.hasClock
                                       : (is(kHasZone) || !time.hasZone) &&
                                             toTicks(time, column.precision, is(kMayRound), ticks);
      bits = ticks;
      return fits;
    } else {
      if constexpr (kKind == kBool) {
        bits = isWord(begin, end, "true");
        if (bits || isWord(begin, end, "false")) return true;
      }
      // 007 may be a label.
      if (kKind == kInteger && is(kIsInferred) && end - begin > 1 && *begin == '0') return false;
      Decimal number;
      if (readDecimal(begin, end, decimalMark, number) == end ||
          (kKind != kBool && readGrouped(begin, end, decimalMark, number)))
        return toBits(number, bits);
      return kKind == kFloat && readSpecial(begin, end, format(), bits) == end;
    }
  }

  // As Python, NumPy, JSON and PostgreSQL write one.
  DEVICE_FUNCTION bool readList(Cell cell, int64_t first) const {
    if (cell.end - cell.begin < 2 || (*cell.begin | 0x20) != '{' || (cell.end[-1] | 0x20) != '}')
      return false;
    const uint8_t *at = cell.begin + 1, *const end = cell.end - 1;
    const auto skipSpace = [&] {
      while (at < end && (isBlank(*at) || isBreak(*at))) ++at;
    };
    skipSpace();
    for (int item = 0; item < column.items; ++item) {
      if (item > 0) {
        const uint8_t* const before = at;
        skipSpace();
        at += at < end && *at == ',';
        skipSpace();
        if (at == before) return false;
      }
      const bool isWrapped = end - at > 3 && at[0] == 'n' && at[1] == 'p' && at[2] == '.';
      if (isWrapped) {
        for (at += 3; at < end && (isDigit(*at) || (*at >= 'a' && *at <= 'z'));) ++at;
        if (at == end || *at++ != '(') return false;
      }
      uint64_t bits = 0;
      at = readItem(at, end, bits);
      if (!at || (isWrapped && (at == end || *at++ != ')'))) return false;
      store(first + item, bits);
    }
    skipSpace();
    return at == end;
  }

  // Only an empty cell is null in text, where NA may be a country and None a choice.
  DEVICE_FUNCTION bool isNullText(Cell cell) const {
    if (cell.isQuoted) return cell.isEmpty() && !is(kKeepsEmpty);
    return cell.isEmpty() ||
           (is(kQuotesAll) && cell.end - cell.begin == 2 && cell.begin[0] == 'N' && cell.begin[1] == 'A');
  }

  // It stores the cell's values from the element `first` on.
  DEVICE_FUNCTION Outcome read(Cell cell, int64_t first, bool& hasDoubledQuotes) const {
    uint64_t bits = 0;
    if constexpr (kKind == kText) {
      if (isNullText(cell)) return Outcome::null;
      hasDoubledQuotes = cell.isQuoted && cell.has('"');
      cell.begin += cell.isGuarded();
      bits = static_cast<uint64_t>(cell.end - cell.begin) << 32 | (cell.begin - text) |
             (hasDoubledQuotes ? kHasDoubledQuotes : 0);
    } else {
      if (cell.isQuoted) cell = cell.trimmed();
      if constexpr (isNumeric(kKind)) {
        if (column.items >= 0) return readList(cell, first) ? Outcome::value : nullOrOdd(cell);
      }
      if (!readValue(cell, bits)) return nullOrOdd(cell);
    }
    store(first, bits);
    return Outcome::value;
  }

  DEVICE_FUNCTION Outcome nullOrOdd(Cell cell) const {
    return cell.isMissing() && !is(kRefusesNulls) ? Outcome::null : Outcome::odd;
  }

  DEVICE_FUNCTION void store(int64_t index, uint64_t bits) const {
    if (column.bytes == 8) {
      reinterpret_cast<uint64_t*>(values)[index] = bits;
    } else if (column.bytes == 4) {
      reinterpret_cast<uint32_t*>(values)[index] = bits;
    } else if (column.bytes == 2) {
      reinterpret_cast<uint16_t*>(values)[index] = bits;
    } else {
      values[index] = bits;
    }
  }

  Column column;
  const uint8_t* text;
  uint8_t* values;
  int decimalMark;
};

// A warp takes some rows of some picked cells. Its lanes take a row each, so they parse the same kind of
// value, and find their rows' next cells in the cache.
struct Parse {
  static constexpr int kPicks = kLanes > 1 ? 8 : 32;

  DEVICE_FUNCTION void operator()(int64_t task) const {
    const int64_t count = order ? mostRows : std::min(mostRows, totals->keptRows);
    const int64_t begin = task / groups * tileRows, end = std::min(count, begin + tileRows);
    const int64_t firstPick = task % groups * kPicks;
    if (begin >= end) return;
    for (int64_t pick = firstPick; pick < std::min(pickCount, firstPick + kPicks); ++pick) {
      switch (columns[isMatrix ? 0 : pick].kind) {
        case kInteger: parse<kInteger>(pick, begin, end); break;
        case kFloat: parse<kFloat>(pick, begin, end); break;
        case kBool: parse<kBool>(pick, begin, end); break;
        case kDate: parse<kDate>(pick, begin, end); break;
        case kTimestamp: parse<kTimestamp>(pick, begin, end); break;
        case kText: parse<kText>(pick, begin, end); break;
        default: parse<kUnknown>(pick, begin, end);
      }
    }
  }

  DEVICE_FUNCTION bool isSound(Column column, int64_t cells, int64_t items) const {
    const int exponentBits = 8 * (column.bytes & 15) - 1 - (column.precision & 63);
    const bool isFormat =
        column.precision > 0 && column.precision <= 52 && exponentBits >= 2 && exponentBits <= 11;
    return isWordSize(column.bytes) && column.bytes <= 8 && (column.kind != kFloat || isFormat) &&
           target.hasArray(column.valuesAt, cells * items, column.bytes) && target.has(column.validAt, cells);
  }

  template <Kind kKind>
  DEVICE_FUNCTION void parse(int64_t pick, int64_t begin, int64_t end) const {
    const Column column = columns[isMatrix ? 0 : pick];
    const int64_t stride = isMatrix ? pickCount : 1, items = column.items < 0 ? 1 : column.items;
    Firsts* const reported = firsts + (isMatrix ? 0 : pick);
    const bool isList = column.items >= 0;
    if ((isList && (isMatrix || !isNumeric(kKind))) || !isSound(column, mostRows * stride, items))
      return atomicLeast(firstOdd, 0u);

    // Copies stay in registers, where a store of bytes might have changed the members.
    const Parser<kKind> parser{column, grid.text, target.data + column.valuesAt, decimalMark};
    const Grid rows = grid;
    const int32_t* const chosen = order;
    uint32_t* const flags = isSure;
    uint8_t* const valid = target.data + column.validAt;
    const uint32_t position = picks[pick];
    const int64_t offset = isMatrix ? pick : 0;
    Firsts found{UINT32_MAX, UINT32_MAX};
    uint32_t odd = UINT32_MAX;
    for (int64_t row = begin + lane(); row < end; row += kLanes) {
      const int64_t index = row * stride + offset;
      bool hasDoubledQuotes = false;
      const Outcome outcome = parser.read(rows.cell(rows.rowAt(chosen ? chosen[row] : row), position),
                                          index * items, hasDoubledQuotes);
      valid[index] = outcome == Outcome::value;
      if (hasDoubledQuotes) found.doubledQuotes = std::min<uint32_t>(found.doubledQuotes, row);
      if (outcome != Outcome::value) {
        for (int64_t item = 0; item < items; ++item) parser.store(index * items + item, parser.filler());
        if (outcome == Outcome::null) found.null = std::min<uint32_t>(found.null, row);
      }
      if (outcome == Outcome::odd) atomicLeast(flags + row, 0u);
      if (outcome == Outcome::odd || (pick == 0 && !atomicLoad(flags + row)))
        odd = std::min<uint32_t>(odd, row);
    }
    if (found.null != UINT32_MAX) atomicLeast(&reported->null, found.null);
    if (found.doubledQuotes != UINT32_MAX) atomicLeast(&reported->doubledQuotes, found.doubledQuotes);
    if (odd != UINT32_MAX) atomicLeast(firstOdd, odd);
  }

  Grid grid;
  const SplitTotals* totals;
  const int32_t *order, *picks;
  const Column* columns;
  Memory<uint8_t> target;
  uint32_t *isSure, *firstOdd;
  Firsts* firsts;
  int64_t mostRows, pickCount, groups, tileRows;
  bool isMatrix;
  int decimalMark;
};

struct Unquote {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const Span span{spans[index].from & ~kHasDoubledQuotes, spans[index].length};
    const bool isMarked = span.from != spans[index].from;
    out[index] = span;
    if (!isMarked || !span.isWithin(text.size)) return;
    uint8_t* const bytes = text.data + span.from;
    uint32_t length = 0;
    for (uint32_t at = 0; at < span.length; ++at) {
      const uint8_t byte = bytes[length++] = bytes[at];
      at += byte == '"' && at + 1 < span.length && bytes[at + 1] == '"';
    }
    out[index].length = length;
  }

  Memory<uint8_t> text;
  const Span* spans;
  Span* out;
};

}  // namespace

template <typename T>
void ParseCellsKernel<T>::run(const wd::Call& call) const {
  const wd::Workspace work(call);
  const Grid grid{text.data,           ends.data, reinterpret_cast<const RowStart*>(starts.data),
                  text.size,           ends.size, starts.extent(0) - 1,
                  Delimiter(separator)};
  const int64_t rows = isSure.size, groups = wd::divideUp(picks.size, Parse::kPicks);
  // A core takes about as many rows as its nearest cache holds.
  const int64_t tileRows = kLanes > 1 ? kLanes : std::max<int64_t>(16, rows * 32'768 / (text.size + 1));
  setAll(work, firsts.data, firsts.size, UINT32_MAX);
  forEachWarp(work, wd::divideUp(rows, tileRows) * groups,
              Parse{grid, reinterpret_cast<const SplitTotals*>(totals.data), order ? order->data : nullptr,
                    picks.data, reinterpret_cast<const Column*>(columns.data), Memory(target), isSure.data,
                    firsts.data, reinterpret_cast<Firsts*>(firsts.data + 1), rows, picks.size, groups,
                    tileRows, columns.extent(0) != picks.size, static_cast<int>(decimalMark)});
}

template <typename T>
void UnquoteTextsKernel<T>::run(const wd::Call& call) const {
  wd::forEach(
      wd::Workspace(call), spans.extent(0),
      Unquote{Memory(text), reinterpret_cast<const Span*>(spans.data), reinterpret_cast<Span*>(out.data)});
}
