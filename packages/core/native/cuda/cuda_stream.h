#pragma once

#include "backend/clean_up.h"
#include "cuda/cuda_device.h"
#include "cuda/cuda_event.h"
#include "support/failure.h"

namespace warpdock {

class CudaStream final : public Stream {
 public:
  explicit CudaStream(CudaDevice& device) : device_(device) {
    WARPDOCK_CALL(device, cuStreamCreate, &handle_, cu::kStreamNonBlocking);
  }
  ~CudaStream() override {
    device_.forget(*this);
    cleanUp(device_, [&] { device_.api.cuStreamDestroy(handle_); });
  }

  void copy(void* to, const void* from, size_t bytes) override {
    WARPDOCK_CALL(device_, cuMemcpyAsync, addressOf(to), addressOf(from), bytes, handle_);
  }
  void copyFromPeer(void* to, Device& peer, const void* from, size_t bytes) override {
    if (&peer == &device_) return copy(to, from, bytes);
    WARPDOCK_CALL(device_, cuMemcpyPeerAsync, addressOf(to), device_.context, addressOf(from),
                  static_cast<CudaDevice&>(peer).context, bytes, handle_);
  }
  void launch(const Launch& launch) override {
    try {
      launch.run(handle_);
    } catch (const Failure&) {
      // The kernel may only have met the fault of an earlier one, which the query then reports.
      isIdle();
      throw;
    }
  }
  void record(Event& event) override {
    WARPDOCK_CALL(device_, cuEventRecord, CudaEvent::handleOf(event), handle_);
  }
  void follow(Event& event) override {
    WARPDOCK_CALL(device_, cuStreamWaitEvent, handle_, CudaEvent::handleOf(event), 0);
  }
  bool isIdle() override { return device_.checkReady(device_.api.cuStreamQuery(handle_), "cuStreamQuery"); }
  void synchronize() override { WARPDOCK_CALL(device_, cuStreamSynchronize, handle_); }

  static cu::Stream handleOf(Stream& stream) { return static_cast<CudaStream&>(stream).handle_; }

 private:
  CudaDevice& device_;
  cu::Stream handle_ = nullptr;
};

}  // namespace warpdock
