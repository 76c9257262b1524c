// Memory and code that core doesn't own. Only a card has any of this; the device must be bound.
#pragma once

#include <optional>

#include "cuda/cuda_device.h"

namespace warpdock {

// The allocation around a pointer, as the driver knows it.
struct Allocation {
  cu::Address base;
  size_t bytes;
  int card;
  bool isHostMemory;
  bool isOfAnotherContext;
};

std::optional<Allocation> findAllocation(CudaDevice& device, cu::Address pointer);

// Makes the primary context current, and the legacy default stream follow `stream`. Returns the context
// that was current before. These two bind the device themselves.
cu::Context enterForeignCode(CudaDevice& device, Stream& stream, Event& progress);

// The reverse. False if the code left a context of its own current.
bool leaveForeignCode(CudaDevice& device, Stream& stream, Event& progress, cu::Context previous);

}  // namespace warpdock
