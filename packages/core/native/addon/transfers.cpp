#include <future>

#include "addon/binding.h"
#include "support/host_copy.h"
#include "support/shutdown.h"
#include "transfer/file_ranges.h"
#include "transfer/transfer.h"

namespace warpdock {
namespace {

Codec codecAt(const Call& call, size_t position) { return static_cast<Codec>(call.size(position)); }

// The host's side of `bytes` device bytes, given as a typed array followed by an offset in device bytes.
char* hostRange(const Call& call, size_t position, size_t bytes, Codec codec) {
  const HostBytes host = call.bytes(call.info[position]);
  const size_t offset = call.size(position + 1) * expansionOf(codec);
  requireWithin(offset, bytes * expansionOf(codec), host.size);
  return host.data + offset;
}

// upload(queue, memory, offset, bytes, codec, array, arrayOffset)
void uploadArray(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  const size_t bytes = call.size(3);
  const Codec codec = codecAt(call, 4);
  upload(queue.session->staging, *queue.stream, call.deviceRange(1, bytes), hostRange(call, 5, bytes, codec),
         bytes, codec);
}

// download(queue, memory, offset, bytes, codec, array, arrayOffset)
void downloadArray(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  const size_t bytes = call.size(3);
  const Codec codec = codecAt(call, 4);
  download(queue.session->staging, *queue.stream, hostRange(call, 5, bytes, codec),
           call.deviceRange(1, bytes), bytes, codec);
}

// stage(queue, memory, offset, bytes): queues a copy into a staging piece; 0 when none is free.
double stage(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  const size_t bytes = call.size(3);
  requireWithin(0, bytes, Staging::kLargestPiece);
  const char* source = call.deviceRange(1, bytes);
  Staging::Lease piece = queue.session->staging.lease(bytes, Staging::Need::ToKeep);
  if (!piece) return 0;
  queue.stream->copy(piece->data, source, bytes);
  piece->usedBy(*queue.stream);
  return call.add<StagedPiece>(*queue.session, std::move(piece), bytes);
}

// unstage(piece, codec, array, arrayOffset)
void unstage(const Call& call) {
  const auto staged = call.state.handles.take<StagedPiece>(call.number(0));
  const Bound bound(staged->session->device);
  staged->piece->awaitLastUse();
  const Codec codec = codecAt(call, 1);
  decode(codec, hostRange(call, 2, staged->bytes, codec), staged->piece->data, staged->bytes);
}

// dropStaged(piece)
void dropStaged(const Call& call) { call.state.handles.take<StagedPiece>(call.number(0)); }

// copy(queue, to, toOffset, from, fromOffset, bytes): within one backend.
void copy(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  Session &target = *queue.session, &source = *call.get<Memory>(3).session;
  source.openTo(target.device);
  target.openTo(source.device);
  const Bound bound(target.device);
  const size_t bytes = call.size(5);
  queue.stream->copyFromPeer(call.deviceRange(1, bytes), source.device, call.deviceRange(3, bytes), bytes);
}

// copyAcrossBackends(cardQueue, to, toOffset, from, fromOffset, bytes): the CPU's memory must be at rest.
void copyAcrossBackends(const Call& call) {
  const Queue& queue = call.get<Queue>(0);
  const Bound bound(queue.session->device);
  const size_t bytes = call.size(5);
  const auto transfer = call.get<Memory>(1).session == queue.session ? upload : download;
  transfer(queue.session->staging, *queue.stream, call.deviceRange(1, bytes), call.deviceRange(3, bytes),
           bytes, Codec::Bytes);
}

// Runs `work` on the queue's waiter once the queue is idle, and then reports on the ticket.
void runInBackground(Queue& queue, std::shared_ptr<Notifier> notifier, double ticket,
                     std::function<void()> work) {
  whenDrained(queue, [notifier, ticket, work = std::move(work)](std::optional<Failure> failure) {
    try {
      if (!failure) work();
    } catch (const Failure& thrown) {
      failure = thrown;
    } catch (const std::exception& error) {
      failure = Failure(Reason::OutOfMemory, error.what());
    }
    notifier->notify(ticket, std::move(failure));
  });
}

// readFileRanges(queue, memory, offset, ranges, ticket): each range is a descriptor, a position and a length.
void startReadingFiles(const Call& call) {
  Queue& queue = call.get<Queue>(0);
  Device& device = queue.session->device;
  const Bound bound(device);
  const auto numbers = call.info[3].As<Napi::Float64Array>();
  std::vector<FileRange> ranges;
  size_t bytes = 0;
  for (size_t at = 0; at + 3 <= numbers.ElementLength(); at += 3) {
    ranges.push_back({static_cast<int>(numbers[at]), static_cast<uint64_t>(numbers[at + 1]),
                      static_cast<size_t>(numbers[at + 2])});
    bytes += ranges.back().bytes;
  }
  runInBackground(queue, call.state.notifier, call.number(4),
                  [&device, &stream = *queue.stream, target = call.deviceRange(1, bytes),
                   ranges = std::move(ranges)] { readFileRanges(device, stream, target, ranges); });
}

// uploadInBackground(queue, memory, offset, source, offset, bytes, sourceQueue, ticket): from the CPU's
// memory.
void startUploading(const Call& call) {
  Queue& queue = call.get<Queue>(0);
  const size_t bytes = call.size(5);
  char *const target = call.deviceRange(1, bytes), *const source = call.deviceRange(3, bytes);
  // A session frees its memory only once its waiters are idle, so the source's waits for the copy. That ends
  // when `copied` is destroyed, with the task below.
  const auto written = std::make_shared<std::promise<void>>(),
             copied = std::make_shared<std::promise<void>>();
  whenDrained(call.get<Queue>(6), [written, copy = copied->get_future().share()](std::optional<Failure>) {
    written->set_value();
    copy.wait();
  });
  const Bound bound(queue.session->device);
  runInBackground(
      queue, call.state.notifier, call.number(7),
      [&session = *queue.session, &stream = *queue.stream, target, source, bytes, written, copied] {
        written->get_future().wait();
        const ExitGuard guard;
        if (!guard.mayProceed()) return;
        const Bound bound(session.device);
        upload(session.staging, stream, target, source, bytes, Codec::Bytes);
      });
}

// preferHugePages(array)
void prepareFreshArray(const Call& call) {
  const HostBytes host = call.bytes(call.info[0]);
  preferHugePages(host.data, host.size);
}

}  // namespace

void exportTransfers(Exports& exports) {
  exports.add<uploadArray>("upload");
  exports.add<downloadArray>("download");
  exports.add<stage>("stage");
  exports.add<unstage>("unstage");
  exports.add<dropStaged>("dropStaged");
  exports.add<copy>("copy");
  exports.add<copyAcrossBackends>("copyAcrossBackends");
  exports.add<startReadingFiles>("readFileRanges");
  exports.add<startUploading>("uploadInBackground");
  exports.add<prepareFreshArray>("preferHugePages");
}

}  // namespace warpdock
