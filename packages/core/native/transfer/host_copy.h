// Copies within host memory, on several threads when they are large.
#pragma once

#include <cstddef>

namespace warpdock {

// How the host holds what the device holds as 16-bit floats. src/native/addon.ts has the same values.
enum class Codec { Bytes, Float16AsFloat32, Float16AsFloat64, Bfloat16AsFloat32, Bfloat16AsFloat64 };

// Host bytes for each byte on the device.
size_t expansionOf(Codec codec);

// In all three, `bytes` counts the device's side.
void copyOnHost(void* to, const void* from, size_t bytes);
void encode(Codec codec, void* device, const void* host, size_t bytes);
void decode(Codec codec, void* host, const void* device, size_t bytes);

// Fresh memory fills about five times faster in huge pages.
void preferHugePages(void* address, size_t bytes);

}  // namespace warpdock
