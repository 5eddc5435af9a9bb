#include "support/tissues.hpp"

#include <algorithm>
#include <random>

#include "app/bench/plain.hpp"
#include "scene/registry.hpp"
#include "tissue/source/parameters.hpp"

namespace corpuscle::test {

void TissueFixture::load(const std::vector<dvec2>& points, dvec2 sides) {
  box = sides;
  std::vector<tissue::CellState> cells;
  cells.reserve(points.size());
  for (const dvec2 point : points) {
    cells.push_back({.id = std::ssize(cells),
                     .spot = to_spot(point, box),
                     .heading = static_cast<float>(cells.size()),
                     .perimeter0 = 3.8F,
                     .v0 = 0.1F,
                     .type = static_cast<uint16_t>(cells.size() % params.types)});
  }
  clock = {.next_id = std::ssize(cells)};
  system->set_params(params);
  system->load({cells, {dvec3(box, 0)}});
}

void TissueFixture::advance(int64_t steps) {
  Progress progress;
  system->advance(steps, 0, clock, progress);
}

void TissueFixture::check_invariants() {
  CAPTURE(clock.step);
  REQUIRE_THAT(system->sums().area, WithinRel(box.x * box.y, 1e-6));
  REQUIRE(system->unshared_corners() == 0);
  const auto fresh = backend->make<tissue::DelaunaySystem>();
  fresh->set_params(params);
  fresh->load(system->contents());
  const Rings kept = system->rings();
  REQUIRE(std::ranges::equal(kept.neighbours.host(), fresh->rings().neighbours.host()));
  REQUIRE(system->sums().energy == fresh->sums().energy);

  std::vector<std::pair<uint32_t, uint32_t>> there;
  std::vector<std::pair<uint32_t, uint32_t>> back;
  for (uint32_t cell = 0; cell < system->size(); ++cell) {
    const Ring ring = kept.rings.host()[cell];
    for (const uint32_t other : kept.neighbours.host().subspan(ring.first, ring.count)) {
      there.emplace_back(cell, other);
      back.emplace_back(other, cell);
    }
  }
  std::ranges::sort(there);
  std::ranges::sort(back);
  REQUIRE((there == back && there.size() == 6 * system->size()));
}

void TissueFixture::check_polygons(double tolerance) {
  const app::PlainTissue plain(*system, params);
  const std::vector<tissue::CellReport> reports = system->reports();
  const Rings rings = system->rings();
  double energy = 0;
  for (size_t cell = 0; cell < reports.size(); ++cell) {
    CAPTURE(cell);
    const app::PlainTissue::Polygon polygon = plain.polygon(cell);
    energy += polygon.energy;
    REQUIRE_THAT(reports[cell].shape.outline.area, WithinAbs(polygon.area, tolerance));
    REQUIRE_THAT(reports[cell].shape.outline.perimeter, WithinAbs(polygon.perimeter, tolerance));
    const auto ring = rings.neighbours.host().subspan(rings.rings.host()[cell].first,
                                                      rings.rings.host()[cell].count);
    for (const auto& [other, length] : polygon.edges)
      REQUIRE((length < tolerance || std::ranges::count(ring, other) == 1));
  }
  CHECK_THAT(system->sums().energy, WithinRel(energy, 1e-4) || WithinAbs(energy, 1e-6));
}

void TissueFixture::check_forces(size_t stride) {
  const app::PlainTissue plain(*system, params);
  const std::vector<tissue::CellReport> reports = system->reports();
  for (size_t cell = 0; cell < reports.size(); cell += stride) {
    const dvec3 exact = plain.force(cell);
    CAPTURE(cell, clock.step, exact.x, exact.y);
    REQUIRE(glm::distance(dvec3(reports[cell].force), exact) < 5e-5 * (1 + glm::length(exact)));
  }
}

void TissueFixture::load_run(std::string_view model, const std::vector<Assignment>& values,
                             int64_t steps) {
  const pipeline::SourceKind& kind = scene::source_kind(model);
  const Settings settings = assigned(Settings(kind.parameters), values);
  const auto run = open_run(kind, *backend, values);
  test::advance(*run, steps);
  const tissue::TissueState state = tissue::resumed_tissue(run->checkpoint(), settings);
  params = tissue::tissue_params(assigned(settings, run->choices()), state.types);
  clock = state.history.clock;
  system = backend->make<tissue::VoronoiSystem>();
  if (model == "vertex") system = backend->make<tissue::VertexSystem>();
  system->set_params(params);
  system->load(state.tissue);
}

std::vector<dvec2> scattered(size_t count, dvec2 box, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<dvec2> points(count);
  for (dvec2& point : points) point = dvec2{random(), random()} * 0x1p-32 * box;
  return points;
}

Settings tissue_settings(std::vector<Assignment> values) {
  return assigned(Settings(scene::source_kind("tissue").parameters), std::move(values));
}

std::unique_ptr<pipeline::Simulation> open_tissue(Backend& backend, std::vector<Assignment> values,
                                                  const Warn& warn) {
  Progress progress;
  return pipeline::open_simulation(scene::source_kind("tissue"), tissue_settings(std::move(values)),
                                   backend, warn, progress);
}

}  // namespace corpuscle::test
