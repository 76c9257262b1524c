// A chunk's headers can only be walked in order, so each stretch of a chunk has one thread.
#include <kernels/scanPages.hpp>

#include "../tables.hpp"
#include "thrift.hpp"

namespace {

// These three are described in scan-pages.ts.
struct Stretch {
  int64_t from, bytes, values, firstHeader, room;
};

struct Header {
  double kind = -1, at, from, storedBytes = -1, bytes = -1, values = 0, encoding = 0;
  double repetitionBytes = -1, definitionBytes = -1, isCompressed = 1, checksum = -1;
  double repetitionEncoding = 3, definitionEncoding = 3;
};

enum End { kEnough, kOutOfBytes, kDamaged };

enum Kind { kData, kIndex, kDictionary, kDataV2 };

// The numbers are the ids of the fields in parquet.thrift.
DEVICE_FUNCTION bool readHeader(ByteReader& reader, Header& header) {
  const auto skipStruct = [&](int64_t) { return thrift::skipValue(reader, thrift::kStruct); };
  const auto readInner = [&](int64_t inner) {
    const bool isFirstVersion = inner == 5, isSecondVersion = inner == 8;
    if (!isFirstVersion && !isSecondVersion && inner != 7) return skipStruct(inner);
    const auto onNumber = [&](int64_t id, int64_t value) {
      if (id == 1) header.values = value;
      if (id == (isSecondVersion ? 4 : 2)) header.encoding = value;
      if (isFirstVersion && id == 3) header.definitionEncoding = value;
      if (isFirstVersion && id == 4) header.repetitionEncoding = value;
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
  const auto isCount = [](double value) { return value >= 0 && value <= INT32_MAX; };
  const double levels = header.repetitionBytes + header.definitionBytes;
  const bool hasItsLevels = header.kind == kDataV2
                                ? isCount(header.repetitionBytes) && isCount(header.definitionBytes) &&
                                      levels <= header.storedBytes && levels <= header.bytes
                                : header.repetitionBytes == -1 && header.definitionBytes == -1;
  return isCount(header.kind) && isCount(header.storedBytes) && isCount(header.bytes) &&
         isCount(header.values) && hasItsLevels;
}

struct ScanStretches {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    if (lane() > 0) return;
    const Stretch stretch = stretches[index];
    int64_t count = 0;
    const bool fits = source.has(stretch.from, stretch.bytes) && stretch.bytes <= UINT32_MAX &&
                      stretch.firstHeader >= 0 && stretch.firstHeader + stretch.room <= headerCount;
    out[2 * index + 1] = fits ? scan(stretch, count) : kDamaged;
    out[2 * index] = count;
  }

  DEVICE_FUNCTION End scan(const Stretch& stretch, int64_t& count) const {
    ByteReader reader{source.data + stretch.from, static_cast<uint32_t>(stretch.bytes)};
    for (double values = 0; values < stretch.values;) {
      Header header;
      header.at = stretch.from + reader.at;
      const bool isRead = readHeader(reader, header);
      if (reader.hasFailed) return kOutOfBytes;
      if (!isRead || !isSound(header)) return kDamaged;
      header.from = stretch.from + reader.at;
      reader.skip(header.storedBytes);
      if (reader.hasFailed) return kOutOfBytes;
      if (header.kind == kIndex) continue;
      if (count < stretch.room) headers[stretch.firstHeader + count] = header;
      ++count;
      if (header.kind != kDictionary) values += header.values;
    }
    return kEnough;
  }

  Table<Stretch> stretches;
  Memory<const uint8_t> source;
  Header* headers;
  int64_t headerCount;
  double* out;
};

}  // namespace

template <typename T>
void ScanPagesKernel<T>::run(const wd::Call& call) const {
  forEachWarp(wd::Workspace(call), stretches.extent(0),
              ScanStretches{{stretches.data},
                            Memory(source),
                            reinterpret_cast<Header*>(headers.data),
                            headers.extent(0),
                            out.data});
}
