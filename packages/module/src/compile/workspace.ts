// A temporary folder in which nvcc compiles the user's file, by way of a file that includes it.
//
// nvcc passes its arguments on through a shell. So none of the user's paths or macros is among them: the file is
// named in an #include, macros are in a file of arguments, and each folder of headers is reached through a link.
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { architectureFlags, withoutPlainPtx } from './architectures.js';
import { runNvcc } from './nvcc.js';
import type { Request } from './request.js';

export interface Output {
  readonly image: Buffer;
  readonly ptx: string;
  readonly preprocessed: string;
}

/** A kernel that only we launch looks unused to nvcc. */
const UNUSED = '177';

/** A line of the host compiler's file of arguments, in which a backslash makes any character plain. */
const defineArgument = ([name, value]: readonly [string, string]): string =>
  `-D${name}=${value.replace(/[\s'"\\]/g, '\\$&')}\n`;

export class Workspace {
  #runs = 0;

  private constructor(
    private readonly folder: string,
    private readonly nvcc: string,
    private readonly request: Request,
  ) {}

  static async use<T>(
    nvcc: string,
    request: Request,
    work: (workspace: Workspace) => Promise<T>,
  ): Promise<T> {
    const folder = await mkdtemp(join(tmpdir(), 'warpdock-'));
    try {
      const { input, defines, include } = request;
      if ('source' in input) await writeFile(join(folder, 'source.cu'), input.source);
      await writeFile(join(folder, 'defines'), defines.map(defineArgument).join(''));
      await Promise.all(include.map((target, index) => symlink(target, join(folder, `include${index}`))));
      return await work(new Workspace(folder, nvcc, request));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Compiles the user's file with some lines after it. The image is a fatbin, or else PTX. */
  async compile(after: readonly string[], kind: 'fatbin' | 'ptx'): Promise<Output> {
    const { input, lateDefines, architectures } = this.request;
    const kept = join(this.folder, `run${this.#runs++}`);
    const [unit, output] = [join(kept, 'unit.cu'), join(kept, `image.${kind}`)];
    const lines = [
      ...lateDefines.map(([name, value]) => `#define ${name} ${value}`),
      `#include "${'path' in input ? input.path : join(this.folder, 'source.cu')}"`,
      '#line 1 "instances"',
      ...after,
    ];
    await mkdir(kept);
    await writeFile(unit, `${lines.join('\n')}\n`);
    const last = String(architectures.at(-1)).replace(/-.*/, '');
    const args = [
      ...[`-${kind}`, '--keep', '--keep-dir', kept, '-diag-suppress', UNUSED, '-o', output],
      ...(kind === 'ptx' ? [`-arch=compute_${last}`] : architectureFlags(architectures)),
      ...this.#usersFlags(),
      unit,
    ];
    await runNvcc(this.nvcc, args, (text) =>
      this.restorePaths(text).replaceAll(`run${this.#runs - 1}/unit.cu`, 'the module'),
    );

    const files = await readdir(kept);
    const read = (extension: string): Promise<string> => {
      const all = files.filter((file) => file.endsWith(extension));
      return readFile(
        join(kept, String(all.find((file) => file.includes(`compute_${last}.`)) ?? all[0])),
        'utf8',
      );
    };
    return { image: await readFile(output), ptx: await read('.ptx'), preprocessed: await read('.cpp1.ii') };
  }

  /** The text of the headers that nvcc includes before any file. */
  async preprocessHeaders(): Promise<string> {
    const [unit, output] = [join(this.folder, 'empty.cu'), join(this.folder, 'empty.ii')];
    await writeFile(unit, '');
    await runNvcc(this.nvcc, ['-E', '-o', output, ...this.#usersFlags(), unit], (text) => text);
    return readFile(output, 'utf8');
  }

  /** The files of this folder itself are left with only their names. */
  restorePaths(text: string): string {
    const [first, ...rest] = text.split(`${this.folder}/`);
    const restored = rest.map((part) =>
      part.replace(/^include(\d+)/, (_, index) => String(this.request.include[index])),
    );
    return [first, ...restored].join('');
  }

  #usersFlags(): string[] {
    const { defines, include, flags } = this.request;
    return [
      ...(defines.length > 0 ? ['-Xcompiler', `@${join(this.folder, 'defines')}`] : []),
      ...include.map((_, index) => `-I${join(this.folder, `include${index}`)}`),
      ...withoutPlainPtx(flags),
    ];
  }
}
