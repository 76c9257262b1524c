#include <cstring>

#include "addon/binding.h"
#include "cuda/cuda_stream.h"
#include "cuda/foreign.h"
#include "cuda/plain_pool.h"

namespace warpdock {
namespace {

CudaDevice& cardOf(const Resource& resource) {
  auto* card = dynamic_cast<CudaDevice*>(&resource.session->device);
  if (!card) refuse("a card's function on the CPU");
  return *card;
}

uint64_t pointerAt(const Call& call, size_t position) {
  bool isExact = false;
  return call.info[position].As<Napi::BigInt>().Uint64Value(&isExact);
}

Napi::BigInt bigIntOf(const Call& call, const void* pointer) {
  return Napi::BigInt::New(call.env, reinterpret_cast<uint64_t>(pointer));
}

// Memory outside the pool. Its work must have ended before it is freed, since that isn't in stream order.
struct UnpooledMemory final : Memory {
  using Release = cu::Result (*)(cu::Address);

  UnpooledMemory(Session& session, cu::Address address, size_t bytes, Release release)
      : Memory(session, reinterpret_cast<void*>(address), bytes), release(release) {}

  void free(Stream&) override {
    if (release) cardOf(*this).check(release(addressOf(address)), "freeing shared memory");
  }

  const Release release;
};

// findAllocation(session, pointer): undefined if the driver doesn't know the pointer.
Napi::Value describeAllocation(const Call& call) {
  CudaDevice& device = cardOf(call.get<Session>(0));
  const Bound bound(device);
  const std::optional<Allocation> found = findAllocation(device, pointerAt(call, 1));
  if (!found) return call.env.Undefined();
  Napi::Object result = Napi::Object::New(call.env);
  result["base"] = Napi::BigInt::New(call.env, uint64_t{found->base});
  result["bytes"] = static_cast<double>(found->bytes);
  result["card"] = found->card;
  result["isHostMemory"] = found->isHostMemory;
  result["isOfAnotherContext"] = found->isOfAnotherContext;
  return result;
}

// borrow(session, base, bytes): a memory handle whose freeing does nothing.
double borrow(const Call& call) {
  return call.add<UnpooledMemory>(call.get<Session>(0), pointerAt(call, 1), call.size(2), nullptr);
}

// freeForeign(session, pointer): for memory from cudaMalloc or cuMemAlloc.
void freeForeign(const Call& call) {
  CudaDevice& device = cardOf(call.get<Session>(0));
  const Bound bound(device);
  WARPDOCK_CALL(device, cuMemFree, pointerAt(call, 1));
}

// allocateShareable(queue, bytes): 0 when there is no room. Pooled memory can't be exported.
double allocateShareable(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  CudaDevice& device = cardOf(queue);
  const Bound bound(device);
  const void* address = allocatePlain(device, call.size(1));
  if (!address) return 0;
  return call.add<UnpooledMemory>(*queue.session, addressOf(address), call.size(1), device.api.cuMemFree);
}

// exportMemory(memory)
Napi::Value exportMemory(const Call& call) {
  const Memory& memory = call.get<Memory>(0);
  CudaDevice& device = cardOf(memory);
  const Bound bound(device);
  cu::IpcHandle handle;
  WARPDOCK_CALL(device, cuIpcGetMemHandle, &handle, addressOf(memory.address));
  return Napi::Buffer<char>::Copy(call.env, handle.bytes, sizeof handle.bytes);
}

// importMemory(session, handleBytes)
double importMemory(const Call& call) {
  Session& session = call.get<Session>(0);
  CudaDevice& device = cardOf(session);
  const Bound bound(device);
  const HostBytes given = call.bytes(call.info[1]);
  cu::IpcHandle handle;
  requireWithin(0, sizeof handle, given.size);
  std::memcpy(&handle, given.data, sizeof handle);
  cu::Address address = 0;
  // Not `check`: a handle that the driver can't make sense of must not count as a fault.
  device.api.check(device.api.cuIpcOpenMemHandle(&address, handle, cu::kIpcLazyPeerAccess),
                   "cuIpcOpenMemHandle");
  cu::Address base = 0;
  size_t bytes = 0;
  WARPDOCK_CALL(device, cuMemGetAddressRange, &base, &bytes, address);
  return call.add<UnpooledMemory>(session, address, bytes - (address - base), device.api.cuIpcCloseMemHandle);
}

// sizeOf(memory)
double sizeOfMemory(const Call& call) { return static_cast<double>(call.get<Memory>(0).bytes); }

// enterForeignCode(queue)
Napi::Object enter(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  CudaDevice& device = cardOf(queue);
  Napi::Object result = Napi::Object::New(call.env);
  result["previous"] = bigIntOf(call, enterForeignCode(device, *queue.stream, *queue.progress));
  result["stream"] = bigIntOf(call, CudaStream::handleOf(*queue.stream));
  result["context"] = bigIntOf(call, device.context);
  return result;
}

// leaveForeignCode(queue, previous)
bool leave(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  return leaveForeignCode(cardOf(queue), *queue.stream, *queue.progress,
                          reinterpret_cast<cu::Context>(pointerAt(call, 1)));
}

}  // namespace

void exportInterop(Exports& exports) {
  exports.add<describeAllocation>("findAllocation");
  exports.add<borrow>("borrow");
  exports.add<freeForeign>("freeForeign");
  exports.add<allocateShareable>("allocateShareable");
  exports.add<exportMemory>("exportMemory");
  exports.add<importMemory>("importMemory");
  exports.add<sizeOfMemory>("sizeOf");
  exports.add<enter>("enterForeignCode");
  exports.add<leave>("leaveForeignCode");
}

}  // namespace warpdock
