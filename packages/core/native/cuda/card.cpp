#include "cuda/card.h"

#include "cuda/driver.h"

namespace warpdock {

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
  return card;
}

}  // namespace warpdock
