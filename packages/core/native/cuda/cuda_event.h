#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "backend/clean_up.h"
#include "cuda/cuda_device.h"

namespace warpdock {

class CudaEvent final : public Event {
 public:
  CudaEvent(CudaDevice& device, EventUse use) : device_(device) {
    WARPDOCK_CALL(device, cuEventCreate, &handle_, use == EventUse::Timing ? 0 : cu::kEventDisableTiming);
  }
  ~CudaEvent() override {
    cleanUp(device_, [&] { device_.api.cuEventDestroy(handle_); });
  }

  bool isReached() override { return device_.checkReady(device_.api.cuEventQuery(handle_), "cuEventQuery"); }
  void wait() override { WARPDOCK_CALL(device_, cuEventSynchronize, handle_); }
  // Polls, with pauses that are a small part of the wait so far. A host callback is never run after a
  // fault; a blocking event wakes late, and 56 of them pending in one stream block the next call.
  void sleepUntilReached() override {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (!isReachedOrExiting()) {
      const std::chrono::nanoseconds age = std::chrono::steady_clock::now() - start;
      if (age < 200us) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(age / 64, 2ms));
      }
    }
  }
  double millisecondsSince(Event& start) override {
    float milliseconds = 0;
    WARPDOCK_CALL(device_, cuEventElapsedTime, &milliseconds, handleOf(start), handle_);
    return milliseconds;
  }

  static cu::Event handleOf(Event& event) { return static_cast<CudaEvent&>(event).handle_; }

 private:
  bool isReachedOrExiting() {
    const ExitGuard guard;
    if (!guard.mayProceed()) return true;
    const Bound bound(device_);
    return isReached();
  }

  CudaDevice& device_;
  cu::Event handle_ = nullptr;
};

}  // namespace warpdock
