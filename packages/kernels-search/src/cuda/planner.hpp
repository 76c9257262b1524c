// Chooses a method by a rough estimate of its time. The figures are nanoseconds on an H100, and only their
// ratios matter.
#pragma once

#include "method.hpp"

template <typename T>
class Planner {
 public:
  Planner(const wd_device& device, const Search<T>& search, int k)
      : search_(search), k_(k), processors_(device.processor_count) {}

  Method quickest() const {
    Method best{false, Keep::keys, 0, false, search_.rowCount};
    // A tile counts its depth in 32 bits. So long a row leaves room for only a few.
    if (search_.rowCount == 0 || search_.dimension >= 1 << 30) return best;
    double least = search_.rowCount <= kMostCandidates ? timeOf(best) : INFINITY;
    const auto consider = [&](const Method& method) {
      if (method.candidates() > kMostCandidates) return;
      if (const double time = timeOf(method); time < least) best = method, least = time;
    };
    const bool maySubtract = !kIsInteger<T> && search_.metric == Metric::l2;
    if (maySubtract) considerPasses(true, consider);
    if (!subtractsFreely(search_)) considerPasses(false, consider);
    return best;
  }

 private:
  static constexpr int64_t kMostCandidates = 1 << 18;
  static constexpr double kLaunch = 2500, kBytesPerNanosecond = 3000;

  // Whether a tile's scores are the very ones that are reported.
  bool isExact() const { return kIsInteger<T> && search_.metric != Metric::cosine; }

  template <typename Consider>
  void considerPasses(bool subtracts, Consider consider) const {
    // float32 distances must be as accurate as differences make them. So a few more chunks are chosen, which
    // shows afterwards that rounding hid no row.
    const bool needsProof = sizeof(T) == 4 && search_.metric == Metric::l2 && !subtracts;
    const int64_t kept = needsProof ? k_ + 3 + k_ / 16 : k_;
    if (kept > wd::kMostSelected) return;
    const Rescoring least =
        isExact() || subtracts || search_.metric == Metric::dot ? Rescoring::none : Rescoring::near;
    for (const Keep keep : {Keep::keys, Keep::best}) {
      if (keep == Keep::best && kept > 1) continue;
      if (!isExact()) consider({true, keep, 0, subtracts, kept, Rescoring::all});
      consider({true, keep, 0, subtracts, kept, least});
    }
    for (int bits = kLeastChunkBits;
         bits <= kMostChunkBits && kept << bits < search_.rowCount && search_.rowCount > 1 << kMostChunkBits;
         ++bits)
      consider({true, Keep::keys, bits, subtracts, kept, Rescoring::all});
  }

  double timeOf(const Method& method) const {
    const Division division(search_, method);
    const double queries = division.batch;
    double time = 0;
    if (method.hasPass) time += passTime(method, division);
    if (method.rescoring != Rescoring::none) {
      // A long query doesn't stay in the nearest cache.
      const double bytes = search_.rowBytes() * (search_.rowBytes() > 8192 ? 1.25 : 1);
      const double ofRow = method.rescoring == Rescoring::near ? 0.02 : 0.04 + bytes / kBytesPerNanosecond;
      time += kLaunch + ofRow * queries * method.candidates();
      // Chosen rows are usually still in order.
      const bool isSorted =
          method.hasPass && method.chunkBits == 0 && (method.rescoring == Rescoring::near || k_ < 100);
      time += choosingTime(queries, method.candidates(), isSorted ? 1 : k_);
    }
    // The repeat is launched even if no query needs it.
    if (mayCancel(search_, method)) time += 5 * kLaunch;
    time *= search_.queryCount / queries;
    // The scores of a matrix product are a little less accurate, which is accepted only for a clear gain.
    const bool isAccurate = method.rescoring == Rescoring::all || isExact() || streamsRows(search_);
    return isAccurate ? time : 1.1 * time + 3 * kLaunch;
  }

  // Of the sums alone: the longest of their arithmetic, their reads, and one block's way through the depth.
  double summingTime(bool subtracts, double queries) const {
    const double rows = search_.rowCount, bytes = search_.rowBytes(), dimension = search_.dimension;
    const bool isDirect = hasShortRows(search_) || streamsRows(search_);
    const double ofTerms =
        isDirect || subtracts ? 0.00013 * dimension : (sizeof(T) == 4 ? 6e-6 : 2e-6) * bytes;
    const double height = subtracts && !isDirect && rows <= kFewestRows ? kFewestRows
                          : rows <= 64                                  ? 32
                                                                        : 128,
                 width = isDirect    ? 1
                         : subtracts ? 32
                                     : 16;
    const double pairs = std::ceil(rows / height) * height * std::ceil(queries / width) * width;
    const double latency =
        std::min(3 * bytes, 7000 + 20 * std::sqrt(bytes)) * (subtracts && !isDirect ? 4 : 1);
    // A tile of only a few lines has too few reads in flight to keep the memory busy.
    return std::max(
        {pairs * (0.0005 + ofTerms), std::max(rows + queries, 64.0) * bytes / kBytesPerNanosecond, latency});
  }

  double passTime(const Method& method, const Division& division) const {
    const double queries = division.batch, time = kLaunch + summingTime(method.subtracts, queries);
    // The tiles of one query take turns at its best match.
    if (method.keep == Keep::best)
      return std::max(time, search_.rowCount / 32.0) + kLaunch +
             (method.rescoring == Rescoring::none ? kLaunch : 0);
    const int64_t keys = wd::divideUp(division.segmentRows, 1 << method.chunkBits);
    const int parts = partsFor(division.batch, keys, method.kept, processors_);
    const double merging = choosingTime(queries, (parts + 1) * method.kept, method.kept);
    return time +
           division.segments * (queries * keys * 4 / kBytesPerNanosecond +
                                choosingTime(queries * parts, keys / parts, method.kept)) +
           (division.segments - (parts == 1)) * merging;
  }

  double choosingTime(double lists, int64_t items, int64_t kept) const {
    // Longer lists may take rounds too, but they gain little by it.
    if (suitsRounds(2 * items, kept)) return kLaunch + lists * (kept + 1) * (items + 8 * kept) / 3000;
    // A block reads the items of each list a few times, and sorts those that it keeps.
    const double ofList = 0.6 * items + 5 * std::min(items, kept);
    return kLaunch + std::max(ofList + kLaunch, lists * (1.5 + ofList / processors_));
  }

  const Search<T>& search_;
  int k_, processors_;
};
