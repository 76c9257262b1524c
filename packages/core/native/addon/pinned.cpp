#include <cstring>

#include "addon/binding.h"

namespace warpdock {
namespace {

std::shared_ptr<PinnedMemory> pinnedMemoryOf(const Call& call, HostBytes host) {
  const PinnedArrays& arrays = *call.state.pinned;
  auto found = arrays.upper_bound(host.data);
  if (found == arrays.begin()) return nullptr;
  const std::shared_ptr<PinnedMemory>& memory = *(--found)->second;
  return host.data + host.size <= memory->data + memory->bytes ? memory : nullptr;
}

// allocatePinned(session, bytes)
Napi::ArrayBuffer allocatePinned(const Call& call) {
  Device& device = call.get<Session>(0).device;
  const Bound bound(device);
  const size_t bytes = call.size(1);
  const auto memory = std::make_shared<PinnedMemory>(device, std::max<size_t>(bytes, 1));
  std::memset(memory->data, 0, bytes);
  // JavaScript's count. It is emptied by disposal or by the finalizer, whichever is first.
  const auto count = std::make_shared<std::shared_ptr<PinnedMemory>>(memory);
  const auto finalize = [arrays = call.state.pinned, count](Napi::Env, void* data) {
    if (*count) arrays->erase(static_cast<char*>(data));
  };
  const Napi::ArrayBuffer buffer = Napi::ArrayBuffer::New(call.env, memory->data, bytes, finalize);
  (*call.state.pinned)[memory->data] = count;
  return buffer;
}

// freePinned(arrayBuffer). One that was detached by other means may live on elsewhere, and is left alone.
void freePinned(const Call& call) {
  Napi::ArrayBuffer buffer = call.info[0].As<Napi::ArrayBuffer>();
  PinnedArrays& arrays = *call.state.pinned;
  if (buffer.IsDetached()) return;
  const auto found = arrays.find(static_cast<char*>(buffer.Data()));
  if (found == arrays.end()) return;
  const std::shared_ptr<PinnedMemory> untilDetached = std::move(*found->second);
  arrays.erase(found);
  buffer.Detach();
}

// copyPinned(queue, memory, offset, array, toDevice): false, with nothing queued, if the array isn't
// page-locked for this backend.
bool copyPinned(const Call& call) {
  Queue& queue = call.get<Queue>(0);
  Device& device = queue.session->device;
  const HostBytes host = call.bytes(call.info[3]);
  const std::shared_ptr<PinnedMemory> memory = pinnedMemoryOf(call, host);
  if (!memory || memory->device.properties().backend != device.properties().backend) return false;
  const Bound bound(device);
  char* address = call.deviceRange(1, host.size);
  if (call.flag(4)) {
    queue.stream->copy(address, host.data, host.size);
  } else {
    queue.stream->copy(host.data, address, host.size);
  }
  whenDrained(queue, [memory](const std::optional<Failure>&) {});
  return true;
}

}  // namespace

void exportPinned(Exports& exports) {
  exports.add<allocatePinned>("allocatePinned");
  exports.add<freePinned>("freePinned");
  exports.add<copyPinned>("copyPinned");
}

}  // namespace warpdock
