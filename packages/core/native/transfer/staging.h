#pragma once

#include <condition_variable>
#include <deque>

#include "backend/backend.h"

namespace warpdock {

// The page-locked memory through which ordinary arrays travel: at most 192 MiB for each device, shared
// by the whole process and never freed, because freeing it would stall the card.
class Staging {
 public:
  static constexpr size_t kLargestPiece = size_t{8} << 20;
  // A file is read in pieces of this size, one for each thread and as many again on the bus.
  static constexpr size_t kFilePiece = size_t{2} << 20;

  struct Shelf;
  struct Piece {
    Shelf& shelf;
    char* data;
    std::unique_ptr<Event> lastUse;
    bool isInFlight = false;  // A stream may still be using it, up to `lastUse`.
    bool isKept = false;

    void usedBy(Stream& stream) {
      stream.record(*lastUse);
      isInFlight = true;
    }
    void awaitLastUse() {
      if (isInFlight) lastUse->wait();
      isInFlight = false;
    }
  };
  struct GiveBack {
    void operator()(Piece* piece) const noexcept;
  };
  using Lease = std::unique_ptr<Piece, GiveBack>;

  enum class Need {
    Now,     // Waits for a piece.
    IfFree,  // Gives none rather than wait.
    ToKeep,  // The same, for a lease that outlasts the call. Those get half a shelf, so `Now` can't starve.
  };

  struct Shelf {
    Shelf(size_t pieceBytes, size_t limit) : pieceBytes(pieceBytes), limit(limit) {}

    const size_t pieceBytes;
    const size_t limit;
    std::mutex mutex;
    std::condition_variable returned;
    std::deque<Piece> pieces;
    std::deque<Piece*> ready;
    std::deque<Piece*> inFlight;
    size_t kept = 0;
  };

  static Staging& of(Device& device);

  Lease lease(size_t bytes, Need need);

 private:
  explicit Staging(Device& device) : device_(device) {}
  Piece* findFree(Shelf& shelf);
  void grow(Shelf& shelf);

  Device& device_;
  Shelf shelves_[4] = {
      {size_t{16} << 10, 256}, {size_t{256} << 10, 48}, {kFilePiece, 32}, {kLargestPiece, 14}};
};

}  // namespace warpdock
