#include "transfer/staging.h"

#include <algorithm>
#include <map>

#include "support/failure.h"

namespace warpdock {
namespace {

// Locking pages is slow, so small pieces are cut from slabs of this size.
constexpr size_t kSlabBytes = size_t{512} << 10;

}  // namespace

Staging& Staging::of(Device& device) {
  static auto& mutex = *new std::mutex;
  static auto& all = *new std::map<Device*, Staging*>;
  const std::lock_guard lock(mutex);
  Staging*& staging = all[&device];
  if (!staging) staging = new Staging(device);
  return *staging;
}

Staging::Lease Staging::lease(size_t bytes, Need need) {
  Shelf& shelf =
      *std::find_if(shelves_, shelves_ + 3, [&](const Shelf& shelf) { return bytes <= shelf.pieceBytes; });
  std::unique_lock lock(shelf.mutex);
  if (need == Need::ToKeep && shelf.kept >= shelf.limit / 2) return nullptr;
  Piece* piece = findFree(shelf);
  while (!piece) {
    if (need != Need::Now) return nullptr;
    if (!shelf.inFlight.empty()) {
      piece = shelf.inFlight.front();
      shelf.inFlight.pop_front();
    } else if (shelf.pieces.size() > shelf.kept) {
      shelf.returned.wait(lock);
      piece = findFree(shelf);
    } else {
      throw Failure(Reason::OutOfMemory, "no page-locked host memory is left to stage a transfer");
    }
  }
  piece->isKept = need == Need::ToKeep;
  shelf.kept += piece->isKept;
  lock.unlock();
  Lease lease(piece);
  piece->awaitLastUse();
  return lease;
}

Staging::Piece* Staging::findFree(Shelf& shelf) {
  if (shelf.ready.empty()) {
    const auto finished = std::find_if(shelf.inFlight.begin(), shelf.inFlight.end(),
                                       [](Piece* piece) { return piece->lastUse->isReached(); });
    if (finished != shelf.inFlight.end()) {
      Piece* piece = *finished;
      shelf.inFlight.erase(finished);
      piece->isInFlight = false;
      return piece;
    }
    if (shelf.pieces.size() < shelf.limit) grow(shelf);
    if (shelf.ready.empty()) return nullptr;
  }
  Piece* piece = shelf.ready.front();
  shelf.ready.pop_front();
  return piece;
}

void Staging::grow(Shelf& shelf) {
  std::vector<std::unique_ptr<Event>> events(std::max<size_t>(1, kSlabBytes / shelf.pieceBytes));
  for (auto& event : events) event = device_.createEvent(EventUse::Ordering);
  char* data = static_cast<char*>(device_.allocateHost(events.size() * shelf.pieceBytes));
  if (!data) return;
  for (auto& event : events) {
    shelf.pieces.push_back({shelf, data, std::move(event)});
    shelf.ready.push_back(&shelf.pieces.back());
    data += shelf.pieceBytes;
  }
}

void Staging::GiveBack::operator()(Piece* piece) const noexcept {
  Shelf& shelf = piece->shelf;
  {
    const std::lock_guard lock(shelf.mutex);
    shelf.kept -= piece->isKept;
    if (piece->isInFlight) {
      shelf.inFlight.push_back(piece);
    } else {
      shelf.ready.push_back(piece);
    }
  }
  shelf.returned.notify_one();
}

}  // namespace warpdock
