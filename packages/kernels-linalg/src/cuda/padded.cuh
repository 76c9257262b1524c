// With 16-bit floats, cuBLAS is up to five times slower unless every line is a whole number of 16 bytes, and
// begins at a multiple of that. So a large product is padded with zeros to such lengths.
#pragma once

#include "aligned.cuh"

template <typename T>
struct Unpad {
  __device__ T load(int64_t at) const {
    const auto [line, column] = columns.divide(at);
    const auto [matrix, row] = rows.divide(line);
    return from[(matrix * paddedRows + row) * paddedColumns + column];
  }
  __device__ void store(int64_t at, T value) const { to[at] = value; }

  T* to;
  const T* from;
  wd::Divisor rows, columns;
  int64_t paddedRows, paddedColumns;
};

// Calls multiply(product), with a padded product if this one is large enough to pay for the copies.
template <typename T, typename Multiply>
void multiplyPadded(wd::Workspace& work, const Product<T>& product, Multiply multiply) {
  constexpr int64_t kTermsPerCopiedElement = 128, kTermsForLaunches = 1 << 30;
  const auto roundUp = [](int64_t length) { return wd::divideUp(length, 8) * 8; };
  const int64_t rows = product.a.first.along == wd::Along::side ? roundUp(product.rows()) : product.rows(),
                columns = roundUp(product.columns()), depth = roundUp(product.depth());
  const auto copiedOf = [&](const Factors<T>& factors, int64_t side) {
    return factors.first.isAlignedTo(16) && factors.stride == side * depth ? 0 : factors.count * side * depth;
  };
  const int64_t size = product.batch() * rows * columns;
  const bool copiesResult = size > product.size || reinterpret_cast<uintptr_t>(product.out) % 16 != 0;
  const int64_t copied = copiedOf(product.a, rows) + copiedOf(product.b, columns) + (copiesResult ? size : 0);
  // cuBLAS has other kernels for a vector, which need no padding.
  const bool hasVector = product.rows() == 1 || product.columns() == 1;
  if (hasVector || depth < (kTermsPerCopiedElement * copied + kTermsForLaunches) / product.size)
    return multiply(product);

  Product<T> padded = product;
  for (const auto& [factors, side] : {std::pair{&padded.a, rows}, std::pair{&padded.b, columns}}) {
    wd::Factor<T>& first = factors->first;
    if (copiedOf(*factors, side) > 0)
      align(work, *factors, first.along == wd::Along::depth ? side - first.side : depth - first.depth);
    first.side = side;
    first.depth = depth;
  }
  padded.size = size;
  if (copiesResult) padded.out = work.take<T>(size);
  multiply(padded);
  if (!copiesResult) return;
  wd::moveEach(work, product.size,
               Unpad<T>{product.out, padded.out, wd::Divisor(product.rows()), wd::Divisor(product.columns()),
                        rows, columns});
}
