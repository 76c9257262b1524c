#include "transfer/transfer.h"

#include <algorithm>

namespace warpdock {
namespace {

constexpr size_t kPiece = Staging::kLargestPiece;
// The card writes at half speed to memory that the cores' caches still hold, so reuse must be far apart.
constexpr size_t kPiecesInFlight = 6;

}  // namespace

void upload(Staging& staging, Stream& stream, char* device, const char* host, size_t bytes, Codec codec) {
  for (size_t offset = 0; offset < bytes; offset += kPiece) {
    const size_t size = std::min(kPiece, bytes - offset);
    const Staging::Lease piece = staging.lease(size, Staging::Need::Now);
    encode(codec, piece->data, host + offset * expansionOf(codec), size);
    stream.copy(device + offset, piece->data, size);
    piece->usedBy(stream);
  }
}

void download(Staging& staging, Stream& stream, char* host, const char* device, size_t bytes, Codec codec) {
  if (bytes <= kPiece) {
    const Staging::Lease piece = staging.lease(bytes, Staging::Need::Now);
    stream.copy(piece->data, device, bytes);
    stream.synchronize();
    return decode(codec, host, piece->data, bytes);
  }
  std::deque<Staging::Lease> inFlight;
  size_t requested = 0;
  for (size_t offset = 0; offset < bytes; offset += kPiece) {
    while (requested < bytes && inFlight.size() < kPiecesInFlight) {
      const size_t size = std::min(kPiece, bytes - requested);
      // Waiting for a piece while holding one could deadlock with another thread that does the same.
      Staging::Lease piece =
          staging.lease(size, inFlight.empty() ? Staging::Need::Now : Staging::Need::IfFree);
      if (!piece) break;
      stream.copy(piece->data, device + requested, size);
      piece->usedBy(stream);
      inFlight.push_back(std::move(piece));
      requested += size;
    }
    inFlight.front()->awaitLastUse();
    decode(codec, host + offset * expansionOf(codec), inFlight.front()->data,
           std::min(kPiece, bytes - offset));
    inFlight.pop_front();
  }
}

}  // namespace warpdock
