#include "io/formats.hpp"

#include "core/strings.hpp"
#include "io/body_files.hpp"
#include "io/cell_files.hpp"
#include "io/map_files.hpp"

namespace corpuscle {

std::span<const Format> formats() {
  static constexpr Format all[] = {
      {"pdb", "pdb ent pdb1", Role::structure, open_pdb},
      {"gro", "gro", Role::structure, open_gro},
      {"extxyz", "extxyz xyz", Role::structure, open_extxyz, nullptr, nullptr, read_extxyz_bodies,
       read_extxyz_cells},
      {"psf", "psf", Role::topology, nullptr, read_psf},
      {"prmtop", "prmtop parm7 top", Role::topology, nullptr, read_prmtop},
      {"dcd", "dcd", Role::trajectory, open_dcd},
      {"xtc", "xtc", Role::trajectory, open_xtc},
      {"trr", "trr", Role::trajectory, open_trr},
      {"netcdf", "nc ncdf netcdf", Role::trajectory, open_netcdf},
      {"dx", "dx", Role::map, nullptr, nullptr, read_dx},
      {"mrc", "mrc ccp4 map", Role::map, nullptr, nullptr, read_mrc},
      {"cube", "cube cub", Role::map, nullptr, nullptr, read_cube},
      {"hdf5", "hdf5 h5", Role::snapshot, nullptr, nullptr, nullptr, read_hdf5_bodies},
      {"table", "table csv tsv txt dat", Role::snapshot, nullptr, nullptr, nullptr,
       read_table_bodies, read_table_cells},
      {"tipsy", "tipsy std", Role::snapshot, nullptr, nullptr, nullptr, read_tipsy_bodies},
      {"cellgpu", "cellgpu", Role::structure, open_cellgpu, nullptr, nullptr, nullptr,
       read_cellgpu_cells},
  };
  return all;
}

std::string extension_of(std::string_view path) {
  std::vector<std::string> parts = split(lower_case(path.substr(path.rfind('/') + 1)), '.');
  if (is_one_of(parts.back(), "gz bz2 xz zst")) parts.pop_back();
  return parts.size() > 1 ? parts.back() : "";
}

const Format* format_by_extension(std::string_view path) {
  const std::string extension = extension_of(path);
  for (const Format& format : formats()) {
    if (is_one_of(extension, format.extensions)) return &format;
  }
  return nullptr;
}

const Format& choose_format(std::string_view path, std::string_view name) {
  const bool by_extension = same_ignoring_case(name, "auto");
  const Format* named = format_by_extension(path);
  if (by_extension && (named == nullptr || named->name == "table") && is_tipsy(std::string(path)))
    return choose_format(path, "tipsy");
  if (by_extension && named != nullptr && is_one_of(named->name, "hdf5 netcdf") &&
      is_cellgpu(std::string(path)))
    return choose_format(path, "cellgpu");
  if (by_extension && named != nullptr) return *named;
  std::vector<std::string> names;
  for (const Format& format : formats()) {
    if (is_one_of(lower_case(name), format.extensions)) return format;
    names.emplace_back(format.name);
  }
  if (!by_extension) {
    fail("There is no format {}. The formats are {}.", excerpt(name), join(names, ", "));
  }
  fail(
      "{}: its name shows no format that can be read. If it is one of {}, say which with --format.",
      path, join(names, ", "));
}

}  // namespace corpuscle
