#include "backend/backend.h"

#include "support/failure.h"

namespace warpdock {

void Device::lose(const std::string& cause) {
  std::call_once(firstLoss_, [&] {
    cause_ = cause;
    lost_ = true;
  });
}

void Device::throwIfLost() const {
  if (!lost_) return;
  throw Failure(Reason::Lost, cause_, properties_.backend == WD_BACKEND_CUDA ? properties_.index : -1);
}

}  // namespace warpdock
