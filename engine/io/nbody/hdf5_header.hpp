// What the attributes of an HDF5 snapshot state, under the names of Gadget and the codes that
// follow it.
#pragma once

#include "data/states/body_units.hpp"
#include "io/stream/hdf5.hpp"

namespace corpuscle::io {

/// Of any shape, and empty if it is absent. The group may lie within others.
std::vector<double> group_attribute(const HighFive::File& file, const std::string& group,
                                    const std::string& name);
/// The first number of an attribute of /Header.
double header_value(const HighFive::File& file, const std::string& name, double otherwise = 0);

std::optional<BodyUnits> stated_units(const HighFive::File& file);
/// The G that the run used, or else that of its units.
std::optional<double> stated_g(const HighFive::File& file);
/// What makes the stored velocities peculiar ones.
double velocity_factor(const HighFive::File& file);

}  // namespace corpuscle::io
