// Chooses how to search, by a rough estimate of each method's time. The figures are an H100's, in
// nanoseconds.
#pragma once

#include <cstdio>
#include "layout.hpp"

enum class Rescoring { none, near, all };

struct Method {
  // Without a pass, every row is a candidate.
  bool hasPass = true;
  Keep keep = Keep::keys;
  int chunkBits = 0;
  bool subtracts = false;
  // The chunks that are chosen for each query.
  int64_t kept;
  Rescoring rescoring = Rescoring::all;

  int64_t candidates() const { return rescoring == Rescoring::none ? 0 : kept << chunkBits; }
};

// Whether a method gets distances from rounded dot products, which cancel where vectors are close.
template <typename T>
bool mayCancel(const Search<T>& search, const Method& method) {
  return !kIsInteger<T> && search.metric == Metric::l2 && method.hasPass && !method.subtracts;
}

// How the queries and the rows are divided, so that the scratch stays within 64 MiB. The rest of that is for
// the splits or the rows' lengths, and for the pool's padding.
struct Division {
  static constexpr int64_t kMostKeys = (26 << 20) / sizeof(uint32_t),
                           kMostMatches = (14 << 20) / sizeof(Match);
  // A segment of rows holds whole tiles and chunks.
  static constexpr int64_t kRowStep = 256;

  template <typename T>
  Division(const Search<T>& search, const Method& method) : segmentRows(search.rowCount) {
    const bool hasKeys = method.hasPass && method.keep == Keep::keys;
    const int64_t keys = wd::divideUp(search.rowCount, kLaneRows << method.chunkBits) * kLaneRows;
    // Each segment needs its own choosing, and each batch reads all the rows.
    const int64_t leastBatch = method.kept >= 64 ? 128 : 256,
                  lists = method.hasPass ? 2 * method.kept + 1 : 1;
    int64_t most = kMostMatches / (method.candidates() + lists);
    if (hasKeys) most = std::min(most, std::max(kMostKeys / keys, leastBatch));
    // A grid has fewer than 2^31 blocks.
    batch = evenBatch(search.queryCount, std::min(most, 8 * ((1 << 30) / (search.rowCount / 32 + 1))));
    if (!hasKeys || batch * keys <= kMostKeys) return;
    segments = wd::divideUp(batch * keys, kMostKeys);
    segmentRows = std::min(search.rowCount, wd::divideUp(search.rowCount, segments * kRowStep) * kRowStep);
  }

  int64_t batch, segments = 1, segmentRows;
};

// One block takes long over many keys, so a few queries' keys are divided.
inline int partsFor(int64_t queries, int64_t keys, int64_t kept, int processors) {
  const int64_t parts = std::min<int64_t>(
      {2 * processors / queries, keys / 4096, static_cast<int64_t>(std::sqrt(keys / kept))});
  return parts < 2 || keys < 12288 ? 1 : parts;
}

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
    static double said;
    static bool says = getenv("T_SAY");
    if (says && said != least)
      said = least, fprintf(stderr, "p%d kp%d b%d s%d r%d %.0f\t", best.hasPass, (int)best.keep,
                            best.chunkBits, best.subtracts, (int)best.rescoring, least / 1000);
    return best;
  }

 private:
  static constexpr int64_t kMostCandidates = 1 << 18;
  static constexpr double kLaunch = 2500, kBytesInOne = 3000;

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
      const double ofRow = method.rescoring == Rescoring::near ? 0.02 : 0.04 + bytes / kBytesInOne;
      time += kLaunch + ofRow * queries * method.candidates();
      // Chosen rows are usually still in order.
      const bool isSorted =
          method.hasPass && method.chunkBits == 0 && (method.rescoring == Rescoring::near || k_ < 100);
      time += choosingTime(queries, method.candidates(), isSorted ? 1 : k_);
    }
    if (mayCancel(search_, method)) time += 5 * kLaunch;
    time *= search_.queryCount / queries;
    // A tile's scores are a little less accurate, which is accepted only for a clear gain.
    return method.rescoring == Rescoring::all || isExact() ? time : 1.1 * time + 3 * kLaunch;
  }

  double passTime(const Method& method, const Division& division) const {
    const double rows = std::max<int64_t>(search_.rowCount, 32), queries = division.batch,
                 bytes = search_.rowBytes();
    const bool isShort = hasShortRows(search_);
    const double ofPair = 0.0005 + (isShort            ? 0.00015 * search_.dimension
                                    : method.subtracts ? 0.00012 * search_.dimension
                                                       : (sizeof(T) == 4 ? 6e-6 : 2e-6) * bytes);
    const double width = isShort || streamsRows(search_) ? 1 : method.subtracts ? 32 : 16;
    const double height = rows <= 64 ? 32 : 128;
    const double time =
        kLaunch +
        std::max({std::ceil(rows / height) * height * std::ceil(queries / width) * width * ofPair,
                  (rows + queries) * bytes / kBytesInOne, std::min(3 * bytes, 7000 + 20 * std::sqrt(bytes))});
    // The tiles of one query take turns at its best match.
    if (method.keep == Keep::best)
      return std::max(time, rows / 32) + kLaunch + (method.rescoring == Rescoring::none ? kLaunch : 0);
    const int64_t keys = wd::divideUp(division.segmentRows, 1 << method.chunkBits);
    const int parts = partsFor(division.batch, keys, method.kept, processors_);
    const double merging = choosingTime(queries, (parts + 1) * method.kept, method.kept);
    return time +
           division.segments *
               (queries * keys * 4 / kBytesInOne + choosingTime(queries * parts, keys / parts, method.kept)) +
           (division.segments - (parts == 1)) * merging;
  }

  double choosingTime(double lists, int64_t items, int64_t kept) const {
    if (items == 1 && kept == 1) return kLaunch;
    const double ofList = 0.6 * items + 5 * std::min(items, kept);
    return kLaunch + std::max(ofList + kLaunch, lists * (1.5 + ofList / processors_));
  }

  const Search<T>& search_;
  int k_, processors_;
};
