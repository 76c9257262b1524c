// The reads, writes and atomics of all the lanes.
#pragma once

#include <mutex>
#include <vector>

#include "atomics.hpp"
#include "gather_scatter.hpp"
#include "races.hpp"
#include "rows.hpp"

class Memories {
 public:
  // A block has `stride` lanes, so the lanes may hold several blocks. `races` may be null.
  Memories(const Arguments& arguments, Rows& rows, const Lanes& lanes, int stride, Races* races)
      : arguments_(arguments),
        rows_(rows),
        lanes_(lanes),
        hasOneBlock_(stride == lanes.width),
        races_(races),
        blockOf_(lanes.width),
        placed_(lanes.width + 1),
        places_(lanes) {
    for (int lane = 0; lane < lanes.width; ++lane) blockOf_[lane] = lane / stride;
    for (const Memory& memory : arguments.program.memories) {
      const int64_t copies = memory.space == Space::Local ? lanes.width : wd::divideUp(lanes.width, stride);
      const int64_t bytes =
          memory.space == Space::Global ? 0 : copies * memory.inputOrLength * memory.storage.storedSize;
      own_.emplace_back(wd::divideUp(bytes, sizeof(uint64_t)));
    }
  }

  void clearShared() {
    for (size_t index = 0; index < own_.size(); ++index) {
      if (arguments_.program.memories[index].space == Space::Shared)
        std::fill(own_[index].begin(), own_[index].end(), 0);
    }
  }

  void run(const Instruction& instruction) {
    const Access& access = instruction.access;
    const Memory& memory = arguments_.program.memories[access.memory];
    if (!access.repeatsPlaces) places_.forget();
    if (access.offsetSize == 8)
      return runAt(instruction, rows_.row<int64_t>(access.offset), access.displacement);
    const int32_t* const offsets = rows_.row<int32_t>(access.offset);
    if (memory.space == Space::Global || (memory.space == Space::Shared && (hasOneBlock_ || races_)))
      return runAt(instruction, offsets, access.displacement);

    if (!access.repeatsPlaces) place(memory, offsets, access.displacement);
    const int64_t further = int64_t{access.displacement} - placedDisplacement_;
    runAt(instruction, reinterpret_cast<const int32_t*>(placed_.data()),
          memory.space == Space::Local ? further * lanes_.width : further);
  }

 private:
  // Turns offsets in a lane's or a block's own array into offsets among all their arrays. The lanes' arrays
  // are interleaved, so that one index of them all is consecutive memory.
  void place(const Memory& memory, const int32_t* offsets, uint32_t displacement) {
    placedDisplacement_ = displacement;
    wide([&] {
      uint32_t* __restrict const placed = placed_.data();
      const uint32_t* const blocks = blockOf_.data();
      // A store might change what the lambda refers to, so the loops vectorise only with copies.
      const int32_t* const own = offsets;
      const uint32_t width = lanes_.width, length = memory.inputOrLength, more = displacement;
      const int begin = lanes_.begin, end = lanes_.end;
      if (memory.space == Space::Local) {
        for (int i = begin; i < end; ++i) placed[i] = (own[i] + more) * width + i;
      } else {
        for (int i = begin; i < end; ++i) placed[i] = blocks[i] * length + own[i] + more;
      }
    });
  }

  template <typename Offset>
  void runAt(const Instruction& instruction, const Offset* offsets, int64_t displacement) {
    const Access& access = instruction.access;
    const Memory& memory = arguments_.program.memories[access.memory];
    const uint8_t* const guards = rows_.row<uint8_t>(access.guard);
    const auto eachLane = [=](auto use) {
      const uint8_t* const flags = lanes_.active;
      for (int i = lanes_.begin, end = lanes_.end; i < end; ++i) {
        if (flags[i] & guards[i]) use(i, offsets[i] + displacement);
      }
    };
    if (races_) races_->note(instruction, eachLane);

    void* const start = memory.space == Space::Global ? arguments_.inputs[memory.inputOrLength]->tensor.data
                                                      : own_[access.memory].data();
    withTypesOf(memory.storage, [&](auto stored, auto held) {
      using Stored = decltype(stored);
      using Held = decltype(held);
      Stored* const data = static_cast<Stored*>(start);
      Held* const target = rows_.row<Held>(access.target);
      const Held *const values = rows_.row<Held>(access.value), *const others =
                                                                    rows_.row<Held>(access.secondValue);
      if (instruction.code == kRead) {
        wide([&] { gather(target, data, displacement, offsets, guards, places_); });
      } else if (instruction.code == kWrite) {
        wide([&] { scatter(values, data, displacement, offsets, guards, places_); });
      } else if constexpr (sizeof(Stored) >= 4) {
        std::fill(target + lanes_.begin, target + lanes_.end, 0);
        // One lock for all the lanes is far quicker than an atomic instruction for each.
        std::unique_lock lock(arguments_.atomics, std::defer_lock);
        if (memory.space == Space::Global) lock.lock();
        withAtomic<Stored>(access.atomic, memory, [&](auto change) {
          eachLane([&](int lane, int64_t offset) {
            const Stored old = data[offset];
            data[offset] = change(old, values[lane], others[lane]);
            target[lane] = old;
          });
        });
      }
    });
  }

  const Arguments& arguments_;
  Rows& rows_;
  const Lanes& lanes_;
  const bool hasOneBlock_;
  Races* const races_;
  std::vector<uint32_t> blockOf_, placed_;
  int32_t placedDisplacement_ = 0;
  Places places_;
  // By memory. Those of the global ones are empty.
  std::vector<std::vector<uint64_t>> own_;
};
