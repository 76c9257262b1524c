// Compiles ahead of time, to a fatbin and an ES module that opens it.
import { mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { WarpdockError } from '@warpdock/core';
import { checkOptions, mismatch } from '@warpdock/core/extend';
import { RELEASE_ARCHITECTURES } from '@warpdock/core/toolchain';
import { compile } from './compile/compile.js';
import { requireNvcc } from './compile/nvcc.js';
import { type CompileOptions, checkRequest, OPTION_NAMES } from './compile/request.js';
import { layoutOf, typeOf } from './describe/c-types.js';
import type { KernelInfo, ModuleDescription, ParameterInfo } from './describe/description.js';
import { checkInput } from './input.js';
import { signatureOf } from './lookup.js';

export interface CompileModuleOptions extends CompileOptions {
  /** In CMake's form: '90-real' is machine code, '90-virtual' is PTX, and '90' is both. By default, those of a release. */
  readonly architectures?: readonly string[] | undefined;
}

const HEADER = '// Written by `warpdock compile`. Compile the source again instead of editing this.';
/** The words that may name a parameter in C++, but not in TypeScript. */
const RESERVED =
  /^(await|debugger|extends|finally|function|implements|import|in|instanceof|interface|let|null|package|super|typeof|var|with|yield)$/;
const quoted = JSON.stringify;

/** Writes NAME.fatbin, NAME.mjs and NAME.d.mts into the folder. It needs nvcc, but no card. */
export async function compileModule(
  file: string | URL,
  folder: string,
  options?: CompileModuleOptions,
): Promise<{ files: string[]; kernels: readonly KernelInfo[] }> {
  const { architectures = RELEASE_ARCHITECTURES, ...rest } = checkOptions('compile', options, [
    ...OPTION_NAMES,
    'architectures',
  ]);
  const input = await checkInput('compile', file);
  const request = checkRequest('compile', input, rest, architectures);
  if (request.architectures.length === 0)
    throw mismatch('ERR_ARGUMENT', 'compile architectures', 'one or more', 'none');
  const { image, description } = await compile(requireNvcc(), request);
  if (description.kernels.length === 0) {
    const remedy =
      description.templates.length > 0
        ? ` Name the instances of ${description.templates.join(' and ')} to compile.`
        : '';
    throw new WarpdockError('ERR_COMPILE', `${file} has no kernel.${remedy}`);
  }
  const name = 'path' in input ? parse(input.path).name : 'source';
  const contents = { fatbin: image, mjs: moduleText(name, description), 'd.mts': typesText(description) };
  await mkdir(folder, { recursive: true });
  const files = Object.keys(contents).map((extension) => join(folder, `${name}.${extension}`));
  await Promise.all(Object.values(contents).map((data, index) => writeFile(files[index] as string, data)));
  return { files, kernels: description.kernels };
}

function moduleText(name: string, description: ModuleDescription): string {
  return `${HEADER}
import { openCompiled } from '@warpdock/module';

const description = ${quoted(description, null, 2)};

// A CommonJS bundle has no import.meta.url, which openCompiled explains.
export const open = (context) => openCompiled(context, import.meta.url && new URL(${quoted(`./${encodeURIComponent(name)}.fatbin`)}, import.meta.url), description);
`;
}

function typesText({ kernels, variables }: ModuleDescription): string {
  const kernelLines = kernels.flatMap((kernel) => {
    const isOverloaded = kernels.some((other) => other !== kernel && other.name === kernel.name);
    const names = new Set([isOverloaded ? signatureOf(kernel) : kernel.name, ...(kernel.aliases ?? [])]);
    return [...names].map(
      (name) => `  ${quoted(name)}: [${kernel.parameters.map(argumentText).join(', ')}];\n`,
    );
  });
  const variableLines = variables.map(
    ({ name, type }) => `  ${quoted(name)}: '${layoutOf(type)?.dtype ?? 'uint8'}';\n`,
  );
  return `${HEADER}
import type { Context, DeviceBuffer } from '@warpdock/core';
import type { Argument, Module } from '@warpdock/module';

export interface Kernels {
${kernelLines.join('')}}

export interface Variables {
${variableLines.join('')}}

export function open(context: Context): Promise<Module<Kernels, Variables>>;
`;
}

function argumentText(parameter: ParameterInfo, index: number): string {
  const label =
    /^\w+$/.test(parameter.name) && !RESERVED.test(parameter.name) ? parameter.name : `argument${index + 1}`;
  const { isPointer, dtype } = typeOf(parameter) ?? {};
  if (isPointer) return `${label}: DeviceBuffer${dtype ? `<'${dtype}'>` : ''} | null`;
  if (!dtype) return `${label}: Argument`;
  return `${label}: ${dtype === 'bool' ? 'boolean' : dtype.endsWith('int64') ? 'number | bigint' : 'number'}`;
}
