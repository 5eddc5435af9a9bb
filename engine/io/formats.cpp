#include "io/formats.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "io/nbody/body_files.hpp"
#include "io/tissue/cell_files.hpp"
#include "io/volume/map_files.hpp"

namespace corpuscle::io {
namespace {

/// CHARMM's coordinates, Amber's restarts and its trajectories, as text or NetCDF, are all "crd".
std::string_view name_of_crd(std::string_view start) {
  if (start.starts_with("CDF") && start.size() > 3 && start[3] < '\t') return "netcdf";
  std::string lines(start.substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::ranges::replace(lines, '\r', '\n');
  if (trim(lines).starts_with('*')) return "crd";
  std::vector<std::string> filled = split(lines, '\n');
  std::erase(filled, "");
  std::vector<std::string_view> words;
  for (size_t i = 0; i < 2 && i + 1 < filled.size(); ++i) {
    split_words(filled[i], words);
    if (words.size() > 3 || !parse_integer(words[0])) continue;
    split_words(filled[i + 1], words);
    return words[0].find('.') == std::string_view::npos && i > 0 ? "crd" : "restart";
  }
  return "mdcrd";
}

/// The format that a file's content shows, or empty if its extension is to decide.
std::string_view name_by_content(const std::string& path, std::string_view named) {
  if (is_one_of(named, "crd restart mdcrd")) return name_of_crd(start_of_file(path));
  if (is_one_of(named, "hdf5 netcdf") && is_cellgpu(path)) return "cellgpu";
  if (named == "hdf5" && is_h5md(path)) return "h5md";
  if (!named.empty() && !is_one_of(named, "table lammps")) return "";
  const std::string start = start_of_file(path);
  if (start.starts_with("ITEM:")) return "dump";
  if (starts_as_gadget(start)) return "gadget";
  if (named != "lammps" && starts_as_tipsy(start)) return "tipsy";
  const bool is_data = lower_case(path.substr(path.rfind('/') + 1)).starts_with("data.");
  return named.empty() && is_data ? "lammps" : "";
}

}  // namespace

std::span<const Format> formats() {
  static constexpr Format all[] = {
      {"pdb", "pdb ent pdb1", Role::structure, open_pdb},
      {"gro", "gro", Role::structure, open_gro},
      {"extxyz", "extxyz xyz", Role::structure, open_extxyz, nullptr, nullptr, read_extxyz_bodies,
       read_extxyz_cells},
      {"mmcif", "mmcif cif pdbx", Role::structure, open_mmcif},
      {"pqr", "pqr", Role::structure, open_pqr},
      {"crd", "crd cor", Role::structure, open_charmm_crd},
      {"mol2", "mol2", Role::structure, open_mol2},
      {"sdf", "sdf sd mol", Role::structure, open_sdf},
      {"tpr", "tpr", Role::structure, open_tpr},
      {"lammps", "lammps data lmp", Role::structure, open_lammps_data},
      {"dump", "dump lammpstrj lammpsdump", Role::particles, open_lammps_dump},
      {"gsd", "gsd", Role::particles, open_gsd},
      {"h5md", "h5md", Role::particles, open_h5md},
      {"psf", "psf", Role::topology, nullptr, read_psf},
      {"prmtop", "prmtop parm7 top", Role::topology, nullptr, read_prmtop},
      {"dcd", "dcd", Role::trajectory, open_dcd},
      {"xtc", "xtc", Role::trajectory, open_xtc},
      {"trr", "trr", Role::trajectory, open_trr},
      {"netcdf", "nc ncdf netcdf ncrst", Role::trajectory, open_netcdf},
      {"restart", "restart rst7 rst restrt inpcrd", Role::trajectory, open_amber_restart},
      {"mdcrd", "mdcrd trj crdbox", Role::trajectory, open_mdcrd},
      {"dx", "dx dxbin", Role::map, nullptr, nullptr, read_dx},
      {"mrc", "mrc ccp4 map", Role::map, nullptr, nullptr, read_mrc},
      {"cube", "cube cub", Role::map, nullptr, nullptr, read_cube},
      {"hdf5", "hdf5 h5", Role::snapshot, nullptr, nullptr, nullptr, read_hdf5_bodies},
      {"table", "table csv tsv txt dat", Role::snapshot, nullptr, nullptr, nullptr,
       read_table_bodies, read_table_cells},
      {"gadget", "gadget g1 g2", Role::snapshot, nullptr, nullptr, nullptr, read_gadget_bodies},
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
  const std::string_view shown =
      by_extension ? name_by_content(std::string(path), named != nullptr ? named->name : "") : "";
  if (!shown.empty()) return choose_format(path, shown);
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
      "{}: the format cannot be recognised from the file's name. If it is one of {}, say which "
      "with --format.",
      path, join(names, ", "));
}

}  // namespace corpuscle::io
