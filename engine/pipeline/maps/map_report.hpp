// What was found in a map, for panels, commands and files. Energies are in kT.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ils/average.hpp"
#include "io/stream/output_file.hpp"
#include "pipeline/layer.hpp"
#include "surface/map_mesher.hpp"

namespace corpuscle::pipeline {

struct EnergyUnit {
  std::string name = "kT";
  double per_kt = 1;

  /// As a layer's `unit` and `temperature` say. It has no name for a map of densities.
  static EnergyUnit of(const Settings& settings);
};

struct MapPoint {
  dvec3 position{0};
  double energy = 0;
  std::optional<double> error;
};

struct MapSite : MapPoint {
  double volume = 0;
  std::vector<std::string> lining;
  std::optional<bool> is_buried;  ///< if the map is of a macromolecule
};

struct PathPoint : MapPoint {
  dvec3 smoothed{0};    ///< without the staircase of the voxels
  double distance = 0;  ///< along the smoothed line
};

struct MapReport : LayerReport {
  ils::AveragedMap map;
  std::string subject;  ///< such as "Xe at 300 K"
  EnergyUnit unit;
  std::string length_unit = "Å";
  std::optional<Range> densities;  ///< the least and the greatest, of a map that holds no energy
  surface::ColourRamp ramp;
  bool shows_errors = false;
  std::vector<MapSite> sites;
  std::optional<uint32_t> deepest_voxel;
  std::vector<PathPoint> path;
  std::string path_problem;  ///< why there is no path, although one was asked for
  std::vector<ils::ConvergencePoint> convergence;
  /// By Widom insertion. It is set only if the map covers the periodic cell.
  std::optional<double> excess_chemical_potential;

  /// The highest point of the path, which must exist.
  const PathPoint& saddle() const;
};

Parameters site_parameters();
/// Throws if an end of the path could mean nothing in any map.
void check_path_ends(const Settings& settings);

/// Fills in the sites and the path of a report that has its map. The atoms that were sampled, if
/// any, line the sites and say where the solvent is.
void analyse_map(MapReport& report, const Settings& settings, const Frame& frame,
                 std::span<const uint32_t> atoms, const Progress& progress);

/// A file that a report can become. The window and the command offer the same ones.
struct MapExport {
  std::string_view name;
  std::string_view help;
  std::string_view extensions;
  /// Why the report cannot give this file, or nothing if it can.
  std::string (*obstacle)(const MapReport&);
  void (*write)(io::OutputFile&, const MapReport&);
};

/// All the files that a report can give. The first is the map itself.
std::span<const MapExport> map_exports();

}  // namespace corpuscle::pipeline
