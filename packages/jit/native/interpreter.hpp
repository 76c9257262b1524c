// Runs a program's code, one instruction at a time over all lanes. Branches and loops only change which lanes
// are active, and an assignment changes only those. The lanes keep in step, so a barrier has nothing to wait
// for.
#pragma once

#include <vector>

#include "memories.hpp"
#include "steps.hpp"
#include "warps.hpp"

class Interpreter : public Rows {
 public:
  // As for Memories.
  Interpreter(const Arguments& arguments, int width, int stride, Races* races)
      : Rows(arguments.program.rowCount, width),
        lanes_(width),
        memories_(arguments, *this, lanes_, stride, races),
        races_(races) {
    const Program& program = arguments.program;
    for (const Constant& constant : program.constants)
      fill(constant, uint64_t{constant.high} << 32 | constant.low);
    for (int input = 0; input < program.inputs.size; ++input) {
      if (program.inputs[input].role == Role::Number)
        fill(program.inputs[input], arguments.inputs[input]->scalar.u64);
    }
  }

  // For the first `count` lanes.
  void run(Code code, int count) {
    lanes_.startFirst(count);
    run(code.begin(), code.size);
  }

 protected:
  void run(const Instruction* at, int length) {
    for (const Instruction* const end = at + length; at < end && !lanes_.isEmpty(); ++at) {
      const auto& [first, second, third, fourth, isAssigned] = at->words;
      switch (at->code) {
        case kAssign: assign(first, second, third); break;
        case kRead:
        case kWrite:
        case kAtomic: memories_.run(*at); break;
        case kBarrier:
          if (races_) races_->passBarrier();
          break;
        case kShuffle:
          withSize(fourth, [&](auto type) {
            using T = decltype(type);
            shuffle(row<T>(first), row<T>(second), row<int32_t>(third), lanes_);
          });
          break;
        case kBallot: ballot(row<uint32_t>(first), row<uint8_t>(second), lanes_); break;
        case kIf:
          branch(row<uint8_t>(first), at + 1, second, third);
          at += second + third;
          break;
        case kBlock:
          exited_.push_back(lanes_.push());
          run(at + 1, second);
          exited_.pop_back();
          lanes_.pop();
          at += second;
          break;
        case kLoop:
          // After a fault, the values that a loop waits for may never come.
          while (!lanes_.isEmpty()) races_ && races_->hasFault() ? lanes_.startFirst(0) : run(at + 1, second);
          break;
        case kExit: lanes_.moveTo(exited_[first]); break;
        default: {
          const Step step = kSteps[at->code];
          // With no idle lane to spare, the result can go straight to the variable.
          const int32_t target = isAssigned && !lanes_.hasGaps ? (++at)->words[0] : first;
          step(row(target), row(second), row(third), row(fourth), lanes_);
        }
      }
    }
  }

  Lanes lanes_;
  Memories memories_;

 private:
  void branch(const uint8_t* condition, const Instruction* yes, int yesLength, int noLength) {
    const int outcomes = lanes_.outcomesOf(condition);
    if (outcomes == 1) return run(yes, yesLength);
    if (outcomes == 2) return run(yes + yesLength, noLength);
    uint8_t* const others = lanes_.push();
    lanes_.split(condition, others);
    run(yes, yesLength);
    lanes_.swap(others);
    run(yes + yesLength, noLength);
    lanes_.pop();
  }

  void assign(int32_t target, int32_t source, int size) {
    if (!lanes_.hasGaps) {
      const int start = lanes_.begin * size;
      std::memmove(row<char>(target) + start, row<char>(source) + start, lanes_.end * size - start);
      return;
    }
    withSize(size, [&](auto type) {
      using T = decltype(type);
      wide([&] {
        T* const to = row<T>(target);
        const T* const from = row<T>(source);
        const uint8_t* const flags = lanes_.active;
        const int begin = lanes_.begin, end = lanes_.end;
        // As bits, because a conditional store wouldn't vectorise.
#pragma GCC ivdep
        for (int i = begin; i < end; ++i) to[i] ^= (to[i] ^ from[i]) & (T{0} - flags[i]);
      });
    });
  }

  Races* const races_;
  // For each open block, the lanes that have left it and wait at its end.
  std::vector<uint8_t*> exited_;
};
