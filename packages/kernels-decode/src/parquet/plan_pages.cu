// One thread lays out the pages of a stretch. It only copies numbers, which the kernels that use them check.
#include <kernels/planPages.hpp>

#include "../compression/block.hpp"
#include "header.hpp"

namespace {

// It is described in plan-pages.ts.
struct Layout {
  int64_t firstHeader, pages, firstPage, codec, unpackedAt;
  int64_t stored, storedWidth, width, filler, maxDefinition, itemDefinition;
  int64_t valuesAt, entriesAt, spansAt, firstSpan, dictionaryValuesAt;
};

struct Range {
  int64_t from, bytes;
};

// Decoding it does nothing.
DEVICE_FUNCTION Page emptyPage() {
  Page page{};
  page.stored = kLittleEndian;
  page.storedWidth = page.width = 1;
  return page;
}

struct PlanStretches {
  DEVICE_FUNCTION void operator()(int64_t index) const {
    const Layout layout = layouts[index];
    storeRow(pages, index, emptyPage());
    if (layout.pages < 0 || layout.firstHeader < 0 || layout.firstHeader + layout.pages > headerCount ||
        layout.firstPage < 0 || layout.firstPage + layout.pages > pageCount || layout.width > 1024)
      return;
    Page page{};
    page.from = layout.unpackedAt;
    page.stored = layout.stored, page.storedWidth = layout.storedWidth, page.width = layout.width;
    page.filler = layout.filler;
    page.maxDefinition = layout.maxDefinition, page.itemDefinition = layout.itemDefinition;
    page.valuesAt = layout.valuesAt, page.entriesAt = layout.entriesAt;
    page.spansAt = layout.spansAt, page.firstSpan = layout.firstSpan;
    for (int64_t own = 0; own < layout.pages; ++own) {
      const Header header = headers[layout.firstHeader + own];
      if (header.bytes > INT32_MAX || header.values > INT32_MAX) return;
      const int64_t row = layout.firstPage + own;
      const bool isDictionary = header.kind == kDictionary;
      planBlocks(row, header, layout.codec, page.from);
      page.bytes = header.bytes, page.count = header.values;
      page.encoding = isDictionary ? int64_t{kPlain} : header.encoding;
      page.repetitionBytes = header.repetitionBytes, page.definitionBytes = header.definitionBytes;
      storeRow(pages, stretchCount + row, isDictionary ? emptyPage() : page);
      if (isDictionary) {
        planDictionary(index, page, layout.dictionaryValuesAt);
      } else {
        page.valuesAt += page.count * page.width;
        page.entriesAt += page.count;
      }
      if (hasSpans(page)) {
        page.firstSpan += page.count;
        page.spansAt += page.count * sizeof(Span);
      }
      page.from += roomFor(header);
    }
  }

  // In the second version of a page, the levels are never compressed.
  DEVICE_FUNCTION void planBlocks(int64_t row, const Header& header, int64_t codec, int64_t to) const {
    const int64_t levels = header.kind == kDataV2 ? header.repetitionBytes + header.definitionBytes : 0;
    const int64_t bytes = header.bytes - levels, storedBytes = bytes > 0 ? header.storedBytes - levels : 0;
    if (!header.isCompressed || bytes == 0) codec = kStored;
    storeRow(blocks, 2 * row, Block{kStored, header.from, levels, to, levels});
    storeRow(blocks, 2 * row + 1, Block{codec, header.from + levels, storedBytes, to + levels, bytes});
    storeRow(ranges, row, Range{header.from, header.checksum < 0 ? 0 : header.storedBytes});
    checksums[row] = header.checksum < 0 ? 0 : header.checksum;
  }

  // Entries of a fixed width are used where they lie. Others are decoded first, as a page of their own.
  DEVICE_FUNCTION void planDictionary(int64_t index, Page& page, int64_t valuesAt) const {
    Page dictionary = page;
    dictionary.valuesAt = valuesAt;
    dictionary.maxDefinition = dictionary.itemDefinition = 0;
    if (hasSpans(page)) storeRow(pages, index, dictionary);
    page.dictionaryAt = page.stored == kText ? page.firstSpan : hasSpans(page) ? valuesAt : page.from;
    page.dictionaryCount = page.count;
  }

  Table<Header> headers;
  Table<Layout> layouts;
  int64_t headerCount, stretchCount, pageCount;
  double *blocks, *pages, *ranges;
  uint32_t* checksums;
};

}  // namespace

template <typename T>
void PlanPagesKernel<T>::run(const wd::Call& call) const {
  const PlanStretches step{{headers.data},    {layouts.data}, headers.extent(0),
                           layouts.extent(0), checksums.size, blocks.data,
                           pages.data,        ranges.data,    checksums.data};
  wd::forEach(wd::Workspace(call), step.stretchCount, step);
}
