// The C++ that is generated from jit's table of operations.

/** @typedef {import('../../packages/jit/dist/ir/operations.js').Instance} Instance */

const CPP_TYPES = {
  pred: 'uint8_t',
  s32: 'int32_t',
  s64: 'int64_t',
  u64: 'uint64_t',
  f32: 'float',
  f64: 'double',
};
/** For inline assembly: the letter of each type's register, and its width. */
const ASSEMBLY = { pred: '', s32: 'r32', s64: 'l64', u64: 'l64', f32: 'f32', f64: 'd64' };

/**
 * A struct for each instance. All take three operands, so that one loop serves them all.
 * @param {readonly Instance[]} instances
 */
export function operationsHeader(instances) {
  const structs = instances.map(({ name, operands, result, cpp, isCostly }) => {
    const [a, b, c] = [0, 1, 2].map((index) => CPP_TYPES[operands[index] ?? 'pred']);
    return `struct ${name} {
  using Result = ${CPP_TYPES[result]};
  using A = ${a};
  using B = ${b};
  using C = ${c};
  static constexpr bool kIsCostly = ${isCostly};
  static WD_FUNCTION Result of(A a, [[maybe_unused]] B b = {}, [[maybe_unused]] C c = {}) { return ${cpp}; }
};`;
  });
  return `// Generated from src/ir/operations.ts.
#pragma once

#include <arithmetic.hpp>

namespace operations {
${structs.join('\n')}
}

#define WARPDOCK_OPERATIONS(X) ${instances.map(({ name }) => `X(${name})`).join(' ')}
`;
}

/**
 * A kernel for each instance that has no PTX of its own. Its operands and result are registers that don't exist
 * yet, which nvcc allows because it doesn't assemble the PTX. So its body can be pasted anywhere.
 * @param {readonly Instance[]} instances
 */
export function templatesSource(instances) {
  const kernels = instances
    .filter(({ ptx }) => ptx === undefined)
    .map(({ name, operands, result }) => {
      const names = ['a', 'b'].slice(0, operands.length);
      const loads = operands.map((type, index) => {
        const [letter, width] = [ASSEMBLY[type][0], ASSEMBLY[type].slice(1)];
        return `  ${CPP_TYPES[type]} ${names[index]};\n  asm volatile("mov.b${width} %0, %%${names[index]};" : "=${letter}"(${names[index]}));`;
      });
      const store = `"mov.b${ASSEMBLY[result].slice(1)} %%result, %0;" :: "${ASSEMBLY[result][0]}"(operations::${name}::of(${names.join(', ')}))`;
      return `extern "C" __global__ void ${name}() {\n${loads.join('\n')}\n  asm volatile(${store});\n}`;
    });
  return `// Generated from src/ir/operations.ts.\n#include <operations.hpp>\n\n${kernels.join('\n')}\n`;
}
