import type { DType } from '@warpdock/core';

const CPP_TYPES: Readonly<Record<DType, string>> = {
  bool: 'wd::bool8',
  int8: 'int8_t',
  uint8: 'uint8_t',
  int16: 'int16_t',
  uint16: 'uint16_t',
  int32: 'int32_t',
  uint32: 'uint32_t',
  int64: 'int64_t',
  uint64: 'uint64_t',
  float16: 'wd::float16',
  bfloat16: 'wd::bfloat16',
  float32: 'float',
  float64: 'double',
};

/** The words of C++, the compilers' macros, and the generated struct's own members. */
const TAKEN = new Set(
  (
    'alignas alignof and asm auto bitand bitor bool break case catch char class compl const constexpr continue ' +
    'decltype default delete do double else enum explicit export extern false float for friend goto if inline ' +
    'int long mutable namespace new noexcept not nullptr operator or private protected public register return ' +
    'short signed sizeof static struct switch template this throw true try typedef typeid typename typeof union ' +
    'unsigned using virtual void volatile while xor assert errno linux stderr stdin stdout unix call plan run std wd ' +
    'const_cast dynamic_cast static_assert static_cast reinterpret_cast thread_local wchar_t size_t int64_t uint64_t wd_call ' +
    'BUFSIZ EOF INFINITY NAN NULL T To'
  ).split(' '),
);

export function cppType(dtype: DType): string {
  return CPP_TYPES[dtype];
}

/** A declared name as C++ can have it. */
export function identifier(name: string): string {
  return TAKEN.has(name) ? `${name}_` : name;
}

export function capitalised(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function entryName(kernel: string): string {
  return `warpdock_kernel_${kernel}`;
}
