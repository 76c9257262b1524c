// As much of Thrift's compact protocol as a page's header needs.
#pragma once

#include "../bytes.hpp"

namespace thrift {

enum Type {
  kStop,
  kTrue,
  kFalse,
  kByte,
  kInt16,
  kInt32,
  kInt64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct
};

struct Field {
  int64_t id;
  int type;
};

DEVICE_FUNCTION Field nextField(ByteReader& reader, int64_t lastId) {
  const uint8_t header = reader.byte();
  if ((header & 15) == kStop) return {0, kStop};
  return {header >> 4 ? lastId + (header >> 4) : static_cast<int16_t>(reader.zigzag()), header & 15};
}

// No header has lists or maps. Says whether the type is one that a header may have.
DEVICE_FUNCTION bool skipValue(ByteReader& reader, int type) {
  for (int depth = 0;; type = nextField(reader, 0).type) {
    if (type == kStruct || type == kStop) {
      depth += type == kStruct ? 1 : -1;
    } else if (type == kByte || type == kDouble) {
      reader.skip(type == kByte ? 1 : 8);
    } else if (type >= kInt16 && type <= kInt64) {
      reader.varint();
    } else if (type == kBinary) {
      reader.skip(reader.varint());
    } else if (type != kTrue && type != kFalse) {
      return false;
    }
    if (depth == 0) return true;
  }
}

// Calls onNumber(id, value) for each integer and boolean, and onStruct(id) for each struct, which it must
// read.
template <typename OnNumber, typename OnStruct>
DEVICE_FUNCTION bool readStruct(ByteReader& reader, OnNumber onNumber, OnStruct onStruct) {
  for (Field field = nextField(reader, 0); field.type != kStop; field = nextField(reader, field.id)) {
    if (field.type == kTrue || field.type == kFalse) {
      onNumber(field.id, field.type == kTrue);
    } else if (field.type == kInt32) {
      onNumber(field.id, reader.zigzag());
    } else if (!(field.type == kStruct ? onStruct(field.id) : skipValue(reader, field.type))) {
      return false;
    }
  }
  return true;
}

}  // namespace thrift
