// The k best rows lie in the k chunks whose own best rows are best. So one pass keeps a key for each chunk,
// and only k chunks are scored again. Its time depends neither on the order of the rows nor on ties.
#pragma once

#include "doubts.cuh"
#include "planner.hpp"
#include "rescore.cuh"

struct ClearMatch {
  __device__ void operator()(int64_t query) const { *lists.of(query) = kNoMatch; }

  Lists lists;
};

// The scratch for a batch of queries, and the launches that use it.
template <typename T>
class BatchedSearch {
 public:
  BatchedSearch(wd::Workspace& work, const Search<T>& search, const Method& method)
      : work_(work),
        method_(method),
        division_(search, method),
        batch_(division_.batch),
        pieces_(work, batch_ * method.candidates(), search.rowBytes()) {
    candidates_ = work.take<Match>(batch_ * method.candidates());
    if (!method.hasPass) return;
    const wd_device& device = work.call().device();
    segmentRows_ = division_.segmentRows;
    if (method.keep == Keep::keys) {
      keyPitch_ = wd::divideUp(chunksIn(segmentRows_), kLaneRows) * kLaneRows;
      keys_ = work.take<uint32_t>(batch_ * keyPitch_);
      parts_ = partsFor(batch_, keyPitch_, method.kept, device.processor_count);
    }
    // A query's first list has its best so far. The others are for the parts of one segment.
    chosen_.pitch = method.kept * (parts_ > 1 || segmentRows_ < search.rowCount ? 1 + parts_ : 1);
    chosen_.matches = work.take<Match>(batch_ * chosen_.pitch);
    const bool needsLengths =
        search.metric == Metric::cosine || (search.metric == Metric::l2 && !method.subtracts);
    if (needsLengths) {
      queryTerms_ = work.take<Terms<T>>(batch_);
      rowTerms_ = measuredRows(work, search);
    }
    layout_ = repeatLayout_ = layoutFor(device, search.batch(0, batch_), segmentRows_, method.subtracts);
    if (mayCancel(search, method)) {
      repeatLayout_ = layoutFor(device, search.batch(0, batch_), segmentRows_, true);
      bool* const flags = work.take<bool>(batch_ + 1);
      doubts_ = {flags + 1, flags};
    }
    splits_ = work.take<char>(std::max(layout_.scratchBytes, repeatLayout_.scratchBytes));
  }

  void run(const Search<T>& whole, const Nearest& results) const {
    for (int64_t first = 0; first < whole.queryCount; first += batch_) {
      const Search<T> search = whole.batch(first, batch_);
      const Nearest nearest = results.from(first);
      if (queryTerms_) measure(work_, search.queryFactor(), search.metric, queryTerms_);
      Pass<T> pass{
          search,           0, 0, method_.keep, keys_, keyPitch_, method_.subtracts, queryTerms_, rowTerms_,
          method_.chunkBits};
      searchOnce(pass, layout_, method_.rescoring, nearest);
      if constexpr (!kIsInteger<T>) {
        if (!doubts_.any) continue;
        wd::forEach(work_, 1, ClearDoubts{doubts_});
        wd::forEach(work_, search.queryCount,
                    FindDoubt<T>{queryTerms_, nearest, chosen_, method_.kept, search.dimension, doubts_});
        pass.subtracts = true;
        pass.queryTerms = nullptr;
        pass.doubts = doubts_;
        searchOnce(pass, repeatLayout_, pass.chunkBits > 0 ? Rescoring::all : Rescoring::none, nearest);
      }
    }
  }

 private:
  int64_t chunksIn(int64_t rows) const { return wd::divideUp(rows, 1 << method_.chunkBits); }

  void searchOnce(const Pass<T>& pass, const Layout& layout, Rescoring rescoring,
                  const Nearest& nearest) const {
    const int64_t queries = pass.search.queryCount;
    const bool isFinal = rescoring == Rescoring::none;
    if (method_.hasPass && method_.keep == Keep::best) {
      findBest(pass, layout);
      if (isFinal) choose(work_, queries, chosen_, 1, Choice::into(nearest), pass.doubts);
    } else if (method_.hasPass) {
      chooseChunks(pass, layout, isFinal ? Choice::into(nearest) : Choice::into(chosen_, method_.kept));
    }
    if (isFinal) return;
    const int count = method_.candidates();
    const Terms<T>* const nearOnly = rescoring == Rescoring::near ? queryTerms_ : nullptr;
    launchRescore(
        work_, Candidates<T>{pass.search, chosen_, pass.chunkBits, wd::Divisor(count), nearOnly, pass.doubts},
        pieces_, candidates_);
    choose(work_, queries, {candidates_, count}, count, Choice::into(nearest), pass.doubts);
  }

  void findBest(Pass<T> pass, const Layout& layout) const {
    wd::forEach(work_, pass.search.queryCount, ClearMatch{chosen_});
    pass.endRow = pass.search.rowCount;
    pass.out = chosen_.matches;
    scan(work_, pass, layout, splits_);
  }

  void chooseChunks(Pass<T> pass, const Layout& layout, const Choice& last) const {
    const int64_t queries = pass.search.queryCount, rows = pass.search.rowCount, kept = method_.kept;
    const Lists ofParts{chosen_.matches + kept, chosen_.pitch};
    for (; pass.firstRow < rows; pass.firstRow += segmentRows_) {
      pass.endRow = std::min(pass.firstRow + segmentRows_, rows);
      scan(work_, pass, layout, splits_);
      const Keys keys{keys_, keyPitch_, pass.firstRow >> pass.chunkBits,
                      static_cast<int>(chunksIn(pass.endRow - pass.firstRow)), parts_};
      const Choice choice = pass.endRow == rows ? last : Choice::into(chosen_, kept);
      const bool isFirst = pass.firstRow == 0;
      if (isFirst && parts_ == 1) {
        choose(work_, queries, keys, choice, pass.doubts);
        continue;
      }
      choose(work_, queries, keys, Choice::into(ofParts, kept), pass.doubts);
      choose(work_, queries, isFirst ? ofParts : chosen_, (parts_ + !isFirst) * kept, choice, pass.doubts);
    }
  }

  const wd::Workspace& work_;
  const Method method_;
  const Division division_;
  const int64_t batch_;
  const Pieces<T> pieces_;
  int64_t segmentRows_ = 0;
  uint32_t keyPitch_ = 0;
  int parts_ = 1;
  Layout layout_ = {}, repeatLayout_ = {};
  uint32_t* keys_ = nullptr;
  Lists chosen_ = {};
  Match* candidates_ = nullptr;
  Terms<T>* queryTerms_ = nullptr;
  const Terms<T>* rowTerms_ = nullptr;
  Doubts doubts_;
  void* splits_ = nullptr;
};

template <typename T>
void findNearest(wd::Workspace& work, const Search<T>& search, const Nearest& nearest) {
  const BatchedSearch<T> batched(work, search,
                                 Planner<T>(work.call().device(), search, nearest.k).quickest());
  if (!work.isPlanning()) batched.run(search, nearest);
}
