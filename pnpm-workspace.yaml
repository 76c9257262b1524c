packages:
  - packages/*
  - bench
  - examples
  - tests
ignoredBuiltDependencies:
  - koffi
