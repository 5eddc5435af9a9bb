#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/vector.hpp"
#include "compute/distributed/communicator.hpp"
#include "data/cell.hpp"
#include "data/columns.hpp"
#include "data/states/body_units.hpp"

namespace corpuscle {

/// Gadget's particle types.
enum class Component : uint8_t { gas, halo, disc, bulge, stars, black_hole };
constexpr std::array<std::string_view, 6> component_names{"gas",   "halo",  "disc",
                                                          "bulge", "stars", "black_hole"};

/// The name may be in any letter case. An unknown name is taken for stars.
Component component_named(std::string_view name);

/// The most bodies of a system over all ranks. One rank holds no more than max_particles.
constexpr uint64_t max_bodies = 1'000'000'000'000;

/// What the latest force evaluation found for a gas particle. It was found from predicted
/// velocities, so a run that is to go on exactly cannot find it again.
struct alignas(16) GasRates {
  vec3 acceleration{0};
  float heating = 0;     ///< the rate of change of the internal energy
  float divergence = 0;  ///< of the velocity
  float grad_h = 1;      ///< The factor Ω that accounts for the changing smoothing length.
  float longest_step = 0;
  float density_ratio = 1;  ///< The summed density over m (η / h)³, which is 1 where h is solved.
};

/// The block step that a body has last taken, which corrects its next if that has another length.
struct alignas(16) LastStep {
  vec3 acceleration_change{0};
  float length = 0;  ///< It is 0 if there was none.
};

/// Gravitating bodies on the host, in full precision: those of a whole system, or the share of one
/// that falls to a rank. Every vector has an entry for each, but those of gas and of block
/// steps may be empty.
struct Bodies {
  std::vector<dvec3> positions;
  std::vector<dvec3> velocities;
  std::vector<double> masses;
  std::vector<int64_t> ids;
  std::vector<Component> components;
  /// The internal energy per unit mass. A body is gas where this is above 0.
  std::vector<double> internal_energies;
  /// Half the reach of a gas particle's kernel, or 0 where it is not known.
  std::vector<double> smoothing_lengths;
  std::vector<double> viscosities;  ///< The strength α of the artificial viscosity.
  /// The energy for each unit of mass that isothermal gas has given off.
  std::vector<double> radiated_energies;
  std::vector<GasRates> gas_rates;  ///< It is empty where they are yet to be found.
  std::vector<LastStep> last_steps;
  /// What a run has found for its gas, to be saved. They are 0 for other bodies.
  std::vector<double> densities;
  std::vector<double> pressures;
  /// Acceleration and potential, or empty.
  std::vector<vec4> fields;
  double time = 0;
  /// In the bodies' units, if their file states those.
  std::optional<double> gravitational_constant;
  std::optional<BodyUnits> units;
  /// Why the units that their file states give no G, as a clause. It is empty if they do, or if it
  /// states none.
  std::string unit_problem;
  /// The box that their file states, which repeats only if the file says that it does.
  std::optional<Cell> box;
  bool is_comoving = false;  ///< Whether they are of a universe that expands.
  /// The Plummer length that equals the softening which their file states.
  std::optional<double> softening;
  /// Whether their file gives these. Without, bodies are at rest and of unit mass.
  bool has_velocities = true;
  bool has_masses = true;
  /// The other values of their file, if they are read to be shown. A column may end early.
  struct Column {
    std::vector<double> values;
    size_t width = 1;
  };
  std::map<std::string, Column> columns;
  TextColumns texts;
  /// The places in the system that append() keeps, and how many it has passed over on each side.
  IndexRange wanted;
  uint64_t before = 0;
  uint64_t after = 0;

  /// The fields that are the state of a run, by their names in a checkpoint. `visit` gets each
  /// name, a pointer to the member, and whether a system may lack that field.
  template <class Visit>
  static void for_each_field(Visit visit) {
    visit("positions", &Bodies::positions, false);
    visit("velocities", &Bodies::velocities, false);
    visit("masses", &Bodies::masses, false);
    visit("ids", &Bodies::ids, false);
    visit("components", &Bodies::components, false);
    visit("internal_energies", &Bodies::internal_energies, true);
    visit("smoothing_lengths", &Bodies::smoothing_lengths, true);
    visit("viscosities", &Bodies::viscosities, true);
    visit("radiated_energies", &Bodies::radiated_energies, true);
    visit("gas_rates", &Bodies::gas_rates, true);
    visit("last_steps", &Bodies::last_steps, true);
  }

  size_t size() const { return positions.size(); }
  bool is_periodic() const { return box && box->any_periodic(); }
  bool is_gas(size_t i) const { return i < internal_energies.size() && internal_energies[i] > 0; }
  uint64_t whole_size() const { return before + size() + after; }
  /// The fields and the box of one part of a whole system.
  Bodies part(Part part) const;
  /// Adds `count` bodies to the system: at rest at the origin, of unit mass, with their indices as
  /// ids. Only this rank's share is stored, and the result says which of the new bodies that is.
  IndexRange append(uint64_t count, Component component);
  /// Room for `count` bodies from `first` on, in a column that is NaN for the bodies before them
  /// that lack it. It is empty if the column has another width.
  std::span<double> column(const std::string& name, size_t width, size_t first, size_t count);
  /// Throws, naming `source` and the body, unless there are bodies and all their values are usable.
  void check(std::string_view source) const;
  /// The radius about the median position that holds half of the mass, or half of the bodies if
  /// they are massless. It is 1 if they all lie at one point.
  double half_mass_radius(Communicator& ranks = alone()) const;
  /// About the distance between bodies in a system of that size, so that a surface joins them.
  double drawn_radius(double half_mass_radius) const;
};

}  // namespace corpuscle
