// What to compile for, in CMake's form: '90-real' is machine code, '90-virtual' is PTX, and '90' is both.
import { nvccArchitectures } from '@warpdock/core/toolchain';

/** From sm_90 on, some instructions exist only in a variant for exactly that card, as wgmma does in sm_90a. */
const FIRST_WITH_VARIANT = 90;

/** The one that has all of a card's instructions. With PTX, it also runs on a later card that imitates this one. */
export const architectureOfCard = (capability: number): string =>
  capability >= FIRST_WITH_VARIANT ? `${capability}a-real` : String(capability);

export function architectureFlags(architectures: readonly string[]): string[] {
  return architectures.flatMap((architecture) => {
    const [number, kind] = architecture.split('-');
    const codes = [...(kind === 'virtual' ? [] : ['sm']), ...(kind === 'real' ? [] : ['compute'])];
    return codes.map((code) => `-gencode=arch=compute_${number},code=${code}_${number}`);
  });
}

/** nvcc takes `-arch=sm_90a` to mean PTX for the plain sm_90 as well, and then refuses the variant's instructions. */
export function withoutPlainPtx(flags: readonly string[]): string[] {
  // No flag has a line break.
  const rewritten = flags
    .join('\n')
    .replace(/^(?:-arch|--gpu-architecture)[=\n]sm_(\d+a)$/gm, '-gencode=arch=compute_$1,code=sm_$1');
  return rewritten.split('\n').filter(Boolean);
}

/** For an nvcc that has said that it doesn't know one of them. Its PTX for an earlier card runs on the later ones. */
export function withOlderNvcc(nvcc: string, architectures: readonly string[], diagnostics: string): string[] {
  const refused = /Unsupported gpu architecture '[a-z]+_(\w+)'/.exec(diagnostics)?.[1];
  if (!refused) return [...architectures];
  const number = Number.parseInt(refused, 10);
  const nearest = nvccArchitectures(nvcc).findLast((known) => known <= number);
  // An nvcc may know a card, but not its variant.
  const kind = nearest === number ? 'real' : 'virtual';
  return replace(architectures, refused, nearest === undefined ? undefined : `${nearest}-${kind}`);
}

/** For code in which ptxas has found an instruction that a plain architecture lacks. */
export function withVariant(architectures: readonly string[], diagnostics: string): string[] {
  const lacking = lackingArchitecture(diagnostics);
  const hasVariant = Number(lacking) >= FIRST_WITH_VARIANT && !architectures.includes(`${lacking}-virtual`);
  return replace(architectures, lacking, hasVariant ? architectureOfCard(Number(lacking)) : undefined);
}

/** The architecture that ptxas has blamed, such as '75' or '90a'. */
export const lackingArchitecture = (diagnostics: string): string | undefined =>
  /not supported on \.target 'sm_(\w+)'/.exec(diagnostics)?.[1];

function replace(
  architectures: readonly string[],
  name: string | undefined,
  other: string | undefined,
): string[] {
  return [...new Set(architectures.map((one) => (other && one.split('-')[0] === name ? other : one)))];
}
