#pragma once

#include "cuda/cuda_stream.h"

namespace warpdock {

// Null when the card has no room.
inline void* allocatePlain(CudaDevice& device, size_t bytes) {
  cu::Address address = 0;
  const cu::Result result = device.api.cuMemAlloc(&address, bytes);
  if (result == cu::kOutOfMemory) return nullptr;
  device.check(result, "cuMemAlloc");
  return reinterpret_cast<void*>(address);
}

// For a card whose driver has no memory pools, such as a fractional vGPU.
class PlainPool final : public Pool {
 public:
  explicit PlainPool(CudaDevice& device) : device_(device) {}

  void* allocate(Stream&, size_t bytes) override { return allocatePlain(device_, bytes); }
  // cuMemFree isn't in stream order, so this waits. The cache above the pool makes that rare.
  void free(Stream& stream, void* address, size_t) override {
    stream.synchronize();
    WARPDOCK_CALL(device_, cuMemFree, addressOf(address));
  }
  // Freed memory is already back with the driver.
  void trim() override {}
  void openTo(Device& peer) override {
    const Bound bound(device_);
    device_.openTo(static_cast<CudaDevice&>(peer));
  }

 private:
  CudaDevice& device_;
};

}  // namespace warpdock
