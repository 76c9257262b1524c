#include "cuda/foreign.h"

#include "cuda/cuda_stream.h"

namespace warpdock {
namespace {

// CU_STREAM_LEGACY. Most libraries launch on it, and our non-blocking streams don't wait for it.
const cu::Stream kLegacyStream = reinterpret_cast<cu::Stream>(1);

}  // namespace

std::optional<Allocation> findAllocation(CudaDevice& device, cu::Address pointer) {
  cu::Context owner = nullptr;
  unsigned memoryType = 0;
  Allocation found{};
  int attributes[] = {cu::kPointerContext, cu::kPointerMemoryType, cu::kPointerDevice};
  void* answers[] = {&owner, &memoryType, &found.card};
  WARPDOCK_CALL(device, cuPointerGetAttributes, 3, attributes, answers, pointer);
  if (memoryType == 0) return std::nullopt;
  found.isHostMemory = memoryType == cu::kMemoryHost;
  // Pooled memory belongs to a card, and to no context.
  found.isOfAnotherContext = owner && owner != device.context;
  const bool hasRange = device.api.cuMemGetAddressRange(&found.base, &found.bytes, pointer) == cu::kSuccess;
  if (!hasRange && !found.isHostMemory && !found.isOfAnotherContext) return std::nullopt;
  return found;
}

cu::Context enterForeignCode(CudaDevice& device, Stream& stream, Event& progress) {
  {
    const Bound bound(device);
    stream.record(progress);
    WARPDOCK_CALL(device, cuStreamWaitEvent, kLegacyStream, CudaEvent::handleOf(progress), 0);
  }
  cu::Context previous = nullptr;
  WARPDOCK_CALL(device, cuCtxGetCurrent, &previous);
  WARPDOCK_CALL(device, cuCtxSetCurrent, device.context);
  return previous;
}

bool leaveForeignCode(CudaDevice& device, Stream& stream, Event& progress, cu::Context previous) {
  cu::Context left = nullptr;
  WARPDOCK_CALL(device, cuCtxGetCurrent, &left);
  // A failure means a reset, which binding reports better.
  device.api.cuCtxSetCurrent(previous);
  const Bound bound(device);
  WARPDOCK_CALL(device, cuEventRecord, CudaEvent::handleOf(progress), kLegacyStream);
  stream.follow(progress);
  return !left || left == device.context;
}

}  // namespace warpdock
