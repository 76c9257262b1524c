#include "transfer/file_ranges.h"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <optional>

#include "support/failure.h"
#include "support/parallel.h"
#include "support/shutdown.h"

namespace warpdock {
namespace {

// Eight come close to the speed of the bus, and the rest of the program needs cores too.
constexpr int kReadThreads = 12;
// A short read is cut finer, so that it still has a piece for each thread.
constexpr size_t kLeastReadPiece = size_t{256} << 10;

void readAll(int descriptor, uint64_t position, char* into, size_t bytes) {
  while (bytes > 0) {
    const ssize_t count = pread(descriptor, into, bytes, position);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw Failure(Reason::File, std::strerror(errno));
    if (count == 0) throw Failure(Reason::File, "it was cut short while it was being read");
    into += count;
    position += count;
    bytes -= count;
  }
}

// Holds one of the cores that reads for a card may use. One core is left to the thread that launches the
// kernels, since all else waits for that.
class Turn {
 public:
  Turn() { while (sem_wait(&cores()) != 0); }
  ~Turn() { sem_post(&cores()); }

 private:
  static sem_t& cores() {
    static sem_t semaphore;
    static std::once_flag once;
    std::call_once(once, [] { sem_init(&semaphore, 0, std::clamp(usableCores() - 1, 1, kReadThreads)); });
    return semaphore;
  }
};

class FileRead {
 public:
  FileRead(Device& device, Stream& stream, char* target, const std::vector<FileRange>& ranges)
      : device_(device), stream_(stream), target_(target), ranges_(ranges) {
    for (const FileRange& range : ranges) ends_.push_back(total_ += range.bytes);
    pieceBytes_ = std::clamp(total_ / kReadThreads + 1, kLeastReadPiece, Staging::kFilePiece);
  }

  void run() {
    parallelFor((total_ + pieceBytes_ - 1) / pieceBytes_, kReadThreads,
                [](void* state, int64_t index) { static_cast<FileRead*>(state)->tryPiece(index); }, this);
    if (failure_) throw *failure_;
  }

 private:
  void tryPiece(size_t index) {
    const ExitGuard guard;
    if (hasFailed_ || !guard.mayProceed()) return;
    try {
      const size_t begin = index * pieceBytes_;
      movePiece(begin, std::min(pieceBytes_, total_ - begin));
    } catch (const Failure& failure) {
      if (!hasFailed_.exchange(true)) failure_ = failure;
    } catch (const std::exception& error) {
      if (!hasFailed_.exchange(true)) failure_ = Failure(Reason::OutOfMemory, error.what());
    }
  }

  void movePiece(size_t begin, size_t bytes) {
    if (device_.properties().backend == WD_BACKEND_CPU) return gather(target_ + begin, begin, bytes);
    const Turn turn;
    const Bound bound(device_);
    const Staging::Lease piece = Staging::of(device_).lease(bytes, Staging::Need::Now);
    gather(piece->data, begin, bytes);
    stream_.copy(target_ + begin, piece->data, bytes);
    piece->usedBy(stream_);
  }

  void gather(char* into, size_t begin, size_t bytes) const {
    for (size_t index = std::upper_bound(ends_.begin(), ends_.end(), begin) - ends_.begin(); bytes > 0;
         ++index) {
      const FileRange& range = ranges_[index];
      const size_t left = ends_[index] - begin, count = std::min(left, bytes);
      readAll(range.descriptor, range.position + range.bytes - left, into, count);
      into += count;
      begin += count;
      bytes -= count;
    }
  }

  Device& device_;
  Stream& stream_;
  char* const target_;
  const std::vector<FileRange>& ranges_;
  std::vector<size_t> ends_;
  size_t total_ = 0;
  size_t pieceBytes_;
  std::atomic<bool> hasFailed_{false};
  std::optional<Failure> failure_;
};

}  // namespace

void readFileRanges(Device& device, Stream& stream, char* target, const std::vector<FileRange>& ranges) {
  FileRead(device, stream, target, ranges).run();
}

}  // namespace warpdock
