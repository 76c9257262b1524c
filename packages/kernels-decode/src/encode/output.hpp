// Bytes whose number is known only once they are written. Each task makes its own, and they are joined last.
#pragma once

#include <atomic>
#include <cstdlib>
#include <new>
#include <vector>

#include "../tables.hpp"

class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() { free(data_); }

  const char* data() const { return data_; }
  size_t size() const { return size_; }

  // Gives the end, after which `count` bytes may be written. `endAt` then says how many were.
  char* room(size_t count) {
    if (capacity_ - size_ < count) grow(count);
    return data_ + size_;
  }

  void endAt(const char* end) { size_ = end - data_; }

  void append(const void* bytes, size_t count) {
    if (count > 0) memcpy(room(count), bytes, count);
    size_ += count;
  }

  template <typename T>
  void append(T value) {
    append(&value, sizeof value);
  }

  void overwrite(size_t position, uint32_t value) { memcpy(data_ + position, &value, sizeof value); }

 private:
  void grow(size_t count) {
    const size_t capacity = std::max(2 * capacity_, size_ + count);
    void* const grown = realloc(data_, capacity);
    if (!grown) throw std::bad_alloc();
    data_ = static_cast<char*>(grown);
    capacity_ = capacity;
  }

  char* data_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

inline char* putVarint(char* to, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to++ = static_cast<char>(value);
  return to;
}

// What a kernel gives in place of a size.
constexpr int64_t kBadTable = -1, kNoMemory = -2;

// Calls task(index, output) for each of `count` tasks, and lays their bytes end to end in the target if they
// fit. Gives their number, whether they fit or not.
template <typename Task>
int64_t joinOutputs(const wd::Call& call, int64_t count, Memory<uint8_t> target, Task task) {
  std::vector<Output> outputs(count);
  std::atomic<bool> hasFailed{false};
  call.parallelFor(count, 1, [&](int64_t index, int64_t) {
    try {
      task(index, outputs[index]);
    } catch (const std::bad_alloc&) {
      hasFailed = true;
    }
  });
  if (hasFailed) return kNoMemory;
  std::vector<int64_t> starts(count + 1);
  for (int64_t index = 0; index < count; ++index) starts[index + 1] = starts[index] + outputs[index].size();
  if (starts[count] > target.size) return starts[count];
  call.parallelFor(count, 1, [&](int64_t index, int64_t) {
    std::copy_n(outputs[index].data(), outputs[index].size(), target.as<char>(starts[index]));
  });
  return starts[count];
}
