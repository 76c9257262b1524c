// A call to `matmul`, as a batch of products of two factors.
#pragma once

#include <warpdock/factor.hpp>
#include <warpdock/reduce.hpp>
#include <warpdock/strided.hpp>
#include <warpdock/sum.hpp>

template <typename T>
struct Factors {
  // The last two axes are the matrix. A vector is one line along the depth.
  Factors(const wd::Input<T>& x, wd::Along along, const int64_t* batchShape, int batchRank) {
    const int64_t width = x.extent(-1), lines = x.ndim > 1 ? x.extent(-2) : 1;
    const bool isAlongDepth = x.ndim == 1 || along == wd::Along::depth;
    first = {x.data, isAlongDepth ? lines : width, isAlongDepth ? width : lines, width,
             isAlongDepth ? wd::Along::depth : wd::Along::side};
    if (first.side == 1) first = {x.data, 1, first.depth, first.depth, wd::Along::depth};
    stride = lines * width;
    count = x.size / stride;
    matrices = wd::Strides::broadcast(x.shape, std::max(x.ndim - 2, 0), batchShape, batchRank);
  }

  // The factor of one product of the batch.
  WD_FUNCTION wd::Factor<T> at(int64_t product) const {
    wd::Factor<T> factor = first;
    factor.data += matrices.offsetOf(product) * stride;
    return factor;
  }

  wd::Factor<T> first;
  int64_t count, stride;  // Of the input's own matrices.
  wd::Strides matrices;   // Which of them each product takes.
};

template <typename T>
struct Product {
  using Sum = wd::Wide<T>;

  // No input is empty.
  Product(const wd::Input<T>& left, const wd::Input<T>& right, bool transposeA, bool transposeB,
          const wd::Output<T>& result)
      : a(left, transposeA ? wd::Along::side : wd::Along::depth, result.shape, batchRankOf(left, right)),
        b(right, transposeB ? wd::Along::depth : wd::Along::side, result.shape, batchRankOf(left, right)),
        out(result.data),
        size(result.size),
        rowStride(columns()) {
    // Matrices that lie one after another and share their right factor are one tall matrix.
    if (b.count > 1 || a.first.along != wd::Along::depth) return;
    a.first.side *= a.count;
    a.stride *= a.count;
    a.count = 1;
    a.matrices = b.matrices = {};
  }

  WD_FUNCTION int64_t rows() const { return a.first.side; }
  WD_FUNCTION int64_t columns() const { return b.first.side; }
  WD_FUNCTION int64_t depth() const { return a.first.depth; }
  int64_t batch() const { return size / (rows() * columns()); }

  WD_FUNCTION int64_t positionOf(int64_t product, int64_t row, int64_t column) const {
    return product * rows() * columns() + row * rowStride + column * columnStride;
  }

  // Computes the transposed product if that has fewer columns, so that only tall shapes need kernels.
  void makeTall() {
    if (columns() <= rows()) return;
    std::swap(a, b);
    std::swap(rowStride, columnStride);
  }

  WD_FUNCTION void put(int64_t split, int64_t position, Sum sum) const {
    if (partials) {
      partials[split * size + position] = sum;
    } else {
      out[position] = wd::narrow<T>(sum);
    }
  }

  // When there are too few results to keep the device busy, the depth is split. Calls multiply(splits), for
  // parts that are `segment` deep, and then adds up their results.
  template <typename Multiply>
  void inSplits(wd::Workspace& work, int64_t wanted, int64_t step, Multiply multiply) {
    constexpr int64_t kMostPartialBytes = 64 << 20, kDeepest = 1 << 30;
    wanted = std::clamp<int64_t>(kMostPartialBytes / (size * sizeof(Sum)), 1, std::max<int64_t>(wanted, 1));
    segment = std::min(kDeepest, wd::divideUp(depth(), wanted * step) * step);
    const int64_t shape[] = {wd::divideUp(depth(), segment), size};
    if (shape[0] > 1) partials = work.take<Sum>(shape[0] * size);
    multiply(shape[0]);
    if (partials)
      wd::reduce(work, wd::Sum<Sum>{}, wd::Output<T>(out, &size, 1, size),
                 wd::Input<Sum>(partials, shape, 2, shape[0] * size), 0);
  }

  Factors<T> a, b;
  T* out;
  int64_t size, rowStride, columnStride = 1;
  int64_t segment = 0;
  Sum* partials = nullptr;

 private:
  static int batchRankOf(const wd::Input<T>& a, const wd::Input<T>& b) {
    return std::max({a.ndim - 2, b.ndim - 2, 0});
  }
};

// Our own kernels. They are slow to compile, so halves.cu and floats.cu each have those of two dtypes.
template <typename T>
void multiplyOurselves(wd::Workspace& work, Product<T>& product);
