#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>

#include "backend/backend.h"
#include "support/serial_queue.h"

namespace warpdock {

// A point in a stream's work.
class Marker {
 public:
  void reach();
  bool isReached();
  // Returns when it was reached.
  std::chrono::steady_clock::time_point wait();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool reached_ = false;
  std::chrono::steady_clock::time_point time_;
};

class CpuEvent final : public Event {
 public:
  CpuEvent(Device& device, EventUse use) : use(use), device_(device) {}
  bool isReached() override;
  void wait() override;
  void sleepUntilReached() override { wait(); }
  double millisecondsSince(Event& start) override;

  const EventUse use;
  // Replaced at each recording, so that earlier waits keep their meaning, as on a card.
  std::shared_ptr<Marker> marker;

 private:
  Device& device_;
};

class CpuStream final : public Stream {
 public:
  explicit CpuStream(Device& device);
  void copy(void* to, const void* from, size_t bytes) override;
  void copyFromPeer(void* to, Device& peer, const void* from, size_t bytes) override;
  void launch(const Launch& launch) override;
  void record(Event& event) override;
  void follow(Event& event) override;
  bool isIdle() override;
  void synchronize() override;

  // A task that throws is a device fault: later work already depends on its results.
  template <typename Task>
  void enqueue(Task task) {
    lastMarker_ = nullptr;
    queue_.push([&device = device_, task = std::move(task)] {
      try {
        if (!device.isLost()) task();
      } catch (const std::exception& error) {
        device.lose(error.what());
      }
    });
  }

  // Copying or freeing a few bytes takes less time than waking the stream's thread.
  template <typename Task>
  void runOrEnqueue(size_t bytes, Task task) {
    if (bytes <= kFewBytes && hasNoWork() && !device_.isLost()) return task();
    enqueue(std::move(task));
  }

 private:
  static constexpr size_t kFewBytes = 64 * 1024;

  bool hasNoWork() const;

  Device& device_;
  SerialQueue queue_;
  std::shared_ptr<Marker> lastMarker_;  // Null once work has been queued behind it.
};

}  // namespace warpdock
