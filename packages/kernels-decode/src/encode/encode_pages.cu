// Each column becomes one column chunk of Parquet, in pages of version 1 that aren't compressed yet.
#include <array>
#include <kernels/encodePages.hpp>
#include <warpdock/bits.hpp>

#include "column.hpp"
#include "dictionary.hpp"
#include "runs.hpp"

namespace encode {

constexpr int64_t kPageBytes = 1 << 20;
// A card decodes pages side by side, so values that take few bytes mustn't all land in one.
constexpr int64_t kPageRows = 1 << 16;

// In the order of `PAGE_CONTENTS` in encode-pages.ts.
enum Contents { kDictionary, kPlain, kIndices };

struct Page {
  int64_t contents, values, bytes;
};

struct Chunk {
  std::vector<Page> pages;
  int64_t nulls = 0;
  // As Parquet's statistics have them.
  std::vector<char> least, most;
  bool hasBounds = false;
};

class ChunkWriter {
 public:
  ChunkWriter(const Column& column, int64_t rows, Chunk& chunk, Output& output)
      : column_(column), rows_(rows), chunk_(chunk), output_(output) {}

  void write() {
    const int64_t width = column_.width;
    if (column_.kind == kText) return writeTexts();
    if (column_.kind == kBool) return writeBools();
    if (column_.kind == kBrainFloat) return writeNumbers<wd::bfloat16, float>();
    if (width > 8) return width == 16 ? writeWideDecimals<16>() : writeWideDecimals<32>();
    if (column_.kind == kFloat) {
      return width == 2   ? writeNumbers<wd::float16>()
             : width == 4 ? writeNumbers<float>()
                          : writeNumbers<double>();
    }
    withWord(width, [&](auto word) {
      using Narrow = decltype(word);
      using Wide = std::conditional_t<sizeof word == 8, uint64_t, uint32_t>;
      if (column_.kind == kUnsigned)
        writeNumbers<Narrow, Wide>();
      else
        writeNumbers<std::make_signed_t<Narrow>, std::make_signed_t<Wide>>();
    });
  }

 private:
  // Parquet stores nothing for a null.
  template <typename T, typename Convert>
  auto presentValues(Convert convert) const {
    const Column column = column_;
    const int64_t items = column.valuesPerRow();
    std::vector<decltype(convert(T{}))> values(rows_ * items);
    size_t count = 0;
    if (column.valid < 0 && column.kind != kText) {
      for (; count < values.size(); ++count) values[count] = convert(column.at<T>(count));
      return values;
    }
    for (int64_t row = 0; row < rows_; ++row) {
      if (column.isNull(row)) continue;
      for (int64_t item = 0; item < items; ++item)
        values[count++] = convert(column.at<T>(row * items + item));
    }
    values.resize(count);
    return values;
  }

  void setBounds(const void* least, size_t leastBytes, const void* most, size_t mostBytes) {
    chunk_.least.assign(static_cast<const char*>(least), static_cast<const char*>(least) + leastBytes);
    chunk_.most.assign(static_cast<const char*>(most), static_cast<const char*>(most) + mostBytes);
    chunk_.hasBounds = true;
  }

  // Parquet wants NaN left out, and a zero to stand for both zeros.
  template <typename Stored, typename Bits>
  void findBounds(const std::vector<Bits>& values) {
    using Limits = std::numeric_limits<wd::Wide<Stored>>;
    wd::Wide<Stored> least = Limits::has_infinity ? Limits::infinity() : Limits::max();
    wd::Wide<Stored> most = Limits::has_infinity ? -Limits::infinity() : Limits::min();
    for (const Bits bits : values) {
      const auto value = wd::widen(wd::bitCast<Stored>(bits));
      least = std::min(least, value);
      most = std::max(most, value);
    }
    if (least > most) return;
    if constexpr (Limits::has_infinity) {
      if (least == 0) least = -0.0f;
      if (most == 0) most = 0.0f;
    }
    const Stored bounds[] = {wd::narrow<Stored>(least), wd::narrow<Stored>(most)};
    setBounds(bounds, sizeof(Stored), bounds + 1, sizeof(Stored));
  }

