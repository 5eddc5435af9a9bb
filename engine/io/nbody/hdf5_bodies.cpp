// Snapshots in HDF5, as Gadget, SWIFT, AREPO, GIZMO and EAGLE lay them out, and as milupHPC does.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/nbody/body_files.hpp"
#include "io/nbody/hdf5_header.hpp"

namespace corpuscle::io {
namespace {

using HighFive::File;

constexpr size_t gadget_types = component_names.size();

std::vector<double> type_counts(const File& file) {
  return group_attribute(file, "Header", "NumPart_ThisFile");
}

/// The first of these datasets that a group has, with the group's name before it, or nothing.
std::string find_dataset(const File& file, const std::string& group, std::string_view names) {
  for (const std::string& name : split(names, ' ')) {
    if (file.exist(group.substr(0, group.size() - 1)) && file.exist(group + name))
      return group + name;
  }
  return "";
}

/// The library gives zeros for what was never written, and for the part of a virtual dataset whose
/// file is missing.
void check_written(const File& file, const HighFive::DataSet& data) {
  const auto list = data.getCreatePropertyList();
  size_t sources = 0;
  if (H5Pget_layout(list.getId()) != H5D_VIRTUAL ||
      H5Pget_virtual_count(list.getId(), &sources) < 0) {
    if (data.getStorageSize() == 0)
      fail("{}: {} was never written.", file.getName(), data.getPath());
    return;
  }
  size_t held = 0;
  for (size_t i = 0; i < sources; ++i) {
    const auto name_from = [&](auto get) {
      std::string name(std::max<ssize_t>(get(list.getId(), i, nullptr, 0), 0), ' ');
      get(list.getId(), i, name.data(), name.size() + 1);
      return name;
    };
    const std::filesystem::path own = file.getName();
    const std::filesystem::path stated = name_from(H5Pget_virtual_filename);
    std::filesystem::path path = stated == "." ? own : own.parent_path() / stated;
    if (!std::filesystem::exists(path)) path = own.parent_path() / stated.filename();
    if (!std::filesystem::exists(path))
      fail("{}: its bodies are in other files, and {} is missing.", file.getName(), path.string());
    held += with_hdf5(path, unreadable_hdf5, [&] {
      return File(path).getDataSet(name_from(H5Pget_virtual_dsetname)).getElementCount();
    });
  }
  if (held < data.getElementCount())
    fail("{}: its other files hold only a part of {}.", file.getName(), data.getPath());
}

/// A dataset has `count` rows, of which some are kept, and are the last of the bodies.
struct Rows {
  uint64_t count;
  IndexRange kept;
};

template <class T>
void read_column(const File& file, const std::string& name, Rows rows, size_t width, T* values) {
  if (!file.exist(name)) fail("{}: it has no {}.", file.getName(), name);
  const HighFive::DataSet data = file.getDataSet(name);
  std::vector<size_t> shape = data.getDimensions();
  if (shape.empty() || shape[0] != rows.count || data.getElementCount() != rows.count * width) {
    fail("{}: {} does not hold {} values for each of {} bodies.", file.getName(), name, width,
         rows.count);
  }
  std::vector<size_t> start(shape.size());
  start[0] = rows.kept.begin;
  shape[0] = rows.kept.size();
  if (shape[0] > 0) data.select(start, shape).read_raw(values);
}

/// Where the kept rows go, as the numbers that they are made of.
template <class Number, class T>
Number* last_of(std::vector<T>& values, Rows rows) {
  return reinterpret_cast<Number*>(values.data() + values.size() - rows.kept.size());
}

/// The count is checked against the file before anything of that size is made.
Rows append_for(const File& file, const std::string& positions, double count, Component component,
                Bodies& bodies) {
  if (!(count <= max_bodies) || !file.exist(positions.substr(0, positions.find('/'))) ||
      !file.exist(positions) ||
      static_cast<double>(file.getDataSet(positions).getElementCount()) != 3 * count) {
    fail("{}: {} does not hold three coordinates for each of {} bodies.", file.getName(), positions,
         count);
  }
  check_written(file, file.getDataSet(positions));
  const auto whole = static_cast<uint64_t>(count);
  const Rows rows{whole, bodies.append(whole, component)};
  read_column(file, positions, rows, 3, last_of<double>(bodies.positions, rows));
  return rows;
}

/// Every other dataset in a group that has a row of numbers for each body becomes a column.
void read_further(const File& file, const std::string& group, const std::string& prefix,
                  std::string_view taken, Rows rows, Bodies& bodies) {
  constexpr size_t widest = 64;
  const HighFive::Group holder = file.getGroup(group);
  for (const std::string& name : holder.listObjectNames()) {
    if (is_one_of(name, taken)) continue;
    const HighFive::ObjectType kind = holder.getObjectType(name);
    // EAGLE keeps abundances one level down.
    if (kind == HighFive::ObjectType::Group && prefix.empty())
      read_further(file, text("{}{}/", group, name), name + "_", "", rows, bodies);
    if (kind != HighFive::ObjectType::Dataset) continue;
    const HighFive::DataSet data = holder.getDataSet(name);
    const std::vector<size_t> shape = data.getDimensions();
    const auto type = data.getDataType().getClass();
    const size_t width = data.getElementCount() / rows.count;
    if (shape.empty() || shape[0] != rows.count || width == 0 || width > widest ||
        (type != HighFive::DataTypeClass::Float && type != HighFive::DataTypeClass::Integer))
      continue;
    const std::span<double> values = bodies.column(
        as_identifier(prefix + name), width, bodies.size() - rows.kept.size(), rows.kept.size());
    if (!values.empty()) read_column(file, group + name, rows, width, values.data());
  }
}

/// Reads a dataset into a field of gas, times a factor. An empty name reads nothing.
void read_gas_field(const File& file, const std::string& name, Rows rows, double factor,
                    std::vector<double>& field, const Bodies& bodies) {
  if (name.empty()) return;
  const std::span<double> values = last_of_gas(field, bodies, rows.kept.size());
  read_column(file, name, rows, 1, values.data());
  for (double& value : values) value *= factor;
}

/// What a snapshot states that can be settled only once every rank has read its part.
struct Unsettled {
  StatedBox box;
  SofteningTally softenings;
};

/// Reads the types of a snapshot, from one file after another.
class TypeReader {
 public:
  TypeReader(Bodies& bodies, bool is_shown, const GasConventions& gas, SofteningTally& softenings)
      : bodies_(bodies), is_shown_(is_shown), gas_(gas), softenings_(softenings) {
    bodies.has_velocities = bodies.has_masses = false;
  }

