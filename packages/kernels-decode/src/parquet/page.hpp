// What decode-pages.ts describes.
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

struct Page {
  int64_t from, bytes, count, encoding, repetitionBytes, definitionBytes;
  int64_t stored, storedWidth, width, filler, maxDefinition, itemDefinition;
  int64_t dictionaryAt, dictionaryCount, valuesAt, entriesAt, spansAt, firstSpan, roomAt, roomBytes;
};
