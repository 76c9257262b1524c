#pragma once

#include "cuda/cuda_stream.h"

namespace warpdock {

// A private driver pool. It keeps the default of giving freed memory back at each synchronisation,
// because the caching happens above it.
class CudaPool final : public Pool {
 public:
  explicit CudaPool(CudaDevice& device) : device_(device) {
    cu::PoolProperties properties{};
    properties.allocationType = cu::kAllocationPinned;
    properties.locationType = cu::kLocationDevice;
    properties.locationId = device.handle;
    WARPDOCK_CALL(device, cuMemPoolCreate, &handle_, &properties);
  }
  ~CudaPool() override {
    cleanUp(device_, [&] { device_.api.cuMemPoolDestroy(handle_); });
  }

  void* allocate(Stream& stream, size_t bytes) override {
    cu::Address address = 0;
    const cu::Result result =
        device_.api.cuMemAllocFromPoolAsync(&address, bytes, handle_, CudaStream::handleOf(stream));
    if (result == cu::kOutOfMemory) return nullptr;
    device_.check(result, "cuMemAllocFromPoolAsync");
    return reinterpret_cast<void*>(address);
  }
  void free(Stream& stream, void* address, size_t) override {
    WARPDOCK_CALL(device_, cuMemFreeAsync, addressOf(address), CudaStream::handleOf(stream));
  }
  void trim() override { WARPDOCK_CALL(device_, cuMemPoolTrimTo, handle_, 0); }
  void openTo(Device& other) override {
    auto& peer = static_cast<CudaDevice&>(other);
    const Bound bound(device_);
    if (!device_.openTo(peer)) return;
    const cu::PoolAccess access{cu::kLocationDevice, peer.handle, cu::kAccessReadWrite};
    // If this fails, copies still work, through the host.
    device_.api.cuMemPoolSetAccess(handle_, &access, 1);
  }

 private:
  CudaDevice& device_;
  cu::MemoryPool handle_ = nullptr;
};

}  // namespace warpdock