  /// AREPO's Monte Carlo tracers only name the particle that they follow.
  static bool holds_tracers(const File& file, size_t type) {
    const std::string group = text("PartType{}/", type);
    return find_dataset(file, group, "Coordinates").empty() &&
           !find_dataset(file, group, "TracerID ParentID").empty();
  }

  void read(const File& file, size_t type) {
    const std::vector<double> counts = type_counts(file);
    if (type >= counts.size() || !(counts[type] > 0) || holds_tracers(file, type)) return;
    const std::string group = text("PartType{}/", type);
    const size_t first = bodies_.size();
    // SWIFT's neutrinos, and any further type, are one more kind of dark matter.
    const Rows rows =
        append_for(file, group + "Coordinates", counts[type],
                   type < gadget_types ? static_cast<Component>(type) : Component::halo, bodies_);
    if (const std::string name = find_dataset(file, group, "Velocities Velocity"); !name.empty()) {
      read_column(file, name, rows, 3, last_of<double>(bodies_.velocities, rows));
      bodies_.has_velocities = true;
    } else {
      without_velocities_.insert(text("PartType{}", type));
    }
    if (file.exist(group + "ParticleIDs"))
      read_column(file, group + "ParticleIDs", rows, 1, last_of<uint64_t>(bodies_.ids, rows));
    read_masses(file, type, rows);
    if (type == 0) read_gas(file, rows);
    if (!is_shown_) read_softenings(file, type, rows);
    if (const std::string name = find_dataset(file, group, "Potential Potentials");
        !name.empty() && bodies_.fields.size() == first) {
      std::vector<float> potentials(rows.kept.size());
      read_column(file, name, rows, 1, potentials.data());
      for (const float potential : potentials) bodies_.fields.emplace_back(0, 0, 0, potential);
    }
    if (is_shown_)
      read_further(file, group, "", "Coordinates Velocities Velocity Masses Mass ParticleIDs", rows,
                   bodies_);
  }

