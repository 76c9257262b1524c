// A page of Parquet, once it is unpacked. The enums are those of decode-pages.ts.
#pragma once

#include "../tables.hpp"

enum Encoding {
  kPlain,
  kPlainDictionary = 2,
  kRle,
  kDeltas = 5,
  kDeltaLengths,
  kDeltaPrefixes,
  kRleDictionary,
  kSplitBytes
};

enum Stored { kBits, kLittleEndian, kNarrowInteger, kBigEndian, kInt96, kText };

enum Problem { kNone, kOutside, kBadLevels, kBadValues, kBadIndex, kBadEncoding, kTooLarge, kNeedsRoom };

// The flags of an entry. Outside a list it can only have the first, so there they are a column's `valid`.
enum Entry : uint8_t { kIsValue = 1, kStartsRow = 2, kIsItem = 4, kHasList = 8 };

// Places that end in "At" count bytes of the target, except for these:
// - `dictionaryAt` is in the source if the values have a fixed width. For texts, it is the number of the
// first entry's span.
// - `roomAt` is spare memory in the source, where texts that share prefixes are put together.
//
// Each of the `count` entries gets a value and, if there are levels, a byte of flags. Values of varying width
// also get a span, which is numbered from `firstSpan` on.
struct Page {
  int64_t from, bytes, count, encoding, repetitionBytes, definitionBytes;
  int64_t stored, storedWidth, width, filler, maxDefinition, itemDefinition;
  int64_t dictionaryAt, dictionaryCount, valuesAt, entriesAt, spansAt, firstSpan, roomAt, roomBytes;
};

DEVICE_FUNCTION bool usesDictionary(int64_t encoding) {
  return encoding == kPlainDictionary || encoding == kRleDictionary;
}

// Decimals may be stored as texts are.
DEVICE_FUNCTION bool isOfAnyLength(const Page& page) {
  return page.stored == kBigEndian && page.storedWidth == 0;
}

DEVICE_FUNCTION bool hasSpans(const Page& page) {
  return !usesDictionary(page.encoding) &&
         (page.stored == kText || page.encoding == kDeltaPrefixes || isOfAnyLength(page));
}
