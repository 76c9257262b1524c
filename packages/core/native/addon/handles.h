#pragma once

#include "addon/resources.h"
#include "support/failure.h"

namespace warpdock {

// Integer handles, far cheaper than wrapped objects. A handle holds its slot's generation, so a stale one
// is an error and never another resource. None is 0.
class Handles {
 public:
  using Resources = std::vector<std::unique_ptr<Resource>>;

  double add(std::unique_ptr<Resource> resource) {
    if (vacant_.empty()) {
      if (slots_.size() > kIndexMask) throw Failure(Reason::OutOfMemory, "too many live buffers");
      vacant_.push_back(slots_.size());
      slots_.emplace_back();
    }
    const size_t index = vacant_.back();
    vacant_.pop_back();
    Slot& slot = slots_[index];
    slot.generation = slot.generation % kGenerations + 1;
    slot.resource = std::move(resource);
    return static_cast<double>(slot.generation << kIndexBits | index);
  }

  template <typename T>
  T& get(double handle) {
    Resource& resource = *slots_[indexOf(handle)].resource;
    if (resource.kind != T::kKind) refuse("a handle of the wrong kind");
    return static_cast<T&>(resource);
  }

  template <typename T>
  std::unique_ptr<T> take(double handle) {
    get<T>(handle);
    return std::unique_ptr<T>(static_cast<T*>(vacate(indexOf(handle)).release()));
  }

  // Everything of a session, itself included.
  Resources takeAllOf(const Session& session) {
    Resources taken;
    for (size_t index = 0; index < slots_.size(); ++index) {
      if (slots_[index].resource && slots_[index].resource->session == &session)
        taken.push_back(vacate(index));
    }
    return taken;
  }

  Session* anySession() const {
    for (const Slot& slot : slots_) {
      if (slot.resource && slot.resource->session) return slot.resource->session;
    }
    return nullptr;
  }

 private:
  static constexpr int kIndexBits = 26;
  static constexpr uint64_t kIndexMask = (uint64_t{1} << kIndexBits) - 1;
  static constexpr uint64_t kGenerations = (uint64_t{1} << (53 - kIndexBits)) - 1;

  struct Slot {
    uint64_t generation = 0;
    std::unique_ptr<Resource> resource;
  };

  size_t indexOf(double handle) const {
    const uint64_t bits = handle >= 0 && handle < 0x1p53 ? static_cast<int64_t>(handle) : 0;
    const size_t index = bits & kIndexMask;
    if (index >= slots_.size() || !slots_[index].resource || slots_[index].generation != bits >> kIndexBits) {
      refuse("a stale handle");
    }
    return index;
  }

  std::unique_ptr<Resource> vacate(size_t index) {
    vacant_.push_back(index);
    return std::move(slots_[index].resource);
  }

  std::vector<Slot> slots_;
  std::vector<size_t> vacant_;
};

}  // namespace warpdock