  void finish(const std::string& path, const Warn& warn) {
    if (bodies_.fields.size() != bodies_.size()) bodies_.fields.clear();
    if (!bodies_.has_masses) std::ranges::fill(bodies_.masses, 1);
    if (has_entropies_) entropies_to_energies(has_densities_, gas_.gamma, path, warn, bodies_);
    if (is_shown_) return;
    const auto listed = [](const std::set<std::string>& types) {
      return join({types.begin(), types.end()}, " and ");
    };
    if (bodies_.has_masses && !without_masses_.empty())
      warn(text("{}: it gives no masses for {}, whose bodies are massless tracers.", path,
                listed(without_masses_)));
    if (bodies_.has_velocities && !without_velocities_.empty())
      warn(text("{}: it gives no velocities for {}, whose bodies start at rest.", path,
                listed(without_velocities_)));
  }

 private:
  void read_masses(const File& file, size_t type, Rows rows) {
    const std::vector<double> table = group_attribute(file, "Header", "MassTable");
    const double common = type < table.size() ? table[type] : 0;
    const std::string name =
        find_dataset(file, text("PartType{}/", type), "DynamicalMasses Masses Mass");
    auto* masses = last_of<double>(bodies_.masses, rows);
    std::fill_n(masses, rows.kept.size(), common);
    if (!name.empty()) read_column(file, name, rows, 1, masses);
    if (name.empty() && common == 0) without_masses_.insert(text("PartType{}", type));
    bodies_.has_masses = bodies_.has_masses || !name.empty() || common != 0;
  }

  void read_gas(const File& file, Rows rows) {
    const auto find = [&](std::string_view names) {
      return find_dataset(file, "PartType0/", names);
    };
    const std::string energies = find("InternalEnergy InternalEnergies");
    read_gas_field(file, energies, rows, gas_.to_physical_energy, bodies_.internal_energies,
                   bodies_);
    read_gas_field(file, find("SmoothingLength SmoothingLengths"), rows, gas_.reach / 2,
                   bodies_.smoothing_lengths, bodies_);
    if (!gas_.has_entropies || energies.empty()) return;
    has_entropies_ = true;
    const std::string densities = find("Density Densities");
    has_densities_ = has_densities_ && !densities.empty();
    read_gas_field(file, densities, rows, 1, bodies_.densities, bodies_);
  }

  /// SWIFT may save each body's own, as a Plummer length.
  void read_softenings(const File& file, size_t type, Rows rows) {
    const std::string name = find_dataset(file, text("PartType{}/", type), "Softenings");
    if (name.empty()) return softenings_.add(stated_softening(file, type), rows.kept.size());
    std::vector<double> lengths(rows.kept.size());
    read_column(file, name, rows, 1, lengths.data());
    for (const double length : lengths) softenings_.add(length);
  }

  Bodies& bodies_;
  bool is_shown_;
  GasConventions gas_;
  SofteningTally& softenings_;
  bool has_entropies_ = false;
  bool has_densities_ = true;
  std::set<std::string> without_masses_;
  std::set<std::string> without_velocities_;
};

/// From snap.3.hdf5: "snap", 3 and ".hdf5".
struct PartName {
  std::filesystem::path stem;
  std::optional<int64_t> number;
  std::string extension;

