// What the attributes of an HDF5 snapshot state, under the names of Gadget and the codes that
// follow it.
#pragma once

#include "data/states/body_units.hpp"
#include "io/nbody/snapshot_physics.hpp"
#include "io/stream/hdf5.hpp"

namespace corpuscle::io {

/// The numbers of an attribute of any shape, or none if it is absent. The group may lie within
/// others.
std::vector<double> group_attribute(const HighFive::File& file, const std::string& group,
                                    const std::string& name);
/// The first number of an attribute of /Header.
double header_value(const HighFive::File& file, const std::string& name, double otherwise = 0);

std::optional<BodyUnits> stated_units(const HighFive::File& file);
/// The G that the run used, or else that of its units.
std::optional<double> stated_g(const HighFive::File& file);
/// The factor that turns the stored velocities into peculiar velocities.
double velocity_factor(const HighFive::File& file);

bool is_comoving_snapshot(const HighFive::File& file);
StatedBox stated_box(const HighFive::File& file);
/// The exact box of a file that write_gadget_bodies() made.
std::optional<Cell> saved_box(const HighFive::File& file);
/// The Plummer-equivalent softening of a particle type in the file's coordinates, or 0.
double stated_softening(const HighFive::File& file, size_t type);

struct GasConventions {
  double reach = 1;  ///< Where the kernel ends, in the file's smoothing lengths.
  double gamma = 5.0 / 3;
  double to_physical_energy = 1;  ///< SWIFT's internal energies are comoving.
  bool has_entropies = false;     ///< Whether entropies replace the internal energies.
};
GasConventions gas_conventions(const HighFive::File& file);

}  // namespace corpuscle::io
