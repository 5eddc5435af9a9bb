#include "io/molecular/trajectories/netcdf_header.hpp"

#include <iterator>

#include "io/stream/byte_reader.hpp"

namespace corpuscle::io {
namespace {

constexpr uint64_t largest_header = 1 << 20;
/// Far above any real array, and low enough that sums of them cannot overflow.
constexpr uint64_t most_bytes = uint64_t{1} << 44;
constexpr uint32_t text_type = 2;
constexpr uint32_t float_type = 5;
constexpr uint32_t double_type = 6;

constexpr uint64_t padded(uint64_t bytes) {
  return (bytes + 3) / 4 * 4;
}

class HeaderReader {
 public:
  explicit HeaderReader(const InputFile& file)
      : file_(file), bytes_(file, 0, largest_header, std::endian::big) {}

  NetCdfHeader read() {
    const std::string_view magic = bytes_.take(4);
    version_ = magic[3];
    if (!magic.starts_with("CDF") || (version_ != 1 && version_ != 2 && version_ != 5)) {
      fail("{}: this is {}, not an Amber NetCDF trajectory.", file_.name(),
           magic == "\x89HDF" ? "an HDF5 file" : "some other file");
    }
    const uint64_t records = wide_if(version_ == 5);
    NetCdfHeader header;
    for (uint64_t left = list_length(); left > 0; --left) {
      dimensions_.push_back({name() == "frame", count()});
      const Dimension& added = dimensions_.back();
      if (added.is_frame) {
        header.frames = added.length > 0        ? added.length
                        : records == UINT32_MAX ? UINT64_MAX
                                                : records;
      }
    }
    NetCdfVariable whole_file;
    read_attributes(whole_file);

    // A record holds one frame of each variable whose first dimension is unlimited.
    std::vector<NetCdfVariable*> in_records;
    uint64_t record_bytes = 0;
    for (uint64_t left = list_length(); left > 0; --left) {
      NetCdfVariable& variable = header.variables[std::string(name())] = {};
      if (!read_variable(variable)) continue;
      in_records.push_back(&variable);
      record_bytes += padded(variable.bytes);
    }
    for (NetCdfVariable* variable : in_records) variable->stride = record_bytes;
    return header;
  }

 private:
  struct Dimension {
    bool is_frame;
    uint64_t length;  ///< 0 for the unlimited one
  };

  [[noreturn]] void damaged() const {
    fail("{}: the header is damaged, at byte {}.", file_.name(), bytes_.position());
  }

  uint64_t wide_if(bool wide) { return wide ? bytes_.get<uint64_t>() : bytes_.get<uint32_t>(); }
  uint64_t bounded(uint64_t value) const {
    if (value > most_bytes) damaged();
    return value;
  }
  uint64_t count() { return bounded(wide_if(version_ == 5)); }
  uint64_t list_length() {
    bytes_.take(4);  // what it is a list of, which its place already tells
    return count();
  }
  std::string_view name() {
    const uint64_t length = count();
    return bytes_.take(padded(length)).substr(0, length);
  }
  uint64_t size_of(uint32_t type) const {
    constexpr uint64_t sizes[] = {1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    if (type < 1 || type > std::size(sizes)) damaged();
    return sizes[type - 1];
  }

  void read_attributes(NetCdfVariable& variable) {
    for (uint64_t left = list_length(); left > 0; --left) {
      const std::string_view key = name();
      const auto type = bytes_.get<uint32_t>();
      const uint64_t length = count();
      if (key == "scale_factor" && length == 1 && (type == float_type || type == double_type)) {
        variable.scale_factor = type == float_type ? bytes_.get<float>() : bytes_.get<double>();
        continue;
      }
      const std::string_view value = bytes_.take(padded(length * size_of(type)));
      if (key == "units" && type == text_type) {
        variable.units = value.substr(0, std::min(length, value.find('\0')));
      }
    }
  }

  /// Gives whether it lies in records.
  bool read_variable(NetCdfVariable& variable) {
    Dimension first{false, 1};
    const uint64_t rank = count();
    for (uint64_t i = 0; i < rank; ++i) {
      const uint64_t place = count();
      if (place >= dimensions_.size()) damaged();
      const Dimension& dimension = dimensions_[place];
      if (i == 0) first = dimension;
      if (i == 0 && (dimension.is_frame || dimension.length == 0)) continue;
      if (dimension.length == 0 || variable.values > most_bytes / 8 / dimension.length) damaged();
      variable.values *= dimension.length;
    }
    read_attributes(variable);
    const auto type = bytes_.get<uint32_t>();
    using Type = NetCdfVariable::Type;
    variable.type = type == float_type    ? Type::float32
                    : type == double_type ? Type::float64
                                          : Type::other;
    variable.bytes = variable.values * size_of(type);
    variable.stride = first.is_frame ? variable.bytes : 0;
    wide_if(version_ == 5);  // its size again, which overflows for large arrays
    variable.begin = bounded(wide_if(version_ > 1));
    return first.length == 0;
  }

  const InputFile& file_;
  ByteReader bytes_;
  char version_ = 0;
  std::vector<Dimension> dimensions_;
};

}  // namespace

NetCdfHeader read_netcdf_header(const InputFile& file) {
  try {
    return HeaderReader(file).read();
  } catch (const CutShort&) {
    fail("{}: the header is damaged or cut short.", file.name());
  }
}

}  // namespace corpuscle::io
