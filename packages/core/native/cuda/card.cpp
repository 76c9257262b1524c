#include "cuda/card.h"

#include <cstdlib>

#include "cuda/driver.h"

namespace warpdock {

namespace {

// So that the tests can take an older card's code paths, and be held to its limits, on a later one.
void imitateOlderCard(wd_device& device) {
  const char* const variable = std::getenv("WARPDOCK_IMITATE_SM");
  const int capability = variable ? std::atoi(variable) : 0;
  if ((capability != 75 && capability != 86) || capability > device.compute_capability) return;
  device.compute_capability = capability;
  device.threads_per_processor = capability == 75 ? 1024 : 1536;
  device.shared_memory_per_block = (capability == 75 ? 64 : 99) * 1024;
}

}  // namespace

Card describeCard(int index) {
  const Driver& api = driver();
  Card card{};
  api.check(api.cuDeviceGet(&card.handle, index), "cuDeviceGet");
  char name[256] = {};
  api.check(api.cuDeviceGetName(name, sizeof name - 1, card.handle), "cuDeviceGetName");
  card.name = name;
  api.check(api.cuDeviceGetUuid(&card.uuid, card.handle), "cuDeviceGetUuid");
  api.check(api.cuDeviceTotalMem(&card.memory, card.handle), "cuDeviceTotalMem");
  const auto attribute = [&](int which) {
    int value = 0;
    api.check(api.cuDeviceGetAttribute(&value, which, card.handle), "cuDeviceGetAttribute");
    return value;
  };
  card.hasMemoryPools = attribute(cu::kMemoryPoolsSupported) != 0;
  card.properties = {sizeof(wd_device),
                     WD_BACKEND_CUDA,
                     index,
                     attribute(cu::kCapabilityMajor) * 10 + attribute(cu::kCapabilityMinor),
                     attribute(cu::kMultiprocessorCount),
                     attribute(cu::kThreadsPerMultiprocessor),
                     attribute(cu::kSharedMemoryOptIn)};
  imitateOlderCard(card.properties);
  return card;
}

}  // namespace warpdock
