#pragma once

#include "backend/backend.h"
#include "support/shutdown.h"

namespace warpdock {

// Runs a step that gives something back, and never throws. On a lost device or during exit the step is
// skipped: a leak beats handing the driver a dead handle.
template <typename Step>
void cleanUp(Device& device, Step&& step) noexcept {
  const ExitGuard guard;
  if (!guard.mayProceed() || device.isLost()) return;
  try {
    const Bound bound(device);
    step();
  } catch (const std::exception&) {
    // A fault has been recorded on the device, and anything else only leaks.
  }
}

}  // namespace warpdock
