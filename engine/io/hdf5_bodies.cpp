// Snapshots in HDF5, as Gadget, SWIFT and AREPO lay them out, and as milupHPC does.
#include <H5FDcore.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/strings.hpp"
#include "core/topology.hpp"
#include "io/body_files.hpp"
#include "io/hdf5.hpp"

namespace corpuscle {
namespace {

using HighFive::File;
using HighFive::Group;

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

template <class T>
void read_column(const File& file, const std::string& name, size_t count, size_t width, T* values) {
  if (!file.exist(name)) fail("{}: it has no {}.", file.getName(), name);
  const HighFive::DataSet data = file.getDataSet(name);
  const std::vector<size_t> shape = data.getDimensions();
  if (shape.empty() || shape[0] != count || data.getElementCount() != count * width) {
    fail("{}: {} does not hold {} values for each of {} bodies.", file.getName(), name, width,
         count);
  }
  data.read_raw(values);
}

/// The count is checked against the file before anything of that size is made.
size_t append_for(const File& file, const std::string& positions, double count, Component component,
                  Bodies& bodies) {
  if (!(count <= max_particles) || !file.exist(positions.substr(0, positions.find('/'))) ||
      !file.exist(positions) ||
      static_cast<double>(file.getDataSet(positions).getElementCount()) != 3 * count) {
    fail("{}: {} does not hold three coordinates for each of {} bodies.", file.getName(), positions,
         count);
  }
  if (file.getDataSet(positions).getStorageSize() == 0)
    fail("{}: {} was never written.", file.getName(), positions);
  const size_t first = bodies.size();
  bodies.append(static_cast<size_t>(count), component);
  read_column(file, positions, bodies.size() - first, 3, &bodies.positions[first].x);
  return first;
}

void read_type(const File& file, size_t type, Bodies& bodies) {
  const std::vector<double> counts = attribute(file, "Header", "NumPart_ThisFile");
  if (type >= counts.size() || !(counts[type] > 0)) return;
  const std::string group = text("PartType{}/", type);
  // SWIFT's neutrinos, and any further type, are one more kind of dark matter.
  const size_t first =
      append_for(file, group + "Coordinates", counts[type],
                 type < gadget_types ? static_cast<Component>(type) : Component::halo, bodies);
  const size_t count = bodies.size() - first;
  read_column(file, group + "Velocities", count, 3, &bodies.velocities[first].x);
  if (file.exist(group + "ParticleIDs")) {
    read_column(file, group + "ParticleIDs", count, 1,
                reinterpret_cast<uint64_t*>(&bodies.ids[first]));
  }
  const std::vector<double> table = attribute(file, "Header", "MassTable");
  const std::string masses =
      group + (file.exist(group + "DynamicalMasses") ? "DynamicalMasses" : "Masses");
  if (!file.exist(masses) && type < table.size() && table[type] != 0) {
    std::fill_n(&bodies.masses[first], count, table[type]);
  } else {
    read_column(file, masses, count, 1, &bodies.masses[first]);
  }
  for (const char* name : {"Potential", "Potentials"}) {
    if (!file.exist(group + name) || bodies.fields.size() != first) continue;
    std::vector<float> potentials(count);
    read_column(file, group + name, count, 1, potentials.data());
    for (const float potential : potentials) bodies.fields.emplace_back(0, 0, 0, potential);
  }
}

std::optional<double> stated_g(const File& file) {
  constexpr double in_cgs = 6.6743e-8;
  if (const double own = first_of(attribute(file, "Header", "GravitationalConstant")); own > 0)
    return own;
  const auto swift = [&](const char* name) { return first_of(attribute(file, "Units", name)); };
  double g = in_cgs * swift("Unit mass in cgs (U_M)") *
             std::pow(swift("Unit time in cgs (U_t)"), 2) /
             std::pow(swift("Unit length in cgs (U_L)"), 3);
  for (const char* group : {"Header", "Parameters"}) {
    if (const double own = first_of(attribute(file, group, "GravityConstantInternal")); own > 0)
      return own;
    const auto gadget = [&](const char* name) { return first_of(attribute(file, group, name)); };
    if (!std::isnormal(g))
      g = in_cgs * gadget("UnitMass_in_g") / gadget("UnitLength_in_cm") /
          std::pow(gadget("UnitVelocity_in_cm_per_s"), 2);
  }
  return std::isnormal(g) && g > 0 ? std::optional(g) : std::nullopt;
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

Bodies read_gadget(const File& file) {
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
                .has_periodic_box = first_of(attribute(file, "Header", "BoxSize")) > 0};
  const size_t types = attribute(file, "Header", "NumPart_ThisFile").size();
  for (size_t type = 0; type < types; ++type) {
    for (const std::string& path : paths)
      with_hdf5(path, unreadable_hdf5, [&] { read_type(File(path), type, bodies); });
  }
  if (bodies.fields.size() != bodies.size()) bodies.fields.clear();
  return bodies;
}

Bodies read_miluphpc(const File& file) {
  Bodies bodies;
  const size_t count = file.getDataSet("m").getElementCount();
  if (count == 0) return bodies;
  append_for(file, "x", static_cast<double>(count), Component::stars, bodies);
  read_column(file, "v", count, 3, &bodies.velocities[0].x);
  read_column(file, "m", count, 1, bodies.masses.data());
  if (file.exist("time") && file.getDataSet("time").getElementCount() == 1)
    file.getDataSet("time").read_raw(&bodies.time);
  return bodies;
}

/// Keeps a file in memory, so that a full disk is met by OutputFile and not within the library.
struct InMemory {
  void apply(hid_t list) const { H5Pset_fapl_core(list, 1 << 24, false); }
};

void write_type(File& file, const Bodies& bodies, size_t type, const std::vector<size_t>& members) {
  Group group = file.createGroup(text("PartType{}", type));
  const auto write = [&]<class T>(const char* name, size_t width,
                                  T (*value)(const Bodies&, size_t, int)) {
    std::vector<T> values;
    values.reserve(members.size() * width);
    for (const size_t i : members) {
      for (size_t k = 0; k < width; ++k) values.push_back(value(bodies, i, static_cast<int>(k)));
    }
    const auto shape =
        width == 1 ? std::vector{members.size()} : std::vector{members.size(), width};
    group.createDataSet<T>(name, HighFive::DataSpace(shape)).write_raw(values.data());
  };
  write("Coordinates", 3, +[](const Bodies& b, size_t i, int k) { return b.positions[i][k]; });
  write("Velocities", 3, +[](const Bodies& b, size_t i, int k) { return b.velocities[i][k]; });
  write("Masses", 1, +[](const Bodies& b, size_t i, int) { return b.masses[i]; });
  write(
      "ParticleIDs", 1,
      +[](const Bodies& b, size_t i, int) { return static_cast<uint64_t>(b.ids[i]); });
  write("Acceleration", 3, +[](const Bodies& b, size_t i, int k) { return b.fields[i][k]; });
  write("Potential", 1, +[](const Bodies& b, size_t i, int) { return b.fields[i].w; });
}

}  // namespace

Bodies read_hdf5_bodies(const InputFile& input, const Warn& /*warn*/) {
  return with_hdf5(input.name(), unreadable_hdf5, [&] {
    const File file(input.name());
    if (!attribute(file, "Header", "NumPart_ThisFile").empty()) return read_gadget(file);
    if (file.exist("m") && file.exist("x")) return read_miluphpc(file);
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

void write_gadget_bodies(OutputFile& output, const Bodies& bodies) {
  std::array<std::vector<size_t>, gadget_types> members;
  for (size_t i = 0; i < bodies.size(); ++i)
    members[static_cast<size_t>(bodies.components[i])].push_back(i);
  output.write(with_hdf5(output.path(), "it cannot be made.", [&] {
    HighFive::FileAccessProps access;
    access.add(InMemory());
    File file(output.path() + ".in-memory", File::Truncate, access);
    std::vector<uint32_t> counts;
    for (size_t type = 0; type < gadget_types; ++type) {
      counts.push_back(members[type].size());
      if (!members[type].empty()) write_type(file, bodies, type, members[type]);
    }
    Group header = file.createGroup("Header");
    header.createAttribute("NumPart_ThisFile", counts);
    header.createAttribute("NumPart_Total", counts);
    header.createAttribute("NumPart_Total_HighWord", std::vector<uint32_t>(gadget_types));
    header.createAttribute("MassTable", std::vector<double>(gadget_types));
    header.createAttribute("Time", bodies.time);
    header.createAttribute("GravitationalConstant", bodies.gravitational_constant.value_or(1));
    header.createAttribute("HubbleParam", 1.0);
    for (const char* name : {"Redshift", "BoxSize", "Omega0", "OmegaLambda"})
      header.createAttribute(name, 0.0);
    for (const char* name : {"NumFilesPerSnapshot", "Flag_DoublePrecision"})
      header.createAttribute(name, 1);
    for (const char* name : {"Flag_Sfr", "Flag_Cooling", "Flag_StellarAge", "Flag_Metals",
                             "Flag_Feedback", "Flag_Entropy_ICs"}) {
      header.createAttribute(name, 0);
    }
    file.flush();
    std::string image(std::max<ssize_t>(H5Fget_file_image(file.getId(), nullptr, 0), 0), '\0');
    if (H5Fget_file_image(file.getId(), image.data(), image.size()) <= 0)
      fail("{}: it cannot be made.", output.path());
    return image;
  }));
}

}  // namespace corpuscle
