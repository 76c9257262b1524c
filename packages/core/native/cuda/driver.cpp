#include "cuda/driver.h"

#include <dlfcn.h>

#include "support/failure.h"
#include "support/shutdown.h"

namespace warpdock {
namespace {

// Returns the first required symbol that the library lacks, or null.
const char* resolveSymbols(void* library, cu::Api& api) {
  const char* missing = nullptr;
#define X(name, suffix, version, parameters)                                      \
  api.name = reinterpret_cast<decltype(api.name)>(dlsym(library, #name #suffix)); \
  if (!api.name && !missing) missing = #name #suffix;
  WARPDOCK_CUDA_FUNCTIONS(X)
  const char* const required = missing;
  WARPDOCK_CUDA_RECENT_FUNCTIONS(X)
#undef X
  return required;
}

DriverState start(Driver& driver) {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    driver.detail = dlerror();
    const bool absent = driver.detail.rfind("libcuda.so.1: cannot open shared object file: No such", 0) == 0;
    return absent ? DriverState::Missing : DriverState::Broken;
  }
  const char* missing = resolveSymbols(library, driver);
  if (driver.cuDriverGetVersion) driver.cuDriverGetVersion(&driver.version);
  if (driver.cuInit) {
    const cu::Result result = driver.cuInit(0);
    if (result != cu::kSuccess) driver.detail = driver.describe(result, "cuInit");
    if (result == cu::kNoDevice) return DriverState::NoDevice;
    if (result == cu::kStubLibrary) return DriverState::Missing;
    if (result != cu::kSuccess) return DriverState::Broken;
    watchForExit();
  }
  if (driver.version > 0 && driver.version < Driver::kLeastVersion) return DriverState::TooOld;
  if (missing) {
    driver.detail = std::string("libcuda.so.1 has no ") + missing;
    return DriverState::Broken;
  }
  if (const cu::Result result = driver.cuDeviceGetCount(&driver.deviceCount)) {
    driver.detail = driver.describe(result, "cuDeviceGetCount");
    return DriverState::Broken;
  }
  return driver.deviceCount > 0 ? DriverState::Ready : DriverState::NoDevice;
}

}  // namespace

std::string Driver::describe(cu::Result result, const char* call) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (cuGetErrorName) cuGetErrorName(result, &name);
  if (cuGetErrorString) cuGetErrorString(result, &text);
  return std::string(call) + " returned " + (name ? name : "error " + std::to_string(result)) +
         (text ? std::string(" (") + text + ")" : "");
}

void Driver::check(cu::Result result, const char* call) const {
  if (result == cu::kSuccess) return;
  throw Failure(result == cu::kOutOfMemory ? Reason::OutOfMemory : Reason::Driver, describe(result, call));
}

const Driver& driver() {
  static const Driver& instance = []() -> Driver& {
    Driver& started = *new Driver;
    started.state = start(started);
    return started;
  }();
  return instance;
}

}  // namespace warpdock
