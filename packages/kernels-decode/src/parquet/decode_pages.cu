// A team decodes a page: its levels, then its values side by side, and then it moves those apart for the
// nulls.
#include <kernels/decodePages.hpp>

#include "values.hpp"

namespace {

// Works from the end, where the values move furthest, so that it overwrites none that has yet to move.
template <typename Word>
DEVICE_FUNCTION void spread(Word* values, size_t words, const uint8_t* entries, uint32_t count,
                            uint32_t present, Word filler) {
  for (int64_t end = count; end > present; end -= kTeam) {
    const int64_t row = end - 1 - rank();
    const bool isValue = row >= 0 && entries[row] & kIsValue;
    const TeamSums<uint32_t> later = sumsOfTeam<uint32_t>(isValue);
    for (size_t word = 0; word < words; ++word) {
      const Word value =
          isValue && later.before < present ? values[(present - 1 - later.before) * words + word] : filler;
      syncTeam();
      if (row >= 0) values[row * words + word] = value;
    }
    present -= std::min(present, later.total);
  }
}

class PageDecoder {
 public:
  DEVICE_FUNCTION PageDecoder(const Page& page, Memory<uint8_t> source, Memory<uint8_t> target)
      : page(page), source(source), target(target), count(page.count), present(count) {}

  // Every thread gives the same.
  DEVICE_FUNCTION Problem decode() {
    if (!fits()) return kOutside;
    ByteReader reader{source.data + page.from, static_cast<uint32_t>(page.bytes)};
    if (!readLevels(reader)) return kBadLevels;
    for (uint32_t index = present + rank(); hasSpans(page) && index < count; index += kTeam)
      spans()[index] = {0, Span::kNull};
    if (const Problem problem = agree(present > 0 ? readValues(reader.take(reader.left())) : kNone))
      return problem;
    if (present == count) return kNone;
    withWord(page.width, [&](auto word) {
      using Word = decltype(word);
      spread(target.as<Word>(page.valuesAt), page.width / sizeof(Word), entries(), count, present,
             bitsOfNull<Word>(page.filler));
    });
    return kNone;
  }

  // The nulls, or for kNeedsRoom the bytes. Only the first thread knows the latter.
  DEVICE_FUNCTION uint64_t detail(Problem problem) const {
    return problem == kNeedsRoom ? neededBytes : problem ? 0 : count - present;
  }

 private:
  DEVICE_FUNCTION Span* spans() const { return target.as<Span>(page.spansAt); }
  DEVICE_FUNCTION uint8_t* entries() const { return target.data + page.entriesAt; }

  DEVICE_FUNCTION bool hasItsWidths() const {
    const int64_t width = page.width, stored = page.storedWidth;
    if (!isWordSize(width) || stored < 0 || stored > 1024) return false;
    switch (page.stored) {
      case kBits: return width == 1;
      case kLittleEndian: return width <= stored && width <= 8;
      case kNarrowInteger: return width >= 8 && stored > 0;
      case kBigEndian: return width >= 8;
      case kInt96: return width == 16 && stored == 12;
      default: return page.stored == kText && width == 4;
    }
  }

  DEVICE_FUNCTION bool fits() const {
    if (!hasItsWidths() || !source.has(page.from, page.bytes) || page.bytes > INT32_MAX) return false;
    if (page.maxDefinition < 0 || page.maxDefinition > 255 ||
        !target.hasArray(page.valuesAt, page.count, page.width))
      return false;
    if ((page.maxDefinition > 0 || page.itemDefinition > 0) &&
        !target.hasArray(page.entriesAt, page.count, 1))
      return false;
    if (hasSpans(page)) {
      const int64_t reach = std::max(page.from + page.bytes, page.roomAt + page.roomBytes);
      return target.hasArray(page.spansAt, page.count, sizeof(Span)) &&
             source.has(page.roomAt, page.roomBytes) && reach <= UINT32_MAX;
    }
    if (!usesDictionary(page.encoding)) return true;
    if (page.dictionaryCount < 0 || page.dictionaryCount > INT32_MAX) return false;
    if (isOfAnyLength(page)) return target.hasArray(page.dictionaryAt, page.dictionaryCount, page.width);
    return page.stored == kText || source.has(page.dictionaryAt, page.dictionaryCount * page.storedWidth);
  }

  // In the first version of a page, levels follow their length.
  static DEVICE_FUNCTION ByteReader levelsOf(ByteReader& reader, int64_t bytes, bool exist) {
    return reader.take(bytes >= 0 ? bytes : exist ? reader.littleEndian(4) : 0);
  }

  DEVICE_FUNCTION bool readLevels(ByteReader& reader) {
    const uint32_t most = page.maxDefinition, ofItem = page.itemDefinition;
    const ByteReader repetitions = levelsOf(reader, page.repetitionBytes, ofItem > 0);
    const ByteReader definitions = levelsOf(reader, page.definitionBytes, most > 0);
    if (reader.hasFailed) return false;
    if (most == 0) return true;
    uint8_t* const flags = entries();
    Runs runs;
    if (ofItem == 0) {
      runs = readRuns(definitions, bitLength(most), count,
                      [=](uint32_t index, uint32_t level) { return flags[index] = level == most; });
    } else {
      runs = readRuns(definitions, bitLength(most), count, [=](uint32_t index, uint32_t level) {
        flags[index] = (level == most ? kIsValue : 0) | (level >= ofItem ? kIsItem : 0) |
                       (level + 1 >= ofItem ? kHasList : 0);
        return level == most;
      });
      syncTeam();
      const auto markRow = [=](uint32_t index, uint32_t level) {
        return flags[index] |= level == 0 ? kStartsRow : 0;
      };
      runs.isSound = runs.isSound && readRuns(repetitions, 1, count, markRow).isSound;
    }
    present = sumsOfTeam(runs.sum).total;
    return !anyInTeam(!runs.isSound);
  }

