#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <tuple>

#include "addon/binding.h"

namespace warpdock {
namespace {

// A lock of the open file description. Unlike a classic POSIX lock, it doesn't belong to the process. So it
// survives when the process closes another descriptor of the file, and it keeps out the process's other
// threads too.
class FileLock {
 public:
  FileLock() = default;
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (descriptor_ < 0) return;
    // Closing isn't enough, because a child that is between fork and exec shares the description.
    set(F_UNLCK);
    close(descriptor_);
  }

  // It is a shared lock of those bytes, or with no length an exclusive one of all. Sets errno if it fails.
  bool take(const std::string& path, off_t start, off_t length) {
    const std::lock_guard guard(mutex_);
    if (descriptor_ < 0) descriptor_ = open(path.c_str(), (length > 0 ? O_RDONLY : O_RDWR) | O_CLOEXEC);
    return descriptor_ >= 0 && set(length > 0 ? F_RDLCK : F_WRLCK, start, length);
  }

 private:
  bool set(short type, off_t start = 0, off_t length = 0) const {
    struct flock range{};
    range.l_type = type;
    range.l_whence = SEEK_SET;
    range.l_start = start;
    range.l_len = length;
    return fcntl(descriptor_, F_OFD_SETLK, &range) == 0;
  }

  std::mutex mutex_;
  int descriptor_ = -1;
};

// Closing a descriptor ends the process's POSIX locks on its file, so all who share some bytes use one.
std::shared_ptr<FileLock> sharedLockOf(const std::string& path, off_t start, off_t length) {
  using Key = std::tuple<dev_t, ino_t, off_t, off_t>;
  static auto& mutex = *new std::mutex;
  static auto& held = *new std::map<Key, std::weak_ptr<FileLock>>;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::make_shared<FileLock>();
  const std::lock_guard guard(mutex);
  for (auto entry = held.begin(); entry != held.end();)
    entry = entry->second.expired() ? held.erase(entry) : std::next(entry);
  std::weak_ptr<FileLock>& known = held[{status.st_dev, status.st_ino, start, length}];
  std::shared_ptr<FileLock> lock = known.lock();
  if (!lock) known = lock = std::make_shared<FileLock>();
  return lock;
}

// lockFile(path, start, length). It gives the function that releases the lock, or else errno.
Napi::Value lockFile(const Call& call) {
  const std::string path = call.info[0].As<Napi::String>();
  const auto start = static_cast<off_t>(call.number(1)), length = static_cast<off_t>(call.number(2));
  auto lock = length > 0 ? sharedLockOf(path, start, length) : std::make_shared<FileLock>();
  if (!lock->take(path, start, length)) return Napi::Number::New(call.env, errno);
  return Napi::Function::New(call.env,
                             [lock = std::move(lock)](const Napi::CallbackInfo&) mutable { lock.reset(); });
}

}  // namespace

void exportLocks(Exports& exports) { exports.add<lockFile>("lockFile"); }

}  // namespace warpdock