  explicit PartName(const std::filesystem::path& path)
      : stem(path.parent_path() / path.stem().stem()), extension(path.extension()) {
    if (path.stem().has_extension())
      number = parse_integer(path.stem().extension().string().substr(1));
  }
};

Bodies read_gadget(const File& file, const Warn& warn, BodyRequest request, Unsettled& unsettled) {
  const double part_count =
      header_value(file, "Virtual") > 0 ? 1 : header_value(file, "NumFilesPerSnapshot", 1);
  const PartName name(file.getName());
  std::vector<std::string> paths{file.getName()};
  if (part_count > 1) {
    paths.clear();
    while (static_cast<double>(paths.size()) < part_count) {
      paths.push_back(text("{}.{}{}", name.stem.string(), paths.size(), name.extension));
      if (std::filesystem::exists(paths.back())) continue;
      fail("{}: it is one of {} parts of a snapshot, and {} is missing.", file.getName(),
           part_count, paths.back());
    }
  }
  Bodies bodies{.time = header_value(file, "Time"),
                .gravitational_constant = stated_g(file),
                .units = stated_units(file),
                .box = saved_box(file),
                .is_comoving = is_comoving_snapshot(file)};
  if (!bodies.box) unsettled.box = stated_box(file);
  if (const double dimensions = header_value(file, "Dimension", 3);
      dimensions < 3 && !request.is_shown) {
    warn(
        text("{}: its Dimension is {}, but the simulation is in three dimensions, so the densities "
             "of its gas will differ.",
             file.getName(), dimensions));
  }
  const size_t types = type_counts(file).size();
  uint64_t total = 0;
  for (const std::string& path : paths) {
    with_hdf5(path, unreadable_hdf5, [&] {
      const File part(path);
      const std::vector<double> counts = type_counts(part);
      for (size_t type = 0; type < std::min(types, counts.size()); ++type) {
        if (counts[type] > 0 && counts[type] <= max_bodies &&
            !TypeReader::holds_tracers(part, type))
          total += static_cast<uint64_t>(counts[type]);
      }
    });
  }
  bodies.wanted = request.part.of(total);
  TypeReader reader(bodies, request.is_shown, gas_conventions(file), unsettled.softenings);
  for (size_t type = 0; type < types; ++type) {
    for (const std::string& path : paths)
      with_hdf5(path, unreadable_hdf5, [&] { reader.read(File(path), type); });
  }
  reader.finish(file.getName(), warn);
  const double factor = velocity_factor(file);
  for (dvec3& velocity : bodies.velocities) velocity *= factor;
  return bodies;
}

Bodies read_miluphpc(const File& file, BodyRequest request) {
  const size_t count = file.getDataSet("m").getElementCount();
  Bodies bodies{.wanted = request.part.of(count)};
  if (count == 0) return bodies;
  const Rows rows = append_for(file, "x", static_cast<double>(count), Component::stars, bodies);
  read_column(file, "v", rows, 3, last_of<double>(bodies.velocities, rows));
  read_column(file, "m", rows, 1, bodies.masses.data());
  // Its initial conditions name the energy u, and its snapshots e. Its kernels end at sml.
  if (file.exist("u") || file.exist("e"))
    read_gas_field(file, file.exist("u") ? "u" : "e", rows, 1, bodies.internal_energies, bodies);
  if (file.exist("sml")) read_gas_field(file, "sml", rows, 0.5, bodies.smoothing_lengths, bodies);
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (bodies.is_gas(i)) bodies.components[i] = Component::gas;
  }
  if (request.is_shown) read_further(file, "/", "", "x v m time", rows, bodies);
  if (file.exist("time") && file.getDataSet("time").getElementCount() == 1)
    file.getDataSet("time").read_raw(&bodies.time);
  return bodies;
}

}  // namespace

Bodies read_hdf5_bodies(const InputFile& input, const Warn& warn, BodyRequest request) {
  Unsettled unsettled;
  Bodies bodies = with_hdf5(input.name(), unreadable_hdf5, [&] {
    const File file(input.name());
    if (!type_counts(file).empty()) return read_gadget(file, warn, request, unsettled);
    if (file.exist("m") && file.exist("x")) return read_miluphpc(file, request);
    fail(
        "{}: it has neither the /Header of Gadget, SWIFT and AREPO, nor the /m and /x of milupHPC.",
        input.name());
  });
  finish_gas(request, bodies);
  settle_box(unsettled.box, input.name(), warn, request, bodies);
  unsettled.softenings.settle(input.name(), warn, request, bodies);
  return bodies;
}

bool is_later_part(const std::string& path) {
  if (parse_integer(extension_of(path)) > 0) return gadget_file_count(start_of_file(path)) > 1;
  return PartName(path).number > 0 && std::filesystem::exists(path) &&
         with_hdf5(path, unreadable_hdf5, [&] {
           return H5Fis_accessible(path.c_str(), H5P_DEFAULT) > 0 &&
                  header_value(File(path), "NumFilesPerSnapshot") > 1;
         });
}

}  // namespace corpuscle::io
