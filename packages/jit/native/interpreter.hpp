// Runs a program's code, one instruction at a time over all lanes. Branches and loops only change which lanes
// are active, and an assignment changes only those.
#pragma once

#include <vector>

#include "arguments.hpp"
#include "gather.hpp"
#include "steps.hpp"
#include "storage.hpp"

class Interpreter {
 public:
  explicit Interpreter(const Arguments& arguments)
      : arguments_(arguments), rows_(arguments.program.rowCount) {
    for (const Constant& constant : arguments.program.constants)
      fill(constant, uint64_t{constant.high} << 32 | constant.low);
  }

  template <typename T = void>
  T* row(int32_t index) {
    return reinterpret_cast<T*>(rows_.data() + index);
  }

  void fill(const Register& target, uint64_t bits) {
    withSize(target.size, [&](auto type) { std::fill_n(row<decltype(type)>(target.row), kLanes, bits); });
  }

  // For the first `count` lanes.
  void run(Code code, int count) {
    lanes_ = Lanes(count);
    run(code.begin(), code.size);
  }

 private:
  struct alignas(64) Row {
    uint64_t values[kLanes];
  };

  void run(const Instruction* at, int length) {
    for (const Instruction* const end = at + length; at < end && !lanes_.isEmpty(); ++at) {
      const auto [first, second, third, fourth] = at->words;
      switch (at->code) {
        case kAssign: assign(first, second, third); break;
        case kRead: read(first, second, third, fourth); break;
        case kIf: {
          Mask others = lanes_.split(row<uint8_t>(first));
          run(at + 1, second);
          lanes_.swap(others);
          run(at + 1 + second, third);
          lanes_.join(others);
          at += second + third;
          break;
        }
        case kBlock:
          exited_.emplace_back();
          run(at + 1, second);
          lanes_.join(exited_.back());
          exited_.pop_back();
          at += second;
          break;
        case kLoop:
          while (!lanes_.isEmpty()) run(at + 1, second);
          break;
        case kExit: lanes_.moveTo(exited_[first]); break;
        default: kSteps[at->code](row(first), row(second), row(third), row(fourth), lanes_);
      }
    }
  }

  void assign(int32_t target, int32_t source, int size) {
    withSize(size, [&](auto type) {
      using T = decltype(type);
      wd::vectorised([&] {
        T* const to = row<T>(target);
        const T* const from = row<T>(source);
        const uint8_t* const flags = lanes_.active.flags;
        const int begin = lanes_.begin, end = lanes_.end;
        // As bits, because a conditional store wouldn't vectorise.
#pragma GCC ivdep
        for (int i = begin; i < end; ++i) to[i] ^= (to[i] ^ from[i]) & (T{0} - flags[i]);
      });
    });
  }

  void read(int32_t target, int32_t offset, int32_t guard, int32_t input) {
    withTypesOf(arguments_.program.inputs[input], [&](auto stored, auto held) {
      const auto* const data = static_cast<const decltype(stored)*>(arguments_.inputs[input]->tensor.data);
      const auto from = [&](const auto* offsets) {
        wd::vectorised(
            [&] { gather(row<decltype(held)>(target), data, offsets, row<uint8_t>(guard), lanes_); });
      };
      arguments_.program.indexSize == 8 ? from(row<int64_t>(offset)) : from(row<int32_t>(offset));
    });
  }

  const Arguments& arguments_;
  std::vector<Row> rows_;
  Lanes lanes_{0};
  // For each open block, the lanes that have left it and wait at its end.
  std::vector<Mask> exited_;
};
