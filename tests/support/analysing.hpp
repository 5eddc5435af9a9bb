#pragma once

#include <random>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "scene/opening/inputs.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

/// As the second line of extended XYZ has them.
inline std::string cell_keys(const std::optional<Cell>& cell) {
  if (!cell) return "";
  std::string edges;
  for (int k = 0; k < 9; ++k) edges += text("{} ", cell->edges[k / 3][k % 3]);
  return text(R"(Lattice="{}" pbc="{} {} {}")", trim(edges), "FT"[cell->periodic.x],
              "FT"[cell->periodic.y], "FT"[cell->periodic.z]);
}

struct Sample {
  std::vector<vec3> points;
  std::optional<Cell> cell;

  std::string xyz(const std::string& keys = "") const {
    return argon_xyz(points, cell_keys(cell) + " " + keys);
  }
  Sample transformed(const glm::dmat3& matrix) const {
    Sample made{mapped(points, [&](dvec3 point) { return vec3(matrix * point); }), cell};
    if (made.cell) made.cell->edges = matrix * cell->edges;
    return made;
  }
  Sample with_noise(float spread, unsigned seed) const {
    std::mt19937 random(seed);
    std::normal_distribution<float> noise;
    return {mapped(points,
                   [&](vec3 point) {
                     return point + spread * vec3{noise(random), noise(random), noise(random)};
                   }),
            cell};
  }
};

/// So many cells a side of fcc, hcp, bcc or sc, whose nearest neighbours are 1 apart.
inline Sample crystal(std::string_view structure, int cells) {
  std::vector<dvec3> basis{{0, 0, 0}};
  dvec3 sides(1);
  if (structure == "fcc") {
    basis = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
    sides = dvec3(std::sqrt(2.0));
  } else if (structure == "hcp") {
    basis = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 1.0 / 6, 0.5}, {0, 2.0 / 3, 0.5}};
    sides = {1, std::sqrt(3.0), std::sqrt(8.0 / 3)};
  } else if (structure == "bcc") {
    basis = {{0, 0, 0}, {0.5, 0.5, 0.5}};
    sides = dvec3(2 / std::sqrt(3.0));
  }
  const dvec3 box = sides * static_cast<double>(cells);
  Sample made{{}, Cell{{box.x, 0, 0, 0, box.y, 0, 0, 0, box.z}}};
  const Lattice lattice{ivec3(cells)};
  for (uint32_t i = 0; i < lattice.size(); ++i) {
    for (const dvec3 site : basis)
      made.points.emplace_back(sides * (dvec3(lattice.voxel(i)) + site));
  }
  return made;
}

struct AnalysisFixture {
  /// Opens a file with a modifier, and gives one of its frames.
  FramePointer analysed(const std::string& kind, std::string_view content,
                        std::vector<Assignment> values = {}, size_t index = 0,
                        const std::string& name = "a.extxyz") {
    Progress progress;
    scene.apply(Edit::clear());
    scene::open_inputs(scene, {{scratch.write(name, content)}}, false, progress);
    scene.sources()[0].source->count_frames(SIZE_MAX, progress);
    scene.apply(Edit::add("modifiers", kind, std::move(values)));
    return scene.sources()[0].frame(index);
  }

  Scratch scratch;
  std::unique_ptr<Backend> backend = backend_under_test();
  scene::Scene scene{*backend, ignore_warning};
};

/// The largest difference of a column from what each particle should have.
inline double worst_error(const FramePointer& frame, std::string_view column,
                          const std::function<double(size_t)>& wanted) {
  const std::vector<double> values = molecule::find_numbers(*frame, column);
  REQUIRE(!values.empty());
  double worst = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double error = std::abs(values[i] - wanted(i));
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
  }
  return worst;
}

inline double worst_error(const FramePointer& frame, std::string_view column, double wanted) {
  return worst_error(frame, column, [=](size_t) { return wanted; });
}

inline std::vector<double> table_column(const FramePointer& frame, const std::string& table,
                                        size_t column) {
  const std::span<const double> values = frame->tables.at(table).columns.at(column).values.host();
  return {values.begin(), values.end()};
}

}  // namespace corpuscle::test
