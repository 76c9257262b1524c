#include "addon/binding.h"
#include "cuda/card.h"
#include "cuda/driver.h"

namespace warpdock {
namespace {

Napi::Object startDriver(const Call& call) {
  // In the order of DriverState.
  static constexpr const char* kStates[] = {"ready", "missing", "no-device", "too-old", "broken"};
  const Driver& started = driver();
  Napi::Object result = Napi::Object::New(call.env);
  result["state"] = kStates[static_cast<int>(started.state)];
  result["detail"] = started.detail;
  result["version"] = started.version;
  result["leastVersion"] = Driver::kLeastVersion;
  result["deviceCount"] = started.state == DriverState::Ready ? started.deviceCount : 0;
  return result;
}

// card(index)
Napi::Object card(const Call& call) {
  const Card card = describeCard(static_cast<int>(call.size(0)));
  Napi::Object result = Napi::Object::New(call.env);
  result["name"] = card.name;
  result["uuid"] = Napi::Buffer<unsigned char>::Copy(call.env, card.uuid.bytes, sizeof card.uuid.bytes);
  result["memory"] = static_cast<double>(card.memory);
  result["computeCapability"] = card.properties.compute_capability;
  return result;
}

}  // namespace

void exportDevices(Exports& exports) {
  exports.add<startDriver>("startDriver");
  exports.add<card>("card");
}

}  // namespace warpdock
