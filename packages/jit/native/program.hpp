// A program, as src/cpu/bytecode.ts writes it: a header, and then tables that each start with their length.
#pragma once

#include <cstdint>
#include <cstring>

// The interpreter's memory is rows, each with one value for every lane.
struct Register {
  int32_t row;
  int32_t size;
};

// How the elements of a buffer or an array are stored.
struct Storage {
  int32_t storedSize;
  int32_t isSigned;
};

enum class Role : int32_t { Element, Array, Number };

struct Input : Register {
  Role role;
  Storage storage;
  uint32_t mask;  // Bit j says that it varies along axis j.
};

enum class Space : int32_t { Global, Shared, Local };

struct Memory {
  Space space;
  Storage storage;
  int32_t isFloat;
  int32_t inputOrLength;  // The first for a global one.
};

// One item of an output, whose elements have `width` of them.
struct Output : Register {
  int32_t storedSize;
  int32_t buffer, item, width;
};

struct Constant : Register {
  uint32_t low, high;
};

// The codes from 0 up are operations, with the rows of their result and three operands. Then comes whether
// the result is only there for the next instruction to assign.
enum Control : int32_t {
  kAssign = -1,  // The target's row, the source's row, the size.
  kRead = -2,    // These three have an Access.
  kWrite = -3,
  kAtomic = -4,
  kBarrier = -5,
  kShuffle = -6,  // The rows of the target, the value and the lane, and then the size.
  kBallot = -7,   // The rows of the target and the condition.
  kIf = -8,       // The condition's row, and the lengths of the two branches, which follow.
  kBlock = -9,    // 0, and the length of the body, which follows.
  kLoop = -10,    // The same.
  kExit = -11,    // How many blocks are around the one to leave.
};

enum class Atomic : int32_t { Add, Min, Max, And, Or, Exchange, CompareExchange };

struct Access {
  int32_t target, offset, guard, value, secondValue;  // Rows.
  int32_t memory;
  int32_t offsetSize;
  int32_t displacement;
  int32_t site;  // -1 for one that isn't checked for races.
  Atomic atomic;
  // The access before it had the same memory, offsets, guards and lanes.
  int32_t repeatsPlaces;
};

struct Instruction {
  int32_t code;
  union {
    int32_t words[5];
    Access access;
  };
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
  const int32_t outputBuffers = *next_++;
  // The next four are for a `kernel`. The grid's lengths are three inputs in a row, and `faults` is -1 unless
  // the run is checked.
  const int32_t block[3] = {*next_++, *next_++, *next_++};
  const int32_t usesWarps = *next_++;
  const int32_t gridInput = *next_++;
  const int32_t faultsInput = *next_++;
  const Table<Input> inputs = table<Input>();
  const Table<Memory> memories = table<Memory>();
  const Table<Output> outputs = table<Output>();
  // For a `kernel`, the position is threadIdx, the thread's place in its block, and blockIdx.
  const Table<Register> position = table<Register>(), index = table<Register>(), state = table<Register>(),
                        other = table<Register>(), elements = table<Register>(), count = table<Register>();
  const Table<Constant> constants = table<Constant>();
  const Code body = table<Instruction>(), start = table<Instruction>(), add = table<Instruction>(),
             merge = table<Instruction>(), finish = table<Instruction>();
};
