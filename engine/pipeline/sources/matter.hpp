// The units and topologies of particles that are no atoms: bodies, and Lennard-Jones fluids.
#pragma once

#include "data/states/bodies.hpp"
#include "data/topology.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// A system of up to this many bodies is drawn as single spheres, and not as a glow.
constexpr size_t few_bodies = 50;

/// For a system of that half-mass radius, in units that have no name.
Units body_units(double half_mass_radius);
/// With the columns component, mass and radius.
/// `coordinates` give the bonds of any atoms among them.
std::shared_ptr<const Topology> body_topology(const Bodies& bodies, double half_mass_radius,
                                              const Frame* coordinates = nullptr);

/// Reduced units, with the defaults of layers that suit them. `sigma` is the smallest.
Units fluid_units(double sigma, bool has_types);
/// The reduced units of a frame that the md model saved. Empty for any other frame.
std::optional<Units> saved_fluid_units(const Frame& frame);
/// For particles that have types but no elements, in whatever unit their radii are.
Units particle_units(const Frame& frame);
/// The units that suit a source with this first frame.
Units units_of(const Frame& frame, bool has_only_types);

// Frames whose particles lie in one plane of z.

/// Whether it looks like a tissue: flat, periodic in x and y alone, and of no element.
bool is_monolayer(const Frame& frame);
/// Whether it is a table of points in a plane that have no masses, as image analysis gives.
bool is_table_of_cells(const Frame& frame);
/// Whether it is of a tissue in three dimensions.
bool is_solid_tissue(const Frame& frame);
/// For cells of this width.
Units tissue_units(double spacing);
/// For a frame of a tissue in two or three dimensions.
Units tissue_units(const Frame& frame);

/// A frame's particles in a periodic rectangle. Along an axis that does not repeat, the rectangle
/// has a margin. It is filled with further points, as are large gaps, to bound the outer cells.
struct FlatPoints {
  dvec2 box;
  dvec3 corner;
  std::vector<Spot> spots;
};

/// Throws if the frame is not flat, or its periodic cell is no rectangle.
FlatPoints flat_points(const Frame& frame);

}  // namespace corpuscle::pipeline