  template <typename T, typename Stored = T>
  void writeNumbers() {
    using Bits = wd::BitsOf<Stored>;
    const std::vector<Bits> values = presentValues<T>([](T value) {
      if constexpr (std::is_same_v<T, Stored>)
        return wd::bitCast<Bits>(value);
      else
        return wd::bitCast<Bits>(static_cast<Stored>(wd::widen(value)));
    });
    Dictionary<Bits> dictionary(std::min<size_t>(kPageBytes / sizeof(Bits), values.size() / 2));
    std::vector<uint32_t> indices;
    if (!findIndices(values, dictionary, indices)) {
      findBounds<Stored>(values);
      return writePlain(values);
    }
    findBounds<Stored>(dictionary.keys);
    output_.append(dictionary.keys.data(), dictionary.keys.size() * sizeof(Bits));
    writeIndices(indices, dictionary.keys.size());
  }

  template <typename Bits>
  static bool findIndices(const std::vector<Bits>& values, Dictionary<Bits>& dictionary,
                          std::vector<uint32_t>& indices) {
    // If hardly any of so many values repeat, there are too many distinct ones for a dictionary.
    constexpr size_t kTrial = 8192;
    indices.reserve(values.size());
    for (const Bits value : values) {
      uint32_t index;
      if (!dictionary.find(value, index)) return false;
      indices.push_back(index);
      if (indices.size() == kTrial && dictionary.keys.size() > kTrial * 99 / 100) return false;
    }
    return !values.empty();
  }

  template <size_t kBytes>
  void writeWideDecimals() {
    using Bytes = std::array<uint8_t, kBytes>;
    const std::vector<Bytes> values = presentValues<Bytes>([](Bytes bytes) {
      std::reverse(bytes.begin(), bytes.end());
      return bytes;
    });
    const auto [least, most] = std::minmax_element(
        values.begin(), values.end(),
        [](const Bytes& a, const Bytes& b) { return (a[0] ^ b[0]) >> 7 ? a[0] > b[0] : a < b; });
    if (!values.empty()) setBounds(least->data(), kBytes, most->data(), kBytes);
    writePlain(values);
  }

  void writeBools() {
    const std::vector<uint8_t> values =
        presentValues<uint8_t>([](uint8_t value) -> uint8_t { return value != 0; });
    findBounds<uint8_t>(values);
    writePages(
        kPlain, [](int64_t) { return 1; },
        [&](int64_t begin, int64_t end) {
          for (int64_t first = begin; first < end; first += 8) {
            uint8_t bits = 0;
            for (int64_t index = first; index < std::min(end, first + 8); ++index)
              bits |= values[index] << (index - first);
            output_.append(bits);
          }
        });
  }

  void writeTexts() {
    std::vector<uint32_t> codes = presentValues<uint32_t>([](uint32_t code) { return code; });
    std::vector<uint8_t> isUsed(column_.labels);
    for (const uint32_t code : codes) isUsed[code] = true;
    std::string_view least, most;
    size_t used = 0, bytes = 0;
    for (int64_t code = 0; code < column_.labels; ++code) {
      if (!isUsed[code]) continue;
      const std::string_view label = column_.label(code);
      least = used == 0 ? label : std::min(least, label);
      most = std::max(most, label);
      bytes += sizeof(uint32_t) + label.size();
      ++used;
    }
    if (used > 0) setBounds(least.data(), least.size(), most.data(), most.size());

    // Two labels may be equal, and Arrow's reader goes wrong if a dictionary has a value twice.
    bool repeats = used > 0 && bytes <= kPageBytes && 2 * used <= codes.size();
    Dictionary<std::string_view> dictionary(repeats ? used : 0);
    std::vector<uint32_t> indices(repeats ? column_.labels : 0);
    for (int64_t code = 0; repeats && code < column_.labels; ++code)
      repeats = !isUsed[code] || dictionary.find(column_.label(code), indices[code]);
    if (repeats) {
      for (const std::string_view label : dictionary.keys) appendText(label);
      for (uint32_t& code : codes) code = indices[code];
      return writeIndices(codes, dictionary.keys.size());
    }
    writePages(
        kPlain, [&](int64_t index) { return sizeof(uint32_t) + column_.label(codes[index]).size(); },
        [&](int64_t begin, int64_t end) {
          for (int64_t index = begin; index < end; ++index) appendText(column_.label(codes[index]));
        });
  }

  void appendText(std::string_view text) {
    output_.append(static_cast<uint32_t>(text.size()));
    output_.append(text.data(), text.size());
  }

  template <typename T>
  void writePlain(const std::vector<T>& values) {
    output_.room(values.size() * sizeof(T) + rows_ / 4);
    writePages(
        kPlain, [](int64_t) { return sizeof(T); },
        [&](int64_t begin, int64_t end) {
          output_.append(values.data() + begin, (end - begin) * sizeof(T));
        });
  }

