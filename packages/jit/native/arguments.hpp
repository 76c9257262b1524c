// One call's arguments, in the order of src/layout/recipe.ts, after the program that core puts first.
#pragma once

#include <vector>
#include <warpdock/call.hpp>

#include "program.hpp"

struct Arguments {
  explicit Arguments(const wd_call& call)
      : program(call.arguments[0]->tensor.data),
        inputs(call.arguments + 1),
        outputs(inputs + program.inputs.size) {
    // Only a card has temporary memory, so that argument is passed over.
    const wd_argument* const* next = outputs + program.outputs.size + 1;
    const auto number = [&] {
      const wd_scalar& scalar = (*next++)->scalar;
      return program.indexSize == 8 ? scalar.i64 : scalar.u32;
    };
    outer = number();
    length = number();
    inner = number();
    while (next < call.arguments + call.argument_count) total *= extents.emplace_back(number());
  }

  const Program program;
  const wd_argument* const* const inputs;
  const wd_argument* const* const outputs;
  int64_t outer, length, inner;
  std::vector<int64_t> extents;
  int64_t total = 1;
};
