// Tree gravity on arrays.
#include "core/arrays.hpp"
#include "core/calls.hpp"
#include "gravity/solver.hpp"
#include "scene/registry.hpp"

namespace corpuscle::python {
namespace {

/// Gives the accelerations and the potentials.
nb::tuple find_forces(const std::string& backend_name, const nb::ndarray<nb::ro>& given_positions,
                      const Numbers& given_masses, double softening, double theta, double g) {
  const Numbers given = given_positions;
  auto [accelerations, potentials] = watched("Finding forces", [&](Progress& progress) {
    assigned(Settings(scene::source_kind("gravity").parameters),
             {{"softening", softening}, {"theta", theta}});
    if (softening < 0 || !std::isfinite(g))
      fail("softening must not be negative, and g must be finite.");
    Backend& backend = backend_named(backend_name);
    Device& device = backend.device();
    const GivenArray positions(given, "positions", 0, backend);
    const size_t count = positions.rows();
    const GivenArray masses(given_masses, "masses", count, backend);
    if (masses.rows() != count || masses.width() != 1)
      fail("masses must be one number, or one for each of the {} positions.", count);
    positions.survey();
    const arrays::Survey mass = masses.survey();
    if (count == 0 || mass.low.x < 0 || !(mass.sum > 0))
      fail("No mass may be negative, and at least one body must have a mass above 0.");

    const Array<dvec3> places = positions.copy<dvec3, double>({.width = 3});
    const Array<float> shares = masses.copy<float, float>({.scale = 1 / mass.sum});
    Buffer<vec4> fields(device);
    const auto solver = backend.make<gravity::Solver>();
    const gravity::Tree tree = solver->build(
        {static_cast<uint32_t>(count), places.on(device).data(), shares.on(device).data()});
    solver->solve(tree, tree, {softening, theta, g * mass.sum}, fields.resize(count), progress);

    const auto part = [&](size_t first, size_t width) {
      HeldArray array = HeldArray::of(&fields.data()->x + first, count, width, backend);
      array.array.row_stride = 4;
      array.as_doubles = positions.is_double();
      if (const uint64_t row = survey(backend, array.array).first_unusable; row != UINT64_MAX)
        fail(
            "The force on body {} is beyond the range of floats. Give a softening, or use other "
            "units.",
            row);
      return Result(array, !positions.is_on_host());
    };
    return std::pair(part(0, 3), part(3, 1));
  });
  return nb::make_tuple(std::move(accelerations).release(), std::move(potentials).release());
}

}  // namespace

void bind_forces(nb::module_& module) {
  module.def("gravity", find_forces);
  module.attr("default_theta") = gravity::default_theta;
  module.def("free_recycled", [](const std::string& backend) {
    run_briefly([&] { backend_named(backend).device().reset_peak(); });
  });
}

}  // namespace corpuscle::python
