// Snapshots in HDF5, as Gadget, SWIFT and AREPO lay them out, and as milupHPC does.
#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/strings.hpp"
#include "io/body_files.hpp"
#include "io/hdf5.hpp"

namespace corpuscle {
namespace {

using HighFive::File;

constexpr size_t gadget_types = component_names.size();

/// Of any shape, and empty if it is absent.
std::vector<double> attribute(const File& file, const std::string& group, const std::string& name) {
  if (!file.exist(group) || !file.getGroup(group).hasAttribute(name)) return {};
  const HighFive::Attribute found = file.getGroup(group).getAttribute(name);
  std::vector<double> values(found.getSpace().getElementCount());
  found.read_raw(values.data());
  return values;
}

double first_of(const std::vector<double>& values, double otherwise = 0) {
  return values.empty() ? otherwise : values[0];
}

/// A dataset has `count` rows, of which some are kept, and are the last of the bodies.
struct Rows {
  uint64_t count;
  Stretch kept;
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
  if (file.getDataSet(positions).getStorageSize() == 0)
    fail("{}: {} was never written.", file.getName(), positions);
  const auto whole = static_cast<uint64_t>(count);
  const Rows rows{whole, bodies.append(whole, component)};
  read_column(file, positions, rows, 3, last_of<double>(bodies.positions, rows));
  return rows;
}

void read_type(const File& file, size_t type, Bodies& bodies) {
  const std::vector<double> counts = attribute(file, "Header", "NumPart_ThisFile");
  if (type >= counts.size() || !(counts[type] > 0)) return;
  const std::string group = text("PartType{}/", type);
  const size_t first = bodies.size();
  // SWIFT's neutrinos, and any further type, are one more kind of dark matter.
  const Rows rows =
      append_for(file, group + "Coordinates", counts[type],
                 type < gadget_types ? static_cast<Component>(type) : Component::halo, bodies);
  read_column(file, group + "Velocities", rows, 3, last_of<double>(bodies.velocities, rows));
  if (file.exist(group + "ParticleIDs"))
    read_column(file, group + "ParticleIDs", rows, 1, last_of<uint64_t>(bodies.ids, rows));
  const std::vector<double> table = attribute(file, "Header", "MassTable");
  const std::string masses =
      group + (file.exist(group + "DynamicalMasses") ? "DynamicalMasses" : "Masses");
  if (!file.exist(masses) && type < table.size() && table[type] != 0) {
    std::fill_n(last_of<double>(bodies.masses, rows), rows.kept.size(), table[type]);
  } else {
    read_column(file, masses, rows, 1, last_of<double>(bodies.masses, rows));
  }
  for (const char* name : {"Potential", "Potentials"}) {
    if (!file.exist(group + name) || bodies.fields.size() != first) continue;
    std::vector<float> potentials(rows.kept.size());
    read_column(file, group + name, rows, 1, potentials.data());
    for (const float potential : potentials) bodies.fields.emplace_back(0, 0, 0, potential);
  }
}

std::optional<BodyUnits> stated_units(const File& file) {
  const auto swift = [&](const char* name) { return first_of(attribute(file, "Units", name)); };
  const double centimetres = swift("Unit length in cgs (U_L)");
  std::vector<BodyUnits> found{{centimetres / 100, swift("Unit mass in cgs (U_M)") / 1000,
                                centimetres / 100 / swift("Unit time in cgs (U_t)")}};
  for (const char* group : {"Header", "Parameters"}) {
    const auto gadget = [&](const char* name) { return first_of(attribute(file, group, name)); };
    found.push_back({gadget("UnitLength_in_cm") / 100, gadget("UnitMass_in_g") / 1000,
                     gadget("UnitVelocity_in_cm_per_s") / 100});
  }
  const auto usable = std::ranges::find_if(found, [](const BodyUnits& units) {
    return std::isnormal(units.gravitational_constant()) &&
           std::min({units.length, units.mass, units.speed}) > 0;
  });
  return usable == found.end() ? std::nullopt : std::optional(*usable);
}

std::optional<double> stated_g(const File& file) {
  for (const auto& [group, name] : {std::pair("Header", "GravitationalConstant"),
                                    std::pair("Header", "GravityConstantInternal"),
                                    std::pair("Parameters", "GravityConstantInternal")}) {
    if (const double own = first_of(attribute(file, group, name)); own > 0) return own;
  }
  const std::optional<BodyUnits> units = stated_units(file);
  return units ? std::optional(units->gravitational_constant()) : std::nullopt;
}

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

Bodies read_gadget(const File& file, Part part) {
  const double part_count = first_of(attribute(file, "Header", "NumFilesPerSnapshot"), 1);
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
  Bodies bodies{.time = first_of(attribute(file, "Header", "Time")),
                .gravitational_constant = stated_g(file),
                .units = stated_units(file),
                .has_periodic_box = first_of(attribute(file, "Header", "BoxSize")) > 0};
  const size_t types = attribute(file, "Header", "NumPart_ThisFile").size();
  uint64_t total = 0;
  for (const std::string& path : paths) {
    std::vector<double> counts = with_hdf5(
        path, unreadable_hdf5, [&] { return attribute(File(path), "Header", "NumPart_ThisFile"); });
    counts.resize(types);
    for (const double count : counts)
      total += count > 0 && count <= max_bodies ? static_cast<uint64_t>(count) : 0;
  }
  bodies.wanted = part.of(total);
  for (size_t type = 0; type < types; ++type) {
    for (const std::string& path : paths)
      with_hdf5(path, unreadable_hdf5, [&] { read_type(File(path), type, bodies); });
  }
  if (bodies.fields.size() != bodies.size()) bodies.fields.clear();
  return bodies;
}

Bodies read_miluphpc(const File& file, Part part) {
  const size_t count = file.getDataSet("m").getElementCount();
  Bodies bodies{.wanted = part.of(count)};
  if (count == 0) return bodies;
  const Rows rows = append_for(file, "x", static_cast<double>(count), Component::stars, bodies);
  read_column(file, "v", rows, 3, last_of<double>(bodies.velocities, rows));
  read_column(file, "m", rows, 1, bodies.masses.data());
  if (file.exist("time") && file.getDataSet("time").getElementCount() == 1)
    file.getDataSet("time").read_raw(&bodies.time);
  return bodies;
}

}  // namespace

Bodies read_hdf5_bodies(const InputFile& input, const Warn& /*warn*/, Part part) {
  return with_hdf5(input.name(), unreadable_hdf5, [&] {
    const File file(input.name());
    if (!attribute(file, "Header", "NumPart_ThisFile").empty()) return read_gadget(file, part);
    if (file.exist("m") && file.exist("x")) return read_miluphpc(file, part);
    fail(
        "{}: it has neither the /Header of Gadget, SWIFT and AREPO, nor the /m and /x of milupHPC.",
        input.name());
  });
}

bool is_later_part(const std::string& path) {
  return PartName(path).number > 0 && std::filesystem::exists(path) &&
         with_hdf5(path, unreadable_hdf5, [&] {
           return H5Fis_accessible(path.c_str(), H5P_DEFAULT) > 0 &&
                  first_of(attribute(File(path), "Header", "NumFilesPerSnapshot")) > 1;
         });
}

}  // namespace corpuscle
