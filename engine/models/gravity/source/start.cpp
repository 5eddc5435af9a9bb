#include "gravity/source/start.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/strings.hpp"
#include "gravity/gas/models.hpp"
#include "gravity/models.hpp"
#include "gravity/source/parameters.hpp"
#include "io/nbody/body_files.hpp"

namespace corpuscle::gravity {
namespace {

/// The default number of bodies, which leaves enough memory to draw them.
size_t usual_count(const Device& device, Communicator& ranks) {
  constexpr size_t bytes_a_body = 1024;
  const size_t room = std::ranges::min(ranks.gather(device.available())) / bytes_a_body;
  return std::clamp<size_t>(std::bit_floor(room), 1 << 10, device.is_host() ? 1 << 13 : 1 << 20);
}

/// This rank's part of the model's bodies, in units with G = 1.
Bodies make_model(const Settings& settings, const Backend& backend) {
  Communicator& ranks = backend.ranks();
  const std::string& model = settings.word("model");
  const GasModel* gas = find_by(gas_models(), &GasModel::name, model);
  size_t count = settings.integer("bodies");
  if (count == 0) {
    // Gas that collapses soon needs hundreds of steps for each frame.
    const size_t most = gas != nullptr && gas->has_self_gravity ? 1 << 17 : 1 << 20;
    count = std::min(usual_count(backend.device(), ranks), most);
  }
  if (gas != nullptr) {
    constexpr uint64_t bytes_a_particle = 600;
    backend.device().expect_room(count * bytes_a_particle,
                                 with_commas(count) + " particles of gas");
    return gas->make(count, settings.number("gamma")).part(ranks.part());
  }
  const auto seed = static_cast<uint64_t>(settings.integer("seed"));
  const double gas_fraction = settings.number("gas_fraction");
  const Encounter encounter{settings.number("mass_ratio"),   settings.number("pericentre"),
                            settings.number("eccentricity"), settings.number("separation"),
                            settings.vector("first_tilt"),   settings.vector("second_tilt")};
  return model == "plummer"     ? plummer_sphere(count, seed, ranks)
         : model == "hernquist" ? hernquist_sphere(count, seed, ranks)
         : model == "collapse"  ? cold_sphere(count, seed, ranks)
         : model == "galaxy"    ? disc_galaxy(count, seed, ranks, gas_fraction)
                                : galaxy_merger(count, seed, encounter, ranks, gas_fraction);
}

void scale_model(const Settings& settings, Bodies& bodies) {
  const double mass = settings.number("mass");
  const double radius = settings.number("radius");
  const double speed = std::sqrt(bodies.gravitational_constant.value() * mass / radius);
  for (dvec3& each : bodies.positions) each *= radius;
  for (dvec3& each : bodies.velocities) each *= speed;
  for (double& each : bodies.masses) each *= mass;
  for (double& each : bodies.internal_energies) each *= speed * speed;
  if (bodies.box)
    bodies.box = {radius * bodies.box->edges, bodies.box->periodic, radius * bodies.box->corner};
}

/// Keeps the bodies' box only if it is periodic. `name` is their file or model, for errors.
void settle_box(const Settings& settings, const std::string& name, Bodies& bodies) {
  if (bodies.is_comoving && !settings.toggle("static_box")) {
    fail(
        "{}: it is a snapshot of a universe that expands, and expansion is not simulated. You can "
        "still view it. To run it in a box that does not expand, give --static-box.",
        name);
  }
  bodies.is_comoving = false;
  const std::string& choice = settings.word("periodic");
  if (choice == "on" && !bodies.box)
    fail("{}: it states no box, so it cannot be periodic. Set periodic to auto or off.", name);
  if (choice == "off" || (choice == "auto" && !bodies.is_periodic())) return bodies.box.reset();
  Cell& box = bodies.box.value();
  if (choice == "on") box.periodic = glm::bvec3(true);
  const glm::dmat3& edges = box.edges;
  const dvec3 sides(edges[0].x, edges[1].y, edges[2].z);
  if (!glm::all(box.periodic) || std::min({sides.x, sides.y, sides.z}) <= 0 ||
      edges != glm::dmat3(sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z)) {
    fail(
        "{}: only a rectangular box that repeats along all three axes can be simulated. Give "
        "--periodic off to run its bodies in open space.",
        name);
  }
  constexpr double most_elongation = 1000;
  if (std::max({sides.x, sides.y, sides.z}) >
      most_elongation * std::min({sides.x, sides.y, sides.z}))
    fail(
        "{}: its box is over {} times as long as it is wide, which is too elongated for periodic "
        "boundary conditions. Give --periodic off to run its bodies in open space.",
        name, most_elongation);
}

/// Makes sure that either every rank has the arrays of gas, or none has.
void settle_gas(const Settings& settings, const std::string& name, Bodies& bodies,
                Communicator& ranks, const Warn& warn) {
  uint64_t gas = 0;
  uint64_t cold = 0;
  for (size_t i = 0; i < bodies.size(); ++i) {
    gas += bodies.is_gas(i) ? 1 : 0;
    cold += bodies.components[i] == Component::gas && !bodies.is_gas(i) ? 1 : 0;
  }
  const bool wants_gas = settings.word("gas") == "on";
  cold = ranks.sum(cold);
  if (wants_gas && cold > 0) {
    warn(
        text("{}: its gas has no internal energy in {}. Such particles move like stars, and have "
             "no pressure.",
             name, counted(cold, "particle")));
  }
  const size_t size = ranks.sum(gas) > 0 && wants_gas ? bodies.size() : 0;
  bodies.internal_energies.resize(size);
  bodies.smoothing_lengths.resize(size);
  bodies.densities.clear();
  bodies.pressures.clear();
}

}  // namespace

Start starting_bodies(const Settings& settings, const Backend& backend, const Warn& warn,
                      const Progress& progress) {
  Communicator& ranks = backend.ranks();
  const bool is_model = settings.words("input").empty();
  const std::string name =
      is_model ? "The model " + settings.word("model") : settings.words("input")[0];
  Bodies bodies = is_model
                      ? make_model(settings, backend)
                      : io::read_bodies(name, settings.word("input_format"), warn, progress, ranks);
  settle_units(settings, bodies, warn);
  if (is_model) scale_model(settings, bodies);
  settle_box(settings, name, bodies);
  settle_gas(settings, name, bodies, ranks, warn);
  constexpr double galaxy_size = 3.3;
  const double size = is_model && settings.word("model") == "merger"
                          ? galaxy_size * settings.number("radius")
                          : bodies.half_mass_radius(ranks);
  return {std::move(bodies), size};
}

}  // namespace corpuscle::gravity
