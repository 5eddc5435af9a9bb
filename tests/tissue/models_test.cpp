// What holds in every model of tissue.
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numbers>
#include <set>

#include "app/bench/plain.hpp"
#include "base/strings.hpp"
#include "scene/registry.hpp"
#include "support/tissues.hpp"

namespace corpuscle::test {
namespace {

struct TissueModel {
  std::string kind;
  std::vector<Assignment> values;

  std::vector<Assignment> with(std::vector<Assignment> more) const {
    more.insert(more.end(), values.begin(), values.end());
    return more;
  }
};

TissueModel tissue_model(const std::string& name) {
  if (name == "vertex") return {"vertex", {{"cells", "150"}}};
  if (name == "solid") return {"tissue", {{"cells", "180"}, {"dimensions", "3"}}};
  if (name == "wounded") return {"tissue", {{"cells", "170"}, {"wound", "2.5"}}};
  return {"tissue", {{"cells", "150"}}};
}

std::vector<std::vector<std::string>> table_of(pipeline::Simulation& run, std::string_view name) {
  const Scratch scratch;
  io::OutputFile file(scratch.path("a.csv"));
  run.write_table(name, file);
  file.commit();
  std::vector<std::string> lines = split(scratch.read("a.csv"), '\n');
  std::erase(lines, "");
  return mapped(std::span(lines).subspan(1),
                [](const std::string& line) { return split(line, ','); });
}

}  // namespace

BACKEND_TEST_CASE_METHOD(TissueFixture,
                         "Forces and stresses are the slopes of the energy in every model",
                         "[tissue]") {
  const std::string name = GENERATE("flat", "wounded", "solid", "vertex");
  const double strain = GENERATE(0.0, -0.7);
  CAPTURE(name, strain);
  const TissueModel model = tissue_model(name);
  load_run(model.kind,
           model.with({{"types", "2"}, {"tension", "0.02,0.2;0.2,0.1"}, {"strain", strain}}), 5);
  const app::PlainTissue plain(*system, params);
  const std::vector<tissue::CellReport> reports = system->reports();
  double energy = 0;
  for (size_t cell = 0; cell < reports.size(); ++cell) {
    CAPTURE(cell);
    const app::PlainTissue::Polygon polygon = plain.polygon(cell);
    energy += polygon.energy;
    REQUIRE_THAT(reports[cell].shape.outline.area, WithinAbs(polygon.area, 1e-5));
    REQUIRE_THAT(reports[cell].shape.outline.perimeter, WithinAbs(polygon.perimeter, 3e-5));
    REQUIRE(reports[cell].shape.neighbours == polygon.edges.size());
    if (cell % (name == "solid" ? 30 : 3) != 0) continue;
    const dvec3 force = plain.force(cell);
    REQUIRE(glm::distance(dvec3(reports[cell].force), force) < 2e-4 * (1 + 3 * glm::length(force)));
    const auto slope = [&](int from, int to) {
      glm::dmat3 nudge(0);
      nudge[from][to] = 1e-6;
      return (plain.polygon(cell, glm::dmat3(1) + nudge).energy -
              plain.polygon(cell, glm::dmat3(1) - nudge).energy) /
             2e-6;
    };
    const tissue::Virial& virial = reports[cell].load.virial;
    const glm::dvec4 wanted(slope(0, 0), slope(1, 1), slope(1, 0), slope(2, 1));
    REQUIRE(
        glm::distance(glm::dvec4(virial.normal.x, virial.normal.y, virial.shear.x, virial.shear.z),
                      wanted) < 2e-4 * (1 + glm::length(wanted)));
  }
  CHECK_THAT(system->sums().energy, WithinRel(energy, 1e-5));
  CHECK((system->sums().free_length > 10) == (name == "wounded"));
}

TEST_CASE("Warps measure the polyhedra that the CPU does", "[tissue][gpu]") {
  TissueFixture gpu{.backend = cuda_backend()};
  gpu.load_run("tissue",
               {{"cells", "20000"},
                {"dimensions", "3"},
                {"types", "2"},
                {"tension", "0.1"},
                {"strain", "0.3"}},
               GENERATE(0, 100));
  const auto cpu = scene::make_cpu_backend();
  const auto system = cpu->make<tissue::VoronoiSystem>();
  system->set_params(gpu.params);
  system->load(gpu.system->contents());
  const std::vector<tissue::CellReport> wanted = system->reports();
  const std::vector<tissue::CellReport> found = gpu.system->reports();
  size_t differing = 0;
  for (size_t i = 0; i < wanted.size(); ++i) {
    REQUIRE_THAT(found[i].shape.outline.area, WithinAbs(wanted[i].shape.outline.area, 1e-5));
    if (found[i].shape.neighbours != wanted[i].shape.neighbours ||
        glm::distance(found[i].force, wanted[i].force) > 1e-3 * (1 + glm::length(wanted[i].force)))
      ++differing;
  }
  CHECK(differing < 10);  // Rounding decides whether a face of no size exists.
}

BACKEND_TEST_CASE("A relaxed tissue starts with no free edge but its wound's", "[tissue]") {
  const auto backend = backend_under_test();
  const auto run = open_tissue(*backend, {{"cells", "200"},
                                          {"p0", "3.9"},
                                          {"area0", "1.12"},
                                          {"dt", "0.02"},
                                          {"edge_tension", "1"},
                                          {"relax", "600"},
                                          {"wound", "3"}});
  // The rim is scalloped, and so somewhat longer than its circle.
  CHECK_THAT(reading(*run, "free_edge"), WithinRel(2 * std::numbers::pi * 3, 0.4));
}

BACKEND_TEST_CASE("Cells that are cut out anew move as those whose tessellation is kept",
                  "[tissue]") {
  const auto backend = backend_under_test();
  std::vector<Assignment> values{{"cells", "200"}, {"types", "2"},  {"tension", "0.1"},
                                 {"relax", "300"}, {"settle", "0"}, {"p0", "3.9"},
                                 {"v0", "0.3"}};
  const auto kept = open_tissue(*backend, values);
  values.push_back({"record_exchanges", true});
  const auto cut = open_tissue(*backend, values);
  cut->set_state(kept->state(), unwatched());
  advance(*kept, 20);
  advance(*cut, 20);
  for (const char* name : {"potential_energy", "msd", "shear_stress", "stress_xx", "stress_yy",
                           "border", "psi6", "flocking_order"}) {
    CAPTURE(name);
    CHECK_THAT(reading(*cut, name),
               WithinRel(reading(*kept, name), 0.01) || WithinAbs(reading(*kept, name), 1e-4));
  }
}

BACKEND_TEST_CASE(
    "Through shear, division and death, cells tile the box and a checkpoint resumes exactly",
    "[tissue]") {
  const auto backend = backend_under_test();
  const std::string name = GENERATE("flat", "wounded", "solid", "vertex");
  const std::string dynamics = GENERATE("active", "fire");
  CAPTURE(name, dynamics);
  const TissueModel model = tissue_model(name);
  const pipeline::SourceKind& kind = scene::source_kind(model.kind);
  const std::vector values = model.with({{"dynamics", dynamics},
                                         {"tolerance", "0.3"},
                                         {"v0", "0.3"},
                                         {"shear_rate", "0.2"},
                                         {"strain_amplitude", "0.1"},
                                         {"strain_period", "2"},
                                         {"division_rate", "0.05"},
                                         {"death_rate", "0.05"},
                                         {"self_alignment", "0.5"},
                                         {"vicsek_alignment", "1"},
                                         {"settle", "30"},
                                         {"window", "64"},
                                         {"record_exchanges", true}});
  const auto whole = open_run(kind, *backend, values);
  advance(*whole, 400);
  const auto parts = open_run(kind, *backend, values);
  for (const int steps : {1, 7, 165}) advance(*parts, steps);
  const io::Checkpoint saved = parts->checkpoint();
  const auto resumed =
      kind.simulation->make(assigned(assigned(Settings(kind.parameters), values), parts->choices()),
                            &saved, *backend, ignore_warning, unwatched());
  advance(*resumed, 227);
  CHECK((resumed->checkpoint().arrays == whole->checkpoint().arrays));
  CHECK(reading(*whole, "strain") != 0);
  if (dynamics == "active") CHECK_THAT(reading(*whole, "strain"), WithinAbs(0.8, 1e-9));
  const pipeline::Observables audit = whole->audit();
  CHECK((name == "wounded" || std::abs(audit[0].value) < 1e-6));
  CHECK(audit[1].value == 0);
}

BACKEND_TEST_CASE("The table of exchanges accounts for every change of neighbours", "[tissue]") {
  const std::string kind = GENERATE("tissue", "vertex");
  TissueFixture fixture;
  const std::vector<Assignment> values{{"cells", "120"}, {"p0", "3.95"},
                                       {"v0", "0.4"},    {"relax", "300"},
                                       {"settle", "0"},  {"record_exchanges", true}};
  const auto pairs_after = [&](int64_t steps) {
    fixture.load_run(kind, values, steps);
    const app::PlainTissue plain(*fixture.system, fixture.params);
    const std::vector<tissue::CellState> cells = fixture.system->contents().cells;
    std::set<std::pair<int64_t, int64_t>> pairs;
    for (size_t cell = 0; cell < cells.size(); ++cell) {
      for (const auto& edge : plain.polygon(cell).edges)
        pairs.insert(std::minmax(cells[cell].id, cells[edge.first].id));
    }
    return pairs;
  };
  const auto run = open_run(scene::source_kind(kind), *fixture.backend, values);
  advance(*run, 300);
  const auto rows = table_of(*run, "exchanges");
  CHECK(rows.size() > 10);
  CHECK_THAT(reading(*run, "exchange_rate") * 120 * 3,
             WithinRel(static_cast<double>(rows.size()), 1e-9));
  std::set pairs = pairs_after(0);
  size_t parted = 0;
  for (const std::vector<std::string>& row : rows) {
    CHECK_THAT(std::stod(row[1]), WithinRel(0.01 * std::stod(row[0]), 1e-9));
    pairs.emplace(std::stoll(row[4]), std::stoll(row[5]));
    if (row.size() == 8 && !row[6].empty())
      parted += pairs.erase({std::stoll(row[6]), std::stoll(row[7])});
  }
  // Exchanges that touch within one step may leave it open who parted.
  CHECK(parted > 0.9 * static_cast<double>(rows.size()));
  CHECK(std::ranges::includes(pairs, pairs_after(300)));
  CHECK(pairs.size() <= 360 + rows.size() - parted);
}

BACKEND_TEST_CASE("Free Brownian cells relax as the closed forms say", "[tissue]") {
  const auto backend = backend_under_test();
  const bool is_flat = GENERATE(true, false);
  const auto run = open_tissue(*backend, {{"cells", "200"},
                                          {"dimensions", is_flat ? "2" : "3"},
                                          {"ka", "0"},
                                          {"kp", "0"},
                                          {"kv", "0"},
                                          {"ks", "0"},
                                          {"dynamics", "brownian"},
                                          {"temperature", "0.5"},
                                          {"window", "4"},
                                          {"overlap_distance", "0.25"}});
  advance(*run, 600);
  const std::vector<std::string> last = table_of(*run, "relaxation").back();
  const double spread = 2 * 0.5 * 0.04;  // along each axis
  const double x = 0.25 / std::sqrt(2 * spread);
  const double overlap = is_flat
                             ? -std::expm1(-x * x)
                             : std::erf(x) - 2 * x * std::exp(-x * x) / std::sqrt(std::numbers::pi);
  CHECK((last[0] == "0.04" && last[4] == "150"));
  CHECK_THAT(std::stod(last[1]),
             WithinAbs(std::exp(-2 * std::pow(std::numbers::pi, 2) * spread), 0.01));
  CHECK_THAT(std::stod(last[2]), WithinAbs(overlap, 0.012));
  CHECK_THAT(std::stod(last[3]), WithinRel(overlap * (1 - overlap), 0.35));
  CHECK_THAT(reading(*run, "effective_diffusion"), WithinAbs(1, 0.2));
}

BACKEND_TEST_CASE("Active cells in space diffuse as the closed form says", "[tissue]") {
  const auto backend = backend_under_test();
  const auto run = open_tissue(*backend, {{"cells", "1000"},
                                          {"dimensions", "3"},
                                          {"kv", "0"},
                                          {"ks", "0"},
                                          {"v0", "0.2"},
                                          {"dr", "1"},
                                          {"dt", "0.02"}});
  advance(*run, 75);
  CHECK_THAT(reading(*run, "msd"), WithinRel(0.04 * (1.5 - (1 - std::exp(-3)) / 2), 0.06));
}

BACKEND_TEST_CASE("Strong alignment of either kind makes a flock", "[tissue]") {
  const auto backend = backend_under_test();
  const std::string kind = GENERATE("tissue", "vertex");
  const std::string rule = GENERATE("self_alignment", "vicsek_alignment");
  CAPTURE(kind, rule);
  const auto order = [&](double rate) {
    const auto run =
        open_run(scene::source_kind(kind), *backend,
                 {{"cells", "100"}, {"p0", "3.7"}, {"dr", "0.1"}, {"dt", "0.02"}, {rule, rate}});
    advance(*run, 2500);
    return reading(*run, "flocking_order");
  };
  CHECK(order(0) < 0.3);
  CHECK(order(3) > 0.8);
}

BACKEND_TEST_CASE("In every model, a step that is too large leaves the last good state",
                  "[tissue]") {
  const auto backend = backend_under_test();
  const TissueModel model = tissue_model(GENERATE("wounded", "solid", "vertex"));
  const pipeline::SourceKind& kind = scene::source_kind(model.kind);
  const auto run = open_run(kind, *backend, model.values);
  advance(*run, 20);
  const double good = reading(*run, "potential_energy");
  run->set_parameters(
      assigned(Settings(kind.parameters), model.with({{"dt", GENERATE("2", "1e19")}})));
  CHECK_THROWS_WITH(advance(*run, 200),
                    ContainsSubstring("too large") && ContainsSubstring("Lower dt"));
  CHECK((run->step() == 20 && reading(*run, "potential_energy") == good));
}

}  // namespace corpuscle::test
