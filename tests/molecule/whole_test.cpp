#include "molecule/periodic/whole.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <glm/matrix.hpp>

#include <numeric>
#include <random>

#include "compute/cpu_loops.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/periodic/molecule_gatherer.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

constexpr Cell skewed{{40, 0, 0, 0, 40, 0, 20, 20, 28}, glm::bvec3(true), {-3, 5, 1}};
constexpr dvec3 middle(27, 35, 15);
constexpr uint32_t chain_atoms = 3000;

/// Two branched chains side by side, and then waters whose fourth site has no bond.
struct Mixture {
  std::vector<dvec3> whole;
  std::shared_ptr<const Topology> topology;

  Mixture() {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    const std::vector<vec3> steps = random_points(20'000, 2, 2);
    molecule::AtomTable table;
    const auto add = [&](dvec3 place, const char* residue, uint32_t resid) {
      whole.push_back(place);
      table.texts["resname"].push_back(residue);
      table.resid.push_back(static_cast<int32_t>(resid));
      return static_cast<uint32_t>(table.count++);
    };
    for (const dvec3 start : {dvec3(-6, 0, 0), dvec3(6, 0, 0)}) {
      const uint32_t first = add(start, "ALA", 0);
      for (uint32_t i = 1; i < chain_atoms; ++i) {
        const auto parent = static_cast<uint32_t>(first + random() % i);
        table.bonds.push_back({parent, add(whole[parent] + dvec3(steps[first + i]), "ALA", 0)});
      }
    }
    for (const vec3 place : random_points(1000, 100, 3)) {
      const uint32_t oxygen = add(place, "SOL", table.count);
      for (uint32_t k = 1; k < 4; ++k) add(place + steps[oxygen + k], "SOL", oxygen);
      table.bonds.insert(table.bonds.end(), {{oxygen, oxygen + 1}, {oxygen, oxygen + 2}});
    }
    topology = molecule::make_topology(std::move(table));
  }

  /// Moved, and then with each atom put into the cell.
  Frame stored(dvec3 shift) const {
    std::vector<vec3> positions;
    positions.reserve(whole.size());
    for (const dvec3 place : whole) {
      positions.emplace_back(
          skewed.corner +
          skewed.edges * glm::fract(glm::inverse(skewed.edges) * (place + shift - skewed.corner)));
    }
    return {.topology = topology, .cell = skewed, .positions = Array(std::move(positions))};
  }

  /// The most by which atoms from `first` to `end` differ from the true shape.
  double strain(const Frame& frame, size_t first, size_t end) const {
    const std::span<const vec3> positions = frame.positions.host();
    double most = 0;
    for (size_t i = first; i < end; ++i)
      most = std::max(
          most, glm::distance(dvec3(positions[i] - positions[first]), whole[i] - whole[first]));
    return most;
  }
};

dvec3 centroid(const Frame& frame, size_t first, size_t end) {
  dvec3 sum(0);
  for (const vec3 place : frame.positions.host().subspan(first, end - first)) sum += place;
  return sum / static_cast<double>(end - first);
}

}  // namespace

BACKEND_TEST_CASE("Molecules are made whole, wrapped and centred in a skewed cell", "[molecule]") {
  const auto backend = backend_under_test();
  const Mixture mixture;
  const size_t count = mixture.whole.size();
  const molecule::WholeMolecules joiner(*backend, {true}, mixture.stored(dvec3(0)));
  const molecule::WholeMolecules builder(*backend, {true, true}, mixture.stored(dvec3(0)));
  const molecule::WholeMolecules centrer(*backend, {true, true, "resname ALA"},
                                         mixture.stored(dvec3(0)));
  for (const vec3 shift : random_points(6, 80, 4)) {
    for (const molecule::WholeMolecules* modifier : {&joiner, &builder, &centrer}) {
      Frame frame = mixture.stored(shift);
      modifier->apply(frame);
      double strain = 0;
      double farthest = 0;
      for (size_t first = 0, end = 0; first < count; first = end) {
        end += first < 2 * chain_atoms ? chain_atoms : 4;
        strain = std::max(strain, mixture.strain(frame, first, end));
        const dvec3 fractions =
            glm::abs(glm::inverse(skewed.edges) * (centroid(frame, first, end) - middle));
        farthest = std::max({farthest, fractions.x, fractions.y, fractions.z});
      }
      CHECK(strain < 1e-4);
      CHECK(farthest < (modifier == &joiner ? 0.56 : 0.501));
      if (modifier != &centrer) continue;
      CHECK(mixture.strain(frame, 0, 2 * chain_atoms) < 1e-4);
      CHECK(glm::distance(centroid(frame, 0, 2 * chain_atoms), middle) < 1e-4);
    }
  }
  CHECK_THROWS_WITH(
      molecule::WholeMolecules(*backend, {true, true, "none"}, mixture.stored(dvec3(0))),
      ContainsSubstring("no atom"));
}