  // The least problem that any thread has. It is also a barrier.
  static DEVICE_FUNCTION Problem agree(Problem own) {
    if (!anyInTeam(own != kNone)) return kNone;
    int problem = 1;
    while (!anyInTeam(own == problem)) ++problem;
    return static_cast<Problem>(problem);
  }

  DEVICE_FUNCTION Problem readValues(ByteReader reader) {
    if (page.stored == kBits) return readBooleans(page, reader, present, target.data + page.valuesAt);
    if (hasSpans(page)) {
      if (const Problem problem = agree(readSpans(reader))) return problem;
      return storeSpans();
    }
    const uint8_t* const dictionary =
        usesDictionary(page.encoding) && page.stored != kText && !isOfAnyLength(page)
            ? source.data + page.dictionaryAt
            : nullptr;
    uint64_t* const wide = target.as<uint64_t>(page.valuesAt);
    if (page.stored == kText || isOfAnyLength(page)) return readDecodedEntries(reader);
    if (page.stored == kInt96) return readFixedWidth(page, reader, dictionary, present, StoreInt96{wide});
    if (page.stored != kLittleEndian) return readFixedWidth(page, reader, dictionary, present, wideStore());
    return withWord(page.width, [&](auto word) {
      using Word = decltype(word);
      return readFixedWidth(page, reader, dictionary, present,
                            StoreLowBytes<Word>{target.as<Word>(page.valuesAt)});
    });
  }

  // The entries of these dictionaries have no fixed width, so they are decoded as a page of their own. A text
  // needs only the number of its span.
  DEVICE_FUNCTION Problem readDecodedEntries(ByteReader reader) const {
    if (page.stored == kText) {
      uint32_t* const out = target.as<uint32_t>(page.valuesAt);
      const uint32_t first = page.dictionaryAt;
      return readIndices(reader, present, page.dictionaryCount, [=](uint32_t index, uint32_t entry) {
        out[index] = first + entry;
        return false;
      });
    }
    const StoreWide store{target.as<uint64_t>(page.valuesAt), wideStore().words,
                          static_cast<uint32_t>(page.width), false};
    const uint8_t* const dictionary = target.data + page.dictionaryAt;
    return readIndices(reader, present, page.dictionaryCount, [=](uint32_t index, uint32_t entry) {
      return store(index, dictionary + size_t{entry} * store.storedWidth, 1);
    });
  }

  DEVICE_FUNCTION StoreWide wideStore() const {
    return {target.as<uint64_t>(page.valuesAt), static_cast<uint32_t>(page.width / 8),
            static_cast<uint32_t>(page.storedWidth), page.stored == kBigEndian};
  }

  DEVICE_FUNCTION Problem readSpans(ByteReader reader) {
    const uint32_t origin = reader.data - source.data;
    if (page.encoding == kPlain)
      return readPlainTexts(reader, origin, page.storedWidth, present, spans()) ? kNone : kBadValues;
    if (page.encoding != kDeltaLengths && page.encoding != kDeltaPrefixes) return kBadEncoding;
    if (warp() > 0) return kNone;
    if (page.encoding == kDeltaLengths)
      return readLengthsAndBytes(reader, origin, present, spans()) ? kNone : kBadValues;
    PrefixedTexts texts{reader, present, spans()};
    if (!texts.readLengths()) return kBadValues;
    neededBytes = texts.bytes;
    if (neededBytes > static_cast<uint64_t>(page.roomBytes)) return kNeedsRoom;
    texts.write(source.data + page.roomAt, page.roomAt);
    return kNone;
  }

  // A text's value is the number of its span. Decimals and 16-bit floats may be stored as texts are.
  DEVICE_FUNCTION Problem storeSpans() const {
    for (uint32_t index = rank(); index < present; index += kTeam) {
      if (page.stored == kText) {
        target.as<uint32_t>(page.valuesAt)[index] = page.firstSpan + index;
        continue;
      }
      const Span span = spans()[index];
      if (!span.isWithin(source.size) || (page.storedWidth > 0 && span.length != page.storedWidth))
        return kBadValues;
      uint8_t* const value = target.data + page.valuesAt + index * page.width;
      if (page.stored == kLittleEndian) {
        memcpy(value, source.data + span.from, page.width);
      } else if (wideStore().convert(reinterpret_cast<uint64_t*>(value), source.data + span.from, 1,
                                     span.length)) {
        return kTooLarge;
      }
    }
    return kNone;
  }

  const Page& page;
  const Memory<uint8_t> source, target;
  const uint32_t count;
  uint32_t present;
  uint64_t neededBytes = 0;
};

struct DecodePages {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    // In registers it would leave room for few teams.
    TEAM_SHARED Page page;
    if (rank() == 0) page = pages[index];
    syncTeam();
    PageDecoder decoder(page, source, target);
    const Problem problem = decoder.decode();
    if (rank() > 0) return;
    out[2 * index] = problem;
    out[2 * index + 1] = decoder.detail(problem);
  }

  Table<Page> pages;
  Memory<uint8_t> source, target;
  double* out;
};

}  // namespace

template <typename T>
void DecodePagesKernel<T>::run(const wd::Call& call) const {
  forEachTeam(wd::Workspace(call), pages.extent(0),
              DecodePages{{pages.data}, Memory(source), Memory(target), out.data});
}
