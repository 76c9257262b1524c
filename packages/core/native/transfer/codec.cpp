#include "transfer/codec.h"

#include <cstdint>
#include <warpdock/half.hpp>

#include "support/host_copy.h"

namespace warpdock {
namespace {

template <typename To, typename From, To (*convert)(From)>
void convertAll(void* to, const void* from, size_t deviceBytes) {
  inParts(deviceBytes, [=](size_t offset, size_t size) {
    const size_t end = (offset + size) / sizeof(uint16_t);
    for (size_t i = offset / sizeof(uint16_t); i < end; ++i) {
      static_cast<To*>(to)[i] = convert(static_cast<const From*>(from)[i]);
    }
  });
}

}  // namespace

size_t expansionOf(Codec codec) {
  if (codec == Codec::Bytes) return 1;
  return codec == Codec::Float16AsFloat32 || codec == Codec::Bfloat16AsFloat32 ? 2 : 4;
}

void encode(Codec codec, void* device, const void* host, size_t bytes) {
  using namespace wd::half;
  switch (codec) {
    case Codec::Bytes: return copyOnHost(device, host, bytes);
    case Codec::Float16AsFloat32: return convertAll<uint16_t, float, toFloat16>(device, host, bytes);
    case Codec::Float16AsFloat64: return convertAll<uint16_t, double, toFloat16>(device, host, bytes);
    case Codec::Bfloat16AsFloat32: return convertAll<uint16_t, float, toBfloat16>(device, host, bytes);
    case Codec::Bfloat16AsFloat64: return convertAll<uint16_t, double, toBfloat16>(device, host, bytes);
  }
}

void decode(Codec codec, void* host, const void* device, size_t bytes) {
  using namespace wd::half;
  if (codec == Codec::Float16AsFloat32) return convertAll<float, uint16_t, fromFloat16>(host, device, bytes);
  if (codec == Codec::Bfloat16AsFloat32)
    return convertAll<float, uint16_t, fromBfloat16>(host, device, bytes);
  copyOnHost(host, device, bytes);
}

}  // namespace warpdock
