// Copies between ordinary host memory and a device. Several threads fill or empty one staging piece while
// the bus moves another. The host memory is touched only until the call returns.
#pragma once

#include "transfer/codec.h"
#include "transfer/staging.h"

namespace warpdock {

// In both, `bytes` counts the device's side.
void upload(Staging& staging, Stream& stream, char* device, const char* host, size_t bytes, Codec codec);
void download(Staging& staging, Stream& stream, char* host, const char* device, size_t bytes, Codec codec);

}  // namespace warpdock
