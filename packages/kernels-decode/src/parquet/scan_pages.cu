// A chunk's headers can only be walked in order, so each stretch of a chunk has one thread.
#include <kernels/scanPages.hpp>

#include "header.hpp"
#include "thrift.hpp"

namespace {

// These are described in scan-pages.ts.
struct Stretch {
  int64_t from, bytes, values, firstHeader, room;
};

enum End { kEnough, kOutOfBytes, kDamaged, kMisplaced };

struct LevelEncodings {
  int64_t repetitions = kRle, definitions = kRle;
};

struct Totals {
  DEVICE_FUNCTION void add(const Header& header, LevelEncodings levels) {
    ++pages;
    bytes += header.bytes;
    room += roomFor(header);
    if (header.kind == kDictionary) {
      dictionaryValues = header.values;
      dictionaryBytes = header.bytes;
    } else {
      values += header.values;
      directValues += usesDictionary(header.encoding) ? 0 : header.values;
      prefixedValues += header.encoding == kDeltaPrefixes ? header.values : 0;
    }
    mostValues = std::max(mostValues, header.values);
    mostRatio = std::max(mostRatio, wd::divideUp(header.bytes, std::max<int64_t>(header.storedBytes, 1)));
    checksums += header.checksum >= 0;
    oddRepetitions += levels.repetitions != kRle;
    oddDefinitions += levels.definitions != kRle;
  }

  int64_t end, pages, bytes, room, values, directValues, prefixedValues, dictionaryValues, dictionaryBytes;
  int64_t mostValues, mostRatio, checksums, oddRepetitions, oddDefinitions;
};

// The numbers are the ids of the fields in parquet.thrift.
DEVICE_FUNCTION bool readHeader(ByteReader& reader, Header& header, LevelEncodings& levels) {
  const auto skipStruct = [&](int64_t) { return thrift::skipValue(reader, thrift::kStruct); };
  const auto readInner = [&](int64_t inner) {
    const bool isFirstVersion = inner == 5, isSecondVersion = inner == 8;
    if (!isFirstVersion && !isSecondVersion && inner != 7) return skipStruct(inner);
    const auto onNumber = [&](int64_t id, int64_t value) {
      if (id == 1) header.values = value;
      if (id == (isSecondVersion ? 4 : 2)) header.encoding = value;
      if (isFirstVersion && id == 3) levels.definitions = value;
      if (isFirstVersion && id == 4) levels.repetitions = value;
      if (isSecondVersion && id == 5) header.definitionBytes = value;
      if (isSecondVersion && id == 6) header.repetitionBytes = value;
      if (isSecondVersion && id == 7) header.isCompressed = value;
    };
    return thrift::readStruct(reader, onNumber, skipStruct);
  };
  const auto onNumber = [&](int64_t id, int64_t value) {
    if (id == 1) header.kind = value;
    if (id == 2) header.bytes = value;
    if (id == 3) header.storedBytes = value;
    if (id == 4) header.checksum = static_cast<uint32_t>(value);
  };
  return thrift::readStruct(reader, onNumber, readInner);
}

DEVICE_FUNCTION bool isSound(const Header& header) {
  const auto isCount = [](int64_t value) { return value >= 0 && value <= INT32_MAX; };
  const bool hasItsLevels =
      header.kind == kDataV2
          ? isCount(header.repetitionBytes) && isCount(header.definitionBytes) &&
                header.repetitionBytes + header.definitionBytes <= std::min(header.storedBytes, header.bytes)
          : header.repetitionBytes == -1 && header.definitionBytes == -1;
  return isCount(header.kind) && isCount(header.storedBytes) && isCount(header.bytes) &&
         isCount(header.values) && hasItsLevels;
}

struct ScanStretches {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    if (lane() > 0) return;
    const Stretch stretch = stretches[index];
    Totals totals{};
    const bool fits = source.has(stretch.from, stretch.bytes) && stretch.bytes <= UINT32_MAX &&
                      stretch.firstHeader >= 0 && stretch.firstHeader + stretch.room <= headerCount;
    totals.end = fits ? scan(stretch, totals) : kDamaged;
    storeRow(out, index, totals);
  }

  DEVICE_FUNCTION End scan(const Stretch& stretch, Totals& totals) const {
    ByteReader reader{source.data + stretch.from, static_cast<uint32_t>(stretch.bytes)};
    while (totals.values < stretch.values) {
      Header header;
      LevelEncodings levels;
      header.at = stretch.from + reader.at;
      const bool isRead = readHeader(reader, header, levels);
      if (reader.hasFailed) return kOutOfBytes;
      if (!isRead || !isSound(header)) return kDamaged;
      header.from = stretch.from + reader.at;
      reader.skip(header.storedBytes);
      if (reader.hasFailed) return kOutOfBytes;
      if (header.kind == kIndex) continue;
      if (header.kind > kDataV2 || (header.kind == kDictionary && totals.pages > 0)) return kMisplaced;
      if (totals.pages < stretch.room) storeRow(headers, stretch.firstHeader + totals.pages, header);
      totals.add(header, levels);
    }
    return kEnough;
  }

  Table<Stretch> stretches;
  Memory<const uint8_t> source;
  double* headers;
  int64_t headerCount;
  double* out;
};

}  // namespace

template <typename T>
void ScanPagesKernel<T>::run(const wd::Call& call) const {
  forEachWarp(wd::Workspace(call), stretches.extent(0),
              ScanStretches{{stretches.data}, Memory(source), headers.data, headers.extent(0), out.data});
}
