#include "cpu/cpu_stream.h"

#include "support/host_copy.h"

namespace warpdock {
namespace {

// Back-pressure: a synchronous loop of calls waits here instead of filling host memory with tasks.
constexpr size_t kQueueCapacity = 4096;

}  // namespace

void Marker::reach() {
  {
    const std::lock_guard lock(mutex_);
    time_ = std::chrono::steady_clock::now();
    reached_ = true;
  }
  changed_.notify_all();
}

bool Marker::isReached() {
  const std::lock_guard lock(mutex_);
  return reached_;
}

std::chrono::steady_clock::time_point Marker::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return reached_; });
  return time_;
}

bool CpuEvent::isReached() {
  const bool reached = !marker || marker->isReached();
  device_.throwIfLost();
  return reached;
}

void CpuEvent::wait() {
  if (marker) marker->wait();
  device_.throwIfLost();
}

double CpuEvent::millisecondsSince(Event& start) {
  const auto elapsed = marker->wait() - static_cast<CpuEvent&>(start).marker->wait();
  return std::chrono::duration<double, std::milli>(elapsed).count();
}

CpuStream::CpuStream(Device& device) : device_(device), queue_(kQueueCapacity) {}

void CpuStream::copy(void* to, const void* from, size_t bytes) {
  runOrEnqueue(bytes, [=] { copyOnHost(to, from, bytes); });
}

void CpuStream::copyFromPeer(void* to, Device&, const void* from, size_t bytes) { copy(to, from, bytes); }

void CpuStream::launch(const Launch& launch) {
  enqueue([launch] { launch.run(nullptr); });
}

void CpuStream::record(Event& event) {
  auto& cpuEvent = static_cast<CpuEvent&>(event);
  // The last marker may have been reached long ago, so it can order work but not time it.
  if (!lastMarker_ || cpuEvent.use == EventUse::Timing) {
    auto marker = std::make_shared<Marker>();
    // Timed work shouldn't be charged for waking the thread.
    if (cpuEvent.use != EventUse::Timing && hasNoWork()) {
      marker->reach();
    } else {
      queue_.push([marker] { marker->reach(); });
    }
    lastMarker_ = std::move(marker);
  }
  cpuEvent.marker = lastMarker_;
}

void CpuStream::follow(Event& event) {
  if (auto marker = static_cast<CpuEvent&>(event).marker) enqueue([marker] { marker->wait(); });
}

bool CpuStream::hasNoWork() const { return (lastMarker_ && lastMarker_->isReached()) || queue_.isIdle(); }

bool CpuStream::isIdle() {
  const bool idle = hasNoWork();
  device_.throwIfLost();
  return idle;
}

void CpuStream::synchronize() {
  if (isIdle()) return;
  CpuEvent end(device_, EventUse::Ordering);
  record(end);
  end.wait();
}

}  // namespace warpdock
