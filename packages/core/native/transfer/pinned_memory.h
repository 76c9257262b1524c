#pragma once

#include "backend/backend.h"

namespace warpdock {

// The memory behind a pinned array. JavaScript and each queued copy hold a count on it.
class PinnedMemory {
 public:
  PinnedMemory(Device& device, size_t bytes);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  Device& device;
  const size_t bytes;
  char* const data;
};

}  // namespace warpdock
