/** A system that releases load on. docs/installing.md promises these. */
export interface System {
  readonly name: string;
  /** The newest symbol version that it has, for each family of glibc, libstdc++ and libgcc. */
  readonly versions: Readonly<Record<string, string>>;
}

export const RHEL_8: System = {
  name: 'RHEL 8',
  versions: { GLIBC: '2.28', GLIBCXX: '3.4.25', CXXABI: '1.3.11', GCC: '7.0.0' },
};

export const RHEL_9: System = {
  name: 'RHEL 9',
  versions: { GLIBC: '2.34', GLIBCXX: '3.4.29', CXXABI: '1.3.13', GCC: '11.0' },
};

/** The most that anyone's release may need. */
export const NEWEST_SYSTEM: System = {
  name: 'glibc 2.34 with the libstdc++ of GCC 12',
  versions: { GLIBC: '2.34', GLIBCXX: '3.4.30', CXXABI: '1.3.13' },
};
