/** Node's name for each processor that Warpdock runs on, with the name that compilers and CMake use. */
export const MACHINES = { x64: 'x86_64', arm64: 'aarch64' } as const;

export type Processor = keyof typeof MACHINES;

export const PROCESSORS = Object.keys(MACHINES) as Processor[];

export const OWN_PROCESSOR = process.arch as Processor;
