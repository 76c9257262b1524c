#pragma once

#include "backend/clean_up.h"
#include "cuda/cuda_device.h"

namespace warpdock {

class CudaEvent final : public Event {
 public:
  CudaEvent(CudaDevice& device, EventUse use) : device_(device) {
    const unsigned timing = use == EventUse::Timing ? 0 : cu::kEventDisableTiming;
    const unsigned sleeping = use == EventUse::Sleeping ? cu::kEventBlockingSync : 0;
    WARPDOCK_CALL(device, cuEventCreate, &handle_, timing | sleeping);
  }
  ~CudaEvent() override {
    cleanUp(device_, [&] { device_.api.cuEventDestroy(handle_); });
  }

  bool isReached() override { return device_.checkReady(device_.api.cuEventQuery(handle_), "cuEventQuery"); }
  void wait() override { WARPDOCK_CALL(device_, cuEventSynchronize, handle_); }
  double millisecondsSince(Event& start) override {
    float milliseconds = 0;
    WARPDOCK_CALL(device_, cuEventElapsedTime, &milliseconds, handleOf(start), handle_);
    return milliseconds;
  }

  static cu::Event handleOf(Event& event) { return static_cast<CudaEvent&>(event).handle_; }

 private:
  CudaDevice& device_;
  cu::Event handle_ = nullptr;
};

}  // namespace warpdock