BACKEND_TEST_CASE("A sheet is centred across itself only, and an endless chain stays put",
                  "[molecule]") {
  const auto backend = backend_under_test();
  std::vector<vec3> sheet;
  molecule::AtomTable table{.count = 100};
  for (uint32_t i = 0; i < 100; ++i) {
    sheet.emplace_back(ivec3(i % 10, i / 10, 0));
    sheet.back() += vec3(0.5F, 0.5F, i % 2 == 0 ? 0.5F : 9.7F);
    table.bonds.push_back({i, i / 10 * 10 + (i + 1) % 10});
  }
  Frame frame{.topology = molecule::make_topology(table),
              .cell = Cell{glm::dmat3(10)},
              .positions = Array(sheet)};
  molecule::WholeMolecules(*backend, {true, true, "all"}, frame).apply(frame);
  for (size_t i = 0; i < sheet.size(); ++i)
    CHECK(glm::distance(frame.positions.host()[i],
                        vec3(sheet[i].x, sheet[i].y, i % 2 == 0 ? 5.4F : 4.6F)) < 1e-5);
}

BACKEND_TEST_CASE("Smoothing follows atoms through the cell's faces", "[molecule]") {
  const auto backend = backend_under_test();
  const Mixture mixture;
  for (const bool joins : {false, true}) {
    const molecule::WholeMolecules modifier(*backend, {joins}, mixture.stored(dvec3(0)));
    std::vector<FramePointer> frames;
    for (const double x : {-4, 0, 7}) {
      Frame frame = mixture.stored({x, x, 0});
      modifier.apply(frame);
      frames.push_back(std::make_shared<const Frame>(frame));
    }
    const Frame mean = modifier.smoothed(frames);
    float worst = 0;
    for (size_t i = 0; i < mean.count(); ++i)
      worst = std::max(
          worst,
          glm::distance(mean.positions.host()[i] - frames[1]->positions.host()[i], vec3(1, 1, 0)));
    CHECK(worst < 1e-4);
  }
}

BACKEND_TEST_CASE("Kernels gather molecules as measures do", "[molecule]") {
  const auto backend = backend_under_test();
  Device& device = backend->device();
  const Mixture mixture;
  Frame frame = mixture.stored(GENERATE(dvec3(0), dvec3(17, 5, 1), dvec3(25, 31, 15)));
  frame.origin = GENERATE(dvec3(0), dvec3(1003, -27, 9));
  // Both chains, a part of each, and everything.
  const auto [first, end] = GENERATE(table<size_t, size_t>({{0, 6000}, {2500, 3300}, {0, 10'000}}));
  std::vector<uint32_t> atoms(end - first);
  std::iota(atoms.begin(), atoms.end(), first);

  const auto gatherer = device.is_host()
                            ? std::make_unique<molecule::MoleculeGathererOn<CpuLoops>>(device)
                            : backend->make<molecule::MoleculeGatherer>();
  Frame found = frame;
  std::vector<vec3> positions(frame.count());
  device.copy(&positions[first], gatherer->gathered(frame, Array(atoms)) + first,
              atoms.size() * sizeof(vec3));
  const Array<vec3> wanted = molecule::PeriodicMolecules().with_gathered(frame, atoms);
  CHECK(std::ranges::all_of(
      atoms, [&](uint32_t i) { return glm::distance(positions[i], wanted.host()[i]) < 1e-3; }));
  found.positions = Array(std::move(positions));
  CHECK(mixture.strain(found, first, std::min<size_t>(end, 2 * chain_atoms)) < 1e-3);
}

}  // namespace corpuscle::test
