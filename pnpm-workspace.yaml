packages:
  - packages/*
  - bench
  - examples
  - tests
