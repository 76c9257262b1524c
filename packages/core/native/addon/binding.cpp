#include "addon/binding.h"

namespace warpdock {

size_t Call::size(size_t position) const {
  const double value = number(position);
  if (!(value >= 0 && value <= 0x1p53)) refuse("a size out of range");
  return static_cast<size_t>(value);
}

HostBytes Call::bytes(Napi::Value typedArray) const {
  // In the order of napi_typedarray_type.
  static constexpr size_t kElementBytes[] = {1, 1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
  napi_typedarray_type type;
  size_t length = 0;
  void* data = nullptr;
  if (napi_get_typedarray_info(env, typedArray, &type, &length, &data, nullptr, nullptr) != napi_ok ||
      static_cast<size_t>(type) >= std::size(kElementBytes)) {
    refuse("not a typed array");
  }
  return {static_cast<char*>(data), length * kElementBytes[type]};
}

char* Call::deviceRange(size_t position, size_t bytes) const {
  const Memory& memory = get<Memory>(position);
  const size_t offset = size(position + 1);
  requireWithin(offset, bytes, memory.bytes);
  return memory.address + offset;
}

void throwToJavaScript(const Call& call, const Failure& failure) {
  const Napi::Env env = call.env;
  napi_throw(env, call.state.createError.Call({Napi::Number::New(env, static_cast<int>(failure.reason)),
                                               Napi::String::New(env, failure.what()),
                                               Napi::Number::New(env, failure.device)}));
}

}  // namespace warpdock