  // The dictionary's values are all that has been written so far.
  void writeIndices(const std::vector<uint32_t>& indices, int64_t distinct) {
    chunk_.pages.push_back({kDictionary, distinct, static_cast<int64_t>(output_.size())});
    const int width = std::max(1, bitLength(distinct - 1));
    writePages(
        kIndices, [](int64_t) { return sizeof(uint32_t); },
        [&](int64_t begin, int64_t end) {
          output_.append(static_cast<uint8_t>(width));
          appendRuns(output_, indices.data() + begin, end - begin, width);
        });
  }

  // `bytesAt` and `appendValues` take indices among the values that are present.
  template <typename BytesAt, typename AppendValues>
  void writePages(Contents contents, BytesAt bytesAt, AppendValues appendValues) {
    const Column column = column_;
    const int64_t items = column.valuesPerRow();
    std::vector<uint8_t> isPresent(std::min(rows_, kPageRows));
    for (int64_t row = 0, value = 0; row < rows_;) {
      const int64_t firstValue = value, start = output_.size(), mostRows = std::min(kPageRows, rows_ - row);
      int64_t count = 0, nulls = 0;
      for (int64_t bytes = 0; count < mostRows && bytes < kPageBytes; ++count) {
        const bool isNull = column.isNull(row + count);
        isPresent[count] = !isNull;
        nulls += isNull;
        if (isNull || items == 0) continue;
        bytes += items * bytesAt(value);
        value += items;
      }
      row += count;
      // Parquet's statistics count an empty list as a null item.
      chunk_.nulls += items == 0 ? count : nulls;
      if (column.isList())
        count = appendListLevels(isPresent.data(), count);
      else
        appendLevels(isPresent.data(), count, 1);
      appendValues(firstValue, value);
      chunk_.pages.push_back({contents, count, static_cast<int64_t>(output_.size()) - start});
    }
  }

  // Both a list and its items are optional, as pyarrow has them. Gives the number of levels.
  int64_t appendListLevels(const uint8_t* isPresent, int64_t rows) {
    constexpr uint8_t kNullList = 0, kEmptyList = 1, kItem = 3;
    std::vector<uint8_t> repetitions, definitions;
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t items = isPresent[row] ? column_.items : 0;
      repetitions.push_back(0);
      repetitions.insert(repetitions.end(), std::max<int64_t>(items - 1, 0), 1);
      definitions.resize(repetitions.size(), items > 0 ? kItem : isPresent[row] ? kEmptyList : kNullList);
    }
    appendLevels(repetitions.data(), repetitions.size(), 1);
    appendLevels(definitions.data(), definitions.size(), 2);
    return definitions.size();
  }

  void appendLevels(const uint8_t* levels, int64_t count, int width) {
    const size_t start = output_.size();
    output_.append(uint32_t{0});
    appendRuns(output_, levels, count, width);
    output_.overwrite(start, output_.size() - start - sizeof(uint32_t));
  }

  const Column& column_;
  const int64_t rows_;
  Chunk& chunk_;
  Output& output_;
};

}  // namespace encode

template <typename T>
void EncodePagesKernel<T>::run(const wd::Call& call) const {
  using namespace encode;
  std::vector<Column> all;
  std::vector<Chunk> written(columns.extent(0));
  const auto writeChunk = [&](int64_t index, Output& output) {
    ChunkWriter(all[index], rows, written[index], output).write();
  };
  *size.data = readColumns(columns, Memory(source), rows, all)
                   ? joinOutputs(call, all.size(), Memory(target), writeChunk)
                   : kBadTable;

  const size_t longest = bounds.extent(2);
  std::fill_n(bounds.data, bounds.size, 0);
  int64_t pageCount = 0;
  for (size_t index = 0; index < written.size(); ++index) {
    const Chunk& chunk = written[index];
    const bool fits = chunk.hasBounds && std::max(chunk.least.size(), chunk.most.size()) <= longest;
    double* const row = chunks.data + 4 * index;
    row[0] = chunk.pages.size();
    row[1] = chunk.nulls;
    row[2] = fits ? chunk.least.size() : -1.0;
    row[3] = fits ? chunk.most.size() : -1.0;
    if (fits) {
      std::copy(chunk.least.begin(), chunk.least.end(), bounds.data + 2 * index * longest);
      std::copy(chunk.most.begin(), chunk.most.end(), bounds.data + (2 * index + 1) * longest);
    }
    for (const Page& page : chunk.pages) {
      if (pageCount == pages.extent(0)) break;
      double* const cells = pages.data + 3 * pageCount++;
      cells[0] = page.contents;
      cells[1] = page.values;
      cells[2] = page.bytes;
    }
  }
}
