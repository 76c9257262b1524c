// Converts between the host's form of an array and the device's.
#pragma once

#include <cstddef>

namespace warpdock {

// How the host holds what the device holds as 16-bit floats. src/native/addon.ts has the same values.
enum class Codec { Bytes, Float16AsFloat32, Float16AsFloat64, Bfloat16AsFloat32, Bfloat16AsFloat64 };

// Host bytes for each byte on the device.
size_t expansionOf(Codec codec);

// In both, `bytes` counts the device's side.
void encode(Codec codec, void* device, const void* host, size_t bytes);
void decode(Codec codec, void* host, const void* device, size_t bytes);

}  // namespace warpdock
