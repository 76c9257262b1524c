packages:
  - packages/*
  - bench
  - examples
  - tests
ignoredBuiltDependencies:
  - esbuild
  - koffi
  - usearch
  - zstd-napi
