#include "support/bodies.hpp"

#include <algorithm>

#include "compute/random.hpp"
#include "gravity/blocks/block_system.hpp"
#include "gravity/models.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

glm::dvec4 direct_field(const Bodies& sources, dvec3 place, double softening, size_t except) {
  glm::dvec4 field(0);
  for (size_t j = 0; j < sources.size(); ++j) {
    const dvec3 offset = sources.positions[j] - place;
    const double squared = glm::dot(offset, offset) + softening * softening;
    if (j != except)
      field += sources.masses[j] / std::sqrt(squared) * glm::dvec4(offset / squared, -1);
  }
  return field;
}

Errors errors_of(const Bodies& bodies, const std::vector<vec4>& fields, double softening) {
  const size_t samples = std::min<size_t>(bodies.size(), 1500);
  std::vector<double> forces;
  double potential = 0;
  for (size_t k = 0; k < samples; ++k) {
    const size_t i = k * bodies.size() / samples;
    const glm::dvec4 exact = direct_field(bodies, bodies.positions[i], softening, i);
    forces.push_back(glm::distance(dvec3(fields[i]), dvec3(exact)) / glm::length(dvec3(exact)));
    potential = std::max(potential, std::abs(fields[i].w / exact.w - 1));
    if (!std::isfinite(forces.back() + fields[i].w))
      FAIL("body " << i << " has a field that is not finite");
  }
  std::ranges::sort(forces);
  return {forces[samples * 99 / 100], forces.back(), potential};
}

Bodies awkward(const std::string& kind) {
  constexpr size_t count = 20000;
  Bodies bodies =
      kind == "galaxy" ? gravity::disc_galaxy(count, 2) : gravity::plummer_sphere(count, 2);
  const std::vector<dvec3> sphere = bodies.positions;
  for (size_t i = 0; i < count; ++i) {
    Random random(3, 0, i);
    dvec3& position = bodies.positions[i];
    if (kind == "thin disc") position.z *= 0.01;
    if (kind == "clumps within clumps")
      position = sphere[i % 6] + 0.1 * sphere[6 + i % 42] + 0.01 * position;
    if (kind == "mixed masses")
      bodies.masses[i] *= i == 7 ? count : std::pow(10, 4 * random.uniform() - 3);
    if (kind == "zero masses" && i % 3 != 0) bodies.masses[i] = 0;
    if (kind == "a far body" && i == 0) position = dvec3(1e6, -2e5, 3e5);
    if (kind == "far from the origin") position += 1e8;
    if (kind == "coincident") position = sphere[i < 300 ? 0 : i / 2];
    if (kind == "lattice") position = 0.05 * dvec3(ivec3(i % 25, i / 25 % 25, i / 625));
    if (kind == "cube") position = {random.uniform(), random.uniform(), random.uniform()};
  }
  return bodies;
}

Bodies bodies_in_box(size_t count, dvec3 corner, dvec3 sides) {
  Bodies bodies{.box =
                    Cell{{sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z}, glm::bvec3(true), corner}};
  bodies.append(count, Component::stars);
  for (size_t i = 0; i < count; ++i) {
    Random random(7, 0, i);
    bodies.positions[i] =
        corner + sides * dvec3{random.uniform(), random.uniform(), random.uniform()};
    bodies.masses[i] = (0.5 + random.uniform()) / static_cast<double>(count);
  }
  return bodies;
}

Bodies after_block_steps(Backend& backend, Bodies bodies, const gravity::Params& params, int steps,
                         double dt) {
  gravity::BlockSystem system(backend);
  system.load(bodies);
  system.set_params(params);
  for (int step = 0; step < steps; ++step) system.step(dt, unwatched());
  system.store(bodies, true);
  return bodies;
}

}  // namespace corpuscle::test
