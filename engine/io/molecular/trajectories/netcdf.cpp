// Trajectories in Amber's convention for NetCDF.
#include <numbers>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/trajectories/netcdf_header.hpp"
#include "io/stream/byte_reader.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

class NetCdf final : public Trajectory {
 public:
  explicit NetCdf(const Opening& opening)
      : Trajectory(opening), header_(read_netcdf_header(file())) {
    const auto* found = find_in(header_.variables, "coordinates");
    atoms_ = found == nullptr ? 0 : found->values / 3;
    if (atoms_ == 0 || atoms_ > max_particles || variable("coordinates", 3 * atoms_) == nullptr) {
      fail("{}: it has no coordinates, so it is not an Amber NetCDF trajectory.", name());
    }
    convert_units(opening.warn);
    frames_ = is_restart() ? 1 : header_.frames;
  }

 private:
  /// Folds each variable's unit into its scale factor. One that states none has Amber's.
  void convert_units(const Warn& warn) {
    for (const auto& [key, measurand] : {std::pair("coordinates", Measurand::length),
                                         {"cell_lengths", Measurand::length},
                                         {"time", Measurand::time},
                                         {"velocities", Measurand::velocity},
                                         {"forces", Measurand::force}}) {
      const auto found = header_.variables.find(key);
      if (found == header_.variables.end()) continue;
      NetCdfVariable& each = found->second;
      const auto factor = conversion_factor(
          each.units.empty() && measurand == Measurand::force ? "kcal/mol/A" : each.units,
          measurand);
      each.scale_factor *= factor.value_or(1);
      if (factor) continue;
      const std::string problem =
          text("{}: the unit {} of its {} is not known", name(), excerpt(each.units), key);
      if (measurand == Measurand::length) fail("{}.", problem);
      warn(problem + ", so that variable is left out.");
      header_.variables.erase(found);
    }
    if (auto* angles = find_in(header_.variables, "cell_angles");
        angles != nullptr && lower_case(angles->units).starts_with("rad"))
      angles->scale_factor *= 180 / std::numbers::pi;
  }

  bool is_restart() const { return header_.variables.at("coordinates").stride == 0; }

  /// Null unless the variable exists, and has `values` real numbers for each frame.
  const NetCdfVariable* variable(const std::string& key, uint64_t values) const {
    const auto* found = find_in(header_.variables, key);
    const bool usable =
        found != nullptr && found->values == values && found->type != NetCdfVariable::Type::other;
    return usable ? found : nullptr;
  }

  /// Empty if there is no such variable.
  template <class T>
  std::vector<T> values(const std::string& key, uint64_t count, size_t index) const {
    const NetCdfVariable* found = variable(key, count);
    if (found == nullptr) return {};
    ByteReader bytes(file(), found->offset(index), found->bytes, std::endian::big);
    const bool is_double = found->type == NetCdfVariable::Type::float64;
    std::vector<T> result(count);
    for (T& value : result) {
      value = found->scale_factor * (is_double ? bytes.get<double>() : bytes.get<float>());
    }
    return result;
  }

  std::optional<Place> find_next() override {
    if (found_ == frames_ && is_followed() && !is_restart())
      frames_ = read_netcdf_header(file()).frames;
    if (found_ >= frames_) return std::nullopt;
    for (const auto& [key, each] : header_.variables) {
      if (each.offset(found_) + each.bytes <= file().size()) continue;
      if (frames_ == UINT64_MAX) return std::nullopt;
      throw CutShort();
    }
    ++found_;
    return Place{};
  }

  Frame decode(Place /*place*/, size_t index) const override {
    Frame frame{.step = static_cast<int64_t>(index)};
    const auto flat = values<float>("coordinates", 3 * atoms_, index);
    std::vector<vec3> positions(atoms_);
    for (size_t i = 0; i < atoms_; ++i) {
      positions[i] = {flat[3 * i], flat[3 * i + 1], flat[3 * i + 2]};
    }
    frame.positions = Array(std::move(positions));
    for (const auto& [key, column] :
         {std::pair("velocities", "velo"), std::pair("forces", "forces")}) {
      auto vectors = values<float>(key, 3 * atoms_, index);
      if (!vectors.empty()) frame.columns[column] = number_column(std::move(vectors), 3);
    }
    if (const auto time = values<double>("time", 1, index); !time.empty()) frame.time = time[0];
    const auto lengths = values<double>("cell_lengths", 3, index);
    const auto angles = values<double>("cell_angles", 3, index);
    if (!lengths.empty() && !angles.empty()) {
      frame.cell = Cell::from_lengths({lengths[0], lengths[1], lengths[2]},
                                      {angles[0], angles[1], angles[2]});
    }
    return frame;
  }

  NetCdfHeader header_;
  uint64_t atoms_ = 0;
  uint64_t frames_ = 0;
  uint64_t found_ = 0;
};

}  // namespace

std::unique_ptr<Trajectory> open_netcdf(const Opening& opening) {
  return std::make_unique<NetCdf>(opening);
}

}  // namespace corpuscle::io
