// Reads binary data that may be malformed.

#ifndef OMP_SIMT_SIMULATOR_PTX_BYTEREADER_H
#define OMP_SIMT_SIMULATOR_PTX_BYTEREADER_H

#include "Ptx/Types.h"

#include <cstring>

namespace omp_simt::sim {

/// Past the end it gives zeros and empty text, and remembers the failure.
class ByteReader {
public:
  explicit ByteReader(Text data, uint64_t position = 0) : data(data) {
    bytes(position);
  }

  Text bytes(uint64_t count) {
    if (count > data.size() - offset) {
      failed = true;
      offset = data.size();
      return {};
    }
    offset += count;
    return data.substr(offset - count, count);
  }

  template <typename T> T read() {
    T value{};
    if (Text raw = bytes(sizeof(T)); !raw.empty())
      std::memcpy(&value, raw.data(), sizeof(T));
    return value;
  }

  /// Up to a NUL, which it skips.
  Text string() {
    Text text = bytes(data.substr(offset).find('\0'));
    bytes(1);
    return text;
  }

  uint64_t leb128(bool isSigned = false) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      auto byte = read<uint8_t>();
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80)
        return isSigned && byte >= 0x40 ? value | ~lowBits(shift + 7) : value;
    }
    return value;
  }

  uint64_t position() const { return offset; }
  bool atEnd() const { return offset == data.size(); }
  bool ok() const { return !failed; }

private:
  Text data;
  uint64_t offset = 0;
  bool failed = false;
};

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_PTX_BYTEREADER_H
