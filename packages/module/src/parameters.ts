// From a kernel's description to the parameters that core checks a launch against.
import { WarpdockError } from '@warpdock/core';
import { describeValue, type ModuleParameter, mismatch } from '@warpdock/core/extend';
import { bytesOf, typeOf } from './describe/c-types.js';
import { parseParameter } from './describe/declarations.js';
import type { KernelInfo, ParameterInfo } from './describe/description.js';

/** `declared` is the user's list of C declarations, which takes the place of the compiler's types. */
export function parametersOf(kernel: KernelInfo, declared: unknown): ModuleParameter[] {
  const all = declared === undefined ? kernel.parameters : withDeclarations(kernel, declared);
  return all.map((parameter): ModuleParameter => {
    const type = typeOf(parameter);
    if (!type) throw unsupported(kernel, parameter);
    const { name, bytes } = parameter;
    if (bytesOf(type) !== bytes) {
      throw mismatch(
        'ERR_ARGUMENT',
        `${kernel.name} parameter ${name}`,
        `a type of ${bytes} bytes`,
        `${parameter.type}, which has ${bytesOf(type)}`,
      );
    }
    const kind = type.isPointer ? (type.isConst ? 'input' : 'output') : 'scalar';
    return { name, kind, dtype: type.dtype, alignment: type.alignment };
  });
}

function withDeclarations({ name, parameters }: KernelInfo, declared: unknown): ParameterInfo[] {
  const subject = `${name} parameters`;
  if (!Array.isArray(declared) || !declared.every((item) => typeof item === 'string'))
    throw mismatch(
      'ERR_ARGUMENT',
      subject,
      "an array of C declarations, such as ['float* x', 'int n']",
      describeValue(declared),
    );
  if (declared.length !== parameters.length)
    throw mismatch(
      'ERR_ARGUMENT',
      subject,
      `${parameters.length}, of ${sizesOf(parameters)} bytes`,
      String(declared.length),
    );
  return parameters.map((parameter, index) => {
    const { type, name: given } = parseParameter(declared[index] as string);
    return { name: given ?? parameter.name, type, bytes: parameter.bytes };
  });
}

const sizesOf = (parameters: readonly ParameterInfo[]): string =>
  parameters.map(({ bytes }) => bytes).join(', ');

function unsupported({ name: kernel, parameters }: KernelInfo, { name, type }: ParameterInfo): WarpdockError {
  if (type === undefined) {
    return new WarpdockError(
      'ERR_ARGUMENT',
      `The types of the parameters of ${kernel} aren't known. They have ${sizesOf(parameters)} bytes. List them, as in kernel('${kernel}', ['const float* x', 'int n']).`,
    );
  }
  const remedy = type.endsWith('*')
    ? "To pass a buffer of plain data for it, list the kernel's parameters yourself, with void* for this one."
    : 'Pass its fields as parameters of their own, or in a buffer.';
  return new WarpdockError(
    'ERR_UNSUPPORTED',
    `${kernel} parameter ${name} has the type ${type}, which can't be passed. ${remedy}`,
  );
}
