#include "transfer/pinned_memory.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "support/failure.h"
#include "support/serial_queue.h"

namespace warpdock {
namespace {

constexpr auto kSweepInterval = std::chrono::milliseconds(20);
// Beyond this, memory is freed even at the cost of a stall.
constexpr size_t kMostRetiredBytes = size_t{1} << 30;

// Freeing page-locked memory waits for the whole card, and holds up other driver calls and the process's
// exit meanwhile. So it waits here, ready for reuse, until the card is idle.
class Retired {
 public:
  static Retired& instance() {
    static Retired& retired = *new Retired;
    return retired;
  }

  void add(Device& device, char* data, size_t bytes) {
    const std::lock_guard lock(mutex_);
    entries_.push_back({&device, data, bytes});
    bytes_ += bytes;
    if (isSweeping_) return;
    isSweeping_ = true;
    sweeper_.push([this] { sweep(); });
  }

  char* reuse(Device& device, size_t bytes) {
    const auto entry =
        take([&](const Entry& entry) { return entry.device == &device && entry.bytes == bytes; });
    return entry ? entry->data : nullptr;
  }

 private:
  struct Entry {
    Device* device;
    char* data;
    size_t bytes;
  };

  template <typename Predicate>
  std::optional<Entry> take(Predicate isWanted) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), isWanted);
    if (found == entries_.rend()) return std::nullopt;
    const Entry entry = *found;
    entries_.erase(std::next(found).base());
    bytes_ -= entry.bytes;
    return entry;
  }

  void sweep() {
    for (;;) {
      std::this_thread::sleep_for(kSweepInterval);
      Device* busy = nullptr;
      const auto isDue = [&](const Entry& entry) {
        if (bytes_ > kMostRetiredBytes) return true;
        if (entry.device != busy && entry.device->wouldFreeingWait()) busy = entry.device;
        return entry.device != busy;
      };
      while (const auto entry = take(isDue)) entry->device->freeHost(entry->data, entry->bytes);
      const std::lock_guard lock(mutex_);
      isSweeping_ = !entries_.empty();
      if (!isSweeping_) return;
    }
  }

  std::mutex mutex_;
  std::vector<Entry> entries_;
  size_t bytes_ = 0;
  bool isSweeping_ = false;
  SerialQueue sweeper_;
};

char* obtain(Device& device, size_t bytes) {
  if (char* reused = Retired::instance().reuse(device, bytes)) return reused;
  if (void* fresh = device.allocateHost(bytes)) return static_cast<char*>(fresh);
  throw Failure(Reason::OutOfMemory, "could not page-lock " + std::to_string(bytes) + " bytes");
}

}  // namespace

PinnedMemory::PinnedMemory(Device& device, size_t bytes)
    : device(device), bytes(bytes), data(obtain(device, bytes)) {}

PinnedMemory::~PinnedMemory() { Retired::instance().add(device, data, bytes); }

}  // namespace warpdock
