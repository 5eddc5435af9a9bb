// The formats that can be read. Each has a file of its own here, and a line in formats.cpp.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/bodies.hpp"
#include "core/sheet.hpp"
#include "io/trajectory.hpp"

namespace corpuscle {

enum class Role {
  topology,    ///< atoms without coordinates
  structure,   ///< atoms with coordinates
  trajectory,  ///< coordinates without atoms
  map,         ///< voxels without atoms
  snapshot,    ///< gravitating bodies at one time
};

struct Format {
  std::string_view name;
  std::string_view extensions;
  Role role;
  std::unique_ptr<Trajectory> (*open)(InputPointer, Warn) = nullptr;
  std::shared_ptr<const Topology> (*read_topology)(const InputFile&) = nullptr;
  Grid (*read_map)(const InputFile&) = nullptr;
  Bodies (*read_bodies)(const InputFile&, const Warn&, Part) = nullptr;
  Sheet (*read_cells)(const InputFile&, const Warn&) = nullptr;
};

std::span<const Format> formats();
/// In lower case, without its dot, and looking past .gz and the like.
std::string extension_of(std::string_view path);
/// Null if the extension is of no format.
const Format* format_by_extension(std::string_view path);
/// The format named, or the one of the path's extension if `name` is "auto". Tipsy and cellGPU are
/// known by their content. Throws if there is none.
const Format& choose_format(std::string_view path, std::string_view name);

std::unique_ptr<Trajectory> open_cellgpu(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_dcd(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_extxyz(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_gro(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_netcdf(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_pdb(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_trr(InputPointer file, Warn warn);
std::unique_ptr<Trajectory> open_xtc(InputPointer file, Warn warn);
std::shared_ptr<const Topology> read_prmtop(const InputFile& file);
std::shared_ptr<const Topology> read_psf(const InputFile& file);

}  // namespace corpuscle
