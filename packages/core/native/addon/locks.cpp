#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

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
  ~FileLock() { release(); }

  // Sets errno if it fails.
  bool take(const std::string& path) {
    descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
    return descriptor_ >= 0 && set(F_WRLCK);
  }

  void release() {
    if (descriptor_ < 0) return;
    // Closing isn't enough, because a child that is between fork and exec shares the description.
    set(F_UNLCK);
    close(descriptor_);
    descriptor_ = -1;
  }

 private:
  bool set(short type) const {
    struct flock wholeFile{};
    wholeFile.l_type = type;
    wholeFile.l_whence = SEEK_SET;
    return fcntl(descriptor_, F_OFD_SETLK, &wholeFile) == 0;
  }

  int descriptor_ = -1;
};

// lockFile(path). It gives the function that releases the lock, or else errno.
Napi::Value lockFile(const Call& call) {
  const std::string path = call.info[0].As<Napi::String>();
  const auto lock = std::make_shared<FileLock>();
  if (!lock->take(path)) return Napi::Number::New(call.env, errno);
  return Napi::Function::New(call.env, [lock](const Napi::CallbackInfo&) { lock->release(); });
}

}  // namespace

void exportLocks(Exports& exports) { exports.add<lockFile>("lockFile"); }

}  // namespace warpdock
