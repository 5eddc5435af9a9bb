// The formats that can be read. Each has a file of its own here, and a line in formats.cpp.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "data/states/cell_centres.hpp"
#include "io/nbody/body_files.hpp"
#include "io/trajectory.hpp"

namespace corpuscle::io {

enum class Role {
  topology,    ///< atoms without coordinates
  structure,   ///< atoms with coordinates
  particles,   ///< particles with ids: a structure by itself, or a trajectory after a structure
  trajectory,  ///< coordinates without atoms
  map,         ///< voxels without atoms
  snapshot,    ///< gravitating bodies at one time
};

struct Format {
  std::string_view name;
  std::string_view extensions;
  Role role;
  std::unique_ptr<Trajectory> (*open)(const Opening&) = nullptr;
  std::shared_ptr<const Topology> (*read_topology)(const InputFile&) = nullptr;
  Grid (*read_map)(const InputFile&, const Warn&) = nullptr;
  Bodies (*read_bodies)(const InputFile&, const Warn&, BodyRequest) = nullptr;
  CellCentres (*read_cells)(const InputFile&, const Warn&) = nullptr;
};

std::span<const Format> formats();
/// A path's extension in lower case and without its dot, ignoring .gz and the like.
std::string extension_of(std::string_view path);
/// Null if the extension is of no format.
const Format* format_by_extension(std::string_view path);
/// The format named, or the one of the path's extension if `name` is "auto". Where formats share an
/// extension, or have none, the content decides. Throws if there is none.
const Format& choose_format(std::string_view path, std::string_view name);

std::unique_ptr<Trajectory> open_amber_restart(const Opening& opening);
std::unique_ptr<Trajectory> open_cellgpu(const Opening& opening);
std::unique_ptr<Trajectory> open_charmm_crd(const Opening& opening);
std::unique_ptr<Trajectory> open_dcd(const Opening& opening);
std::unique_ptr<Trajectory> open_extxyz(const Opening& opening);
std::unique_ptr<Trajectory> open_gro(const Opening& opening);
std::unique_ptr<Trajectory> open_gsd(const Opening& opening);
std::unique_ptr<Trajectory> open_h5md(const Opening& opening);
std::unique_ptr<Trajectory> open_lammps_data(const Opening& opening);
std::unique_ptr<Trajectory> open_lammps_dump(const Opening& opening);
std::unique_ptr<Trajectory> open_mdcrd(const Opening& opening);
std::unique_ptr<Trajectory> open_mmcif(const Opening& opening);
std::unique_ptr<Trajectory> open_mol2(const Opening& opening);
std::unique_ptr<Trajectory> open_netcdf(const Opening& opening);
std::unique_ptr<Trajectory> open_pdb(const Opening& opening);
std::unique_ptr<Trajectory> open_pqr(const Opening& opening);
std::unique_ptr<Trajectory> open_sdf(const Opening& opening);
std::unique_ptr<Trajectory> open_tpr(const Opening& opening);
std::unique_ptr<Trajectory> open_trr(const Opening& opening);
std::unique_ptr<Trajectory> open_xtc(const Opening& opening);
bool is_h5md(const std::string& path);
std::shared_ptr<const Topology> read_prmtop(const InputFile& file);
std::shared_ptr<const Topology> read_psf(const InputFile& file);

}  // namespace corpuscle::io
