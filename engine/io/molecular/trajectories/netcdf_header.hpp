// The header of a classic NetCDF file (CDF-1, 2 or 5), which says where each array lies.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/stream/input_file.hpp"

namespace corpuscle::io {

struct NetCdfVariable {
  enum class Type { float32, float64, other };

  Type type = Type::other;
  std::string units;
  double scale_factor = 1;
  uint64_t begin = 0;
  /// The size of one frame if the first dimension is named "frame", and otherwise of the array.
  uint64_t values = 1;
  uint64_t bytes = 0;
  /// The bytes from one frame to the next.
  uint64_t stride = 0;

  uint64_t offset(uint64_t frame) const { return begin + frame * stride; }
};

struct NetCdfHeader {
  /// The frames that the header claims: 1 without that dimension, and UINT64_MAX if left open.
  uint64_t frames = 1;
  std::map<std::string, NetCdfVariable> variables;
};

NetCdfHeader read_netcdf_header(const InputFile& file);

}  // namespace corpuscle::io
