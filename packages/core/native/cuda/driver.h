// libcuda, loaded at run time.
#pragma once

#include <string>

#include "cuda/api.h"

namespace warpdock {

enum class DriverState { Ready, Missing, NoDevice, TooOld, Broken };

struct Driver : cu::Api {
  static constexpr int kLeastVersion = 12000;

  DriverState state = DriverState::Missing;
  std::string detail;  // Why the state isn't Ready.
  int version = 0;
  int deviceCount = 0;

  std::string describe(cu::Result result, const char* call) const;
  // For calls made before there is a context to lose.
  void check(cu::Result result, const char* call) const;
};

// Loads and initialises the driver at the first call.
const Driver& driver();

}  // namespace warpdock
