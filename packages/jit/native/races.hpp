// Finds races in a checked run, which takes one block at a time.
//
// Two accesses to an element race if they are by different threads, no barrier of their block lies between
// them, and they aren't both reads or both atomics. Lanes that run in step would hide that, so each element
// remembers who has accessed it.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "arguments.hpp"

class Races {
 public:
  explicit Races(const Arguments& arguments)
      : program_(arguments.program),
        report_(static_cast<int64_t*>(arguments.inputs[program_.faultsInput]->tensor.data)),
        histories_(program_.memories.size) {
    for (const Instruction& instruction : program_.body) {
      if (instruction.code > kRead || instruction.code < kAtomic || instruction.access.site < 0) continue;
      histories_[instruction.access.memory].isUsed[kindOf(instruction.code)] = true;
    }
    for (int index = 0; index < program_.memories.size; ++index) {
      const Memory& memory = program_.memories[index];
      History& history = histories_[index];
      if (memory.space == Space::Local ||
          !(history.isUsed[kWrites] || (history.isUsed[kReads] && history.isUsed[kAtomics])))
        continue;
      const int64_t length =
          memory.space == Space::Shared ? memory.inputOrLength : arguments.lengthOf(memory.inputOrLength);
      for (int kind = 0; kind < kKinds; ++kind) {
        if (!history.isUsed[kind]) continue;
        // Pages that stay zero cost nothing.
        history.witnesses[kind].reset(
            static_cast<Witness*>(std::calloc(length * countOf(kind) + 1, sizeof(Witness))));
        if (!history.witnesses[kind]) throw std::bad_alloc();
      }
    }
  }

  // Whether the run has left a race or another fault.
  bool hasFault() const { return report_[0] != 0; }

  void startBlock() { blockStarts_.push_back(++time_); }

  void passBarrier() { ++time_; }

  // eachLane(use) calls use(thread, offset) for each thread that makes the access.
  template <typename EachLane>
  void note(const Instruction& instruction, EachLane eachLane) {
    const Access& access = instruction.access;
    History& history = histories_[access.memory];
    const int kind = kindOf(instruction.code);
    if (access.site < 0 || !history.witnesses[kind]) return;
    const Witness now = time_ << kTimeShift, place = now | access.site << kSiteShift;
    // Each block has shared memory of its own.
    const bool isShared = program_.memories[access.memory].space == Space::Shared;
    const Witness start = isShared ? 1 : blockStarts_.back() << kTimeShift;
    const auto isOfEarlierBlock = [=](Witness other) { return other - 1 < start - 1; };
    const auto isOfOtherThread = [=](Witness other, int thread) {
      return other >= now && threadOf(other) != thread;
    };

    const auto compareWith = [&](int otherKind, const Witness* others, int thread, int64_t offset) {
      for (int index = 0; index < countOf(otherKind); ++index) {
        const Witness other = others[offset * countOf(otherKind) + index];
        if (isOfEarlierBlock(other) || isOfOtherThread(other, thread))
          report(offset, place | thread, kind, other, otherKind);
      }
    };
    for (int otherKind = 0; otherKind < kKinds; ++otherKind) {
      const Witness* const others = history.witnesses[otherKind].get();
      const bool mayRace = isShared ? history.lastTime[otherKind] == time_ : others != nullptr;
      if (mayRace && otherKind != kind)
        eachLane([&](int thread, int64_t offset) { compareWith(otherKind, others, thread, offset); });
    }
    history.lastTime[kind] = time_;
    Witness* const own = history.witnesses[kind].get();
    if (kind == kWrites) {
      return eachLane([&](int thread, int64_t offset) {
        compareWith(kind, own, thread, offset);
        own[offset] = place | thread;
      });
    }
    eachLane([=](int thread, int64_t offset) {
      Witness &first = own[2 * offset], &second = own[2 * offset + 1];
      if (isOfOtherThread(first, thread)) {
        second = place | thread;
      } else if (!isOfEarlierBlock(first)) {
        first = place | thread;
      }
    });
  }

 private:
  enum Kind { kReads, kWrites, kAtomics, kKinds };

  static int kindOf(int32_t code) { return kRead - code; }

  // An access as its time, its site and its thread, or 0 for none. The time counts barriers and blocks.
  using Witness = uint64_t;
  static constexpr int kSiteShift = 10, kTimeShift = 28;

  static int threadOf(Witness witness) { return witness & ((1 << kSiteShift) - 1); }

  // One access of an earlier block races with every later block's. Failing that, two threads' accesses since
  // the last barrier are enough, since any thread differs from one of them.
  // Writes that haven't raced are in order, so the last one stands for them all.
  static constexpr int countOf(int kind) { return kind == kWrites ? 1 : 2; }

  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  struct History {
    bool isUsed[kKinds] = {};
    // In shared memory, only accesses since the last barrier can race.
    uint64_t lastTime[kKinds] = {};
    std::unique_ptr<Witness[], Free> witnesses[kKinds];
  };

  // As a record of the kind -1: the offset, and then the site, the kind and the thread of each access.
  __attribute__((noinline)) void report(int64_t offset, Witness own, int kind, Witness other, int otherKind) {
    if (hasFault()) return;
    const auto siteOf = [](Witness witness) { return int64_t(witness % (1 << kTimeShift) >> kSiteShift); };
    const auto indexOf = [&](Witness witness) {
      const auto later = std::upper_bound(blockStarts_.begin(), blockStarts_.end(), witness >> kTimeShift);
      const int64_t block = later - blockStarts_.begin() - 1;
      return block * program_.block[0] * program_.block[1] * program_.block[2] + threadOf(witness);
    };
    const int64_t record[] = {1,           -1,   offset,      siteOf(other), otherKind, indexOf(other),
                              siteOf(own), kind, indexOf(own)};
    std::copy(std::begin(record), std::end(record), report_);
  }

  const Program& program_;
  int64_t* const report_;
  std::vector<History> histories_;
  std::vector<uint64_t> blockStarts_;
  uint64_t time_ = 0;
};
