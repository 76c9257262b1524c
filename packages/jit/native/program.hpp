// A program, as src/cpu/bytecode.ts writes it: a header, and then tables that each start with their length.
#pragma once

#include <cstdint>
#include <cstring>

// The interpreter's memory is rows, each with one value for every lane.
struct Register {
  int32_t row;
  int32_t size;
};

enum class Role : int32_t { Element, Array, Number };

struct Input : Register {
  Role role;
  int32_t storedSize;
  int32_t isSigned;
  uint32_t mask;  // Bit j says that it varies along axis j.
};

struct Output : Register {
  int32_t storedSize;
};

struct Constant : Register {
  uint32_t low, high;
};

// The codes from 0 up are operations, with the rows of their result and operands.
enum Control : int32_t {
  kAssign = -1,  // The target's row, the source's row, the size.
  kRead = -2,    // The rows of the target, the offset and the guard, and then the input.
  kIf = -3,      // The condition's row, and the lengths of the two branches, which follow.
  kBlock = -4,   // 0, and the length of the body, which follows.
  kLoop = -5,    // The same.
  kExit = -6,    // How many blocks are around the one to leave.
};

struct Instruction {
  int32_t code;
  int32_t words[4];
};

template <typename T>
struct Table {
  const T* begin() const { return first; }
  const T* end() const { return first + size; }
  const T& operator[](int64_t index) const { return first[index]; }

  const T* first;
  int32_t size;
};

using Code = Table<Instruction>;

class Program {
  const int32_t* next_;

  template <typename T>
  Table<T> table() {
    const Table<T> result{reinterpret_cast<const T*>(next_ + 1), *next_};
    next_ = reinterpret_cast<const int32_t*>(result.end());
    return result;
  }

 public:
  explicit Program(const void* words) : next_(static_cast<const int32_t*>(words)) {}

  // The members are read in this order.
  const int32_t rowCount = *next_++;
  const int32_t indexSize = *next_++;
  const int32_t cost = *next_++;  // Roughly the instructions of one element.
  const Table<Input> inputs = table<Input>();
  const Table<Output> outputs = table<Output>();
  const Table<Register> position = table<Register>(), state = table<Register>(), other = table<Register>(),
                        elements = table<Register>(), count = table<Register>();
  const Table<Constant> constants = table<Constant>();
  const Code body = table<Instruction>(), start = table<Instruction>(), add = table<Instruction>(),
             merge = table<Instruction>(), finish = table<Instruction>();
};
