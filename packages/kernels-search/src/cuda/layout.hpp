// How a pass is divided among blocks.
#pragma once

#include "pass.cuh"

enum class Tiling {
  shortRows,
  shortAndFewRows,
  fewestRows,
  fewRows,
  fewOfBoth,
  queries16,
  queries32,
  queries64,
  queries128,
  pipeline,
  oneQuery
};

constexpr int kFewestRows = 8;

// The parts of a pass that are the same for every batch and range of rows, so that equal rows always tie.
struct Layout {
  Tiling tiling;
  // The first queries, whose tiles fill the card a whole number of times. The tiles of the others would leave
  // much of it idle, so their depth is divided, and partial sums go to scratch.
  int64_t wholeQueries = INT64_MAX;
  int splits = 1;
  size_t scratchBytes = 0;
};

// Rows of a few elements would fill a slab mostly with zeros, and with few queries they would give a block
// too little to read. Some are also so close together that distances from dot products would be repeated.
template <typename T>
bool hasShortRows(const Search<T>& search) {
  const bool mayCancel = !kIsInteger<T> && search.metric == Metric::l2;
  return search.dimension <= (search.queryCount <= 4 ? 24 : mayCancel ? 8 : 4);
}

template <typename T>
bool streamsRows(const Search<T>& search) {
  return search.queryCount == 1 && search.isAligned() && search.rowBytes() >= 32;
}

// Whether a pass sums in plain arithmetic anyway, so that a distance costs no more than a dot product.
template <typename T>
bool subtractsFreely(const Search<T>& search) {
  return !kIsInteger<T> && search.metric == Metric::l2 && (hasShortRows(search) || streamsRows(search));
}

// These two are defined in scan.cuh. `search` is the largest batch, and `rows` the longest range.
template <typename T>
Layout layoutFor(const wd_device& device, const Search<T>& search, int64_t rows, bool subtracts);

template <typename T>
void scan(const wd::Workspace& work, const Pass<T>& pass, const Layout& layout, void* scratch);
