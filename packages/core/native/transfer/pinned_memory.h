#pragma once

#include "backend/backend.h"
#include "support/failure.h"
#include "support/serial_queue.h"

namespace warpdock {

// The memory behind a pinned array. JavaScript and each queued copy hold a count on it.
class PinnedMemory {
 public:
  PinnedMemory(Device& device, size_t bytes)
      : device(device), bytes(bytes), data(static_cast<char*>(device.allocateHost(bytes))) {
    if (!data) throw Failure(Reason::OutOfMemory, "could not page-lock " + std::to_string(bytes) + " bytes");
  }
  ~PinnedMemory() {
    // Freeing waits for the whole card, which the JavaScript thread must not.
    static SerialQueue& background = *new SerialQueue;
    background.push([&device = device, data = data, bytes = bytes] { device.freeHost(data, bytes); });
  }
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  Device& device;
  const size_t bytes;
  char* const data;
};

}  // namespace warpdock
