#include "molecule/fitting/fit.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "data/rows.hpp"
#include "molecule/attributes.hpp"
#include "molecule/fitting/steps.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::molecule {
namespace {

/// The eigenvector of a symmetric matrix's largest eigenvalue, by Jacobi rotations.
glm::dvec4 largest_eigenvector(glm::dmat4 matrix) {
  constexpr int sweeps = 12;
  glm::dmat4 vectors(1);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int p = 0; p < 4; ++p) {
      for (int q = 0; q < p; ++q) {
        const double angle = std::atan2(2 * matrix[p][q], matrix[q][q] - matrix[p][p]) / 2;
        glm::dmat4 turn(1);
        turn[p][p] = turn[q][q] = std::cos(angle);
        turn[q][p] = std::sin(angle);
        turn[p][q] = -std::sin(angle);
        matrix = glm::transpose(turn) * matrix * turn;
        vectors = vectors * turn;
      }
    }
  }
  return vectors[std::ranges::max({0, 1, 2, 3}, {}, [&](int i) { return matrix[i][i]; })];
}

/// Horn 1987. `s[a][b]` sums a position's component a times its target's component b.
glm::dmat3 best_turn(const glm::dmat3& s) {
  const dvec3 twist(s[1].z - s[2].y, s[2].x - s[0].z, s[0].y - s[1].x);
  const double trace = s[0].x + s[1].y + s[2].z;
  glm::dmat4 matrix(s + glm::transpose(s) - glm::dmat3(trace));
  for (int i = 0; i < 3; ++i) matrix[i].w = matrix[3][i] = twist[i];
  matrix[3].w = trace;
  const glm::dvec4 q = largest_eigenvector(matrix);
  return glm::mat3_cast(glm::dquat(q.w, q.x, q.y, q.z));
}

/// A walk through atoms that fill their cell, as a crystal's do, may wind round it again and again.
/// Such atoms cannot be made whole, and are fitted as the reference holds them.
bool winds_round(const std::vector<dvec3>& cells) {
  constexpr double most_cells = 3;
  return std::ranges::any_of(cells, [&](dvec3 shift) {
    return glm::any(glm::greaterThan(glm::abs(shift), dvec3(most_cells)));
  });
}

bool lie_on_a_line(const std::vector<dvec3>& centred) {
  const dvec3 farthest = std::ranges::max(centred, {}, [](dvec3 p) { return glm::length(p); });
  return std::ranges::all_of(centred, [&](dvec3 point) {
    return glm::length(glm::cross(point, farthest)) <= 1e-3 * glm::dot(farthest, farthest);
  });
}

}  // namespace

PairedAtoms PairedAtoms::of(const std::string& selection, const Frame& frame,
                            const Frame& reference, Pairing pairing) {
  for (const Frame* each : {&frame, &reference}) need_positions(*each);
  PairedAtoms atoms{select_first_altlocs(selection, frame),
                    select_first_altlocs(selection, reference)};
  if (pairing == Pairing::sequence)
    pair_by_sequence(*frame.topology, atoms.own, *reference.topology, atoms.reference);
  if (atoms.own.size() != atoms.reference.size()) {
    fail(
        "{} chooses {} atoms, but {} in the reference. It must choose the same number in both, "
        "unless they are paired by sequence.",
        excerpt(selection), atoms.own.size(), atoms.reference.size());
  }
  if (pairing == Pairing::order && !frame.ids.empty() && !reference.ids.empty()) {
    // The same particles may stand in another order in the reference.
    const std::vector<int64_t> ids = take_rows(frame.ids.host(), atoms.own);
    const std::vector<int64_t> others = take_rows(reference.ids.host(), atoms.reference);
    if (const auto rows = rows_in_order_of(others, ids); take_rows<int64_t>(others, rows) == ids)
      atoms.reference = take_rows<uint32_t>(atoms.reference, rows);
  }
  return atoms;
}

Fit::Fit(Backend& backend, const std::string& selection, const Frame& example,
         const Frame& reference, Pairing pairing)
    : device_(backend.device()),
      atom_count_(example.count()),
      atoms_(PairedAtoms::of(selection, example, reference, pairing)),
      pairing_(pairing),
      origin_(reference.origin),
      steps_(device_),
      superposer_(backend.make<Superposer>()) {
  const auto& [atoms, models] = atoms_;
  if (atoms.size() < 3) {
    fail("A fit needs at least three atoms, and {} chooses {}.", excerpt(selection), atoms.size());
  }

  const std::span<const vec3> positions = reference.positions.host();
  const std::vector<vec3> points = take_rows(positions, models);
  const std::vector<uint32_t> walk = near_walk(points, reference.cell, example.cell);

  // The reference is made whole as frames will be, and stays where most of its atoms are.
  const Cell cell = Cell::or_open(reference.cell);
  const glm::dmat3 to_fractions = cell.to_periodic_fractions();
  std::vector<dvec3> cells(points.size(), dvec3(0));
  for (size_t i = 1; i < walk.size(); ++i) {
    cells[walk[i]] = cells[walk[i - 1]] +
                     glm::floor(to_fractions * dvec3(points[walk[i - 1]] - points[walk[i]]) + 0.5);
  }
  std::vector<dvec3> folds(points.size(), dvec3(0));
  if (winds_round(cells)) std::swap(cells, folds);
  const auto mean = [](const std::vector<dvec3>& values) {
    return std::accumulate(values.begin(), values.end(), dvec3(0)) /
           static_cast<double>(values.size());
  };
  const dvec3 usual_cell = glm::round(mean(cells));
  std::vector<dvec3> targets(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    targets[i] = dvec3(points[i]) + cell.edges * (cells[i] - usual_cell);
  }
  centre_ = mean(targets);
  for (dvec3& target : targets) target -= centre_;
  if (lie_on_a_line(targets)) {
    fail("The atoms of {} lie on one line, so a fit could turn freely about it. Choose more atoms.",
         excerpt(selection));
  }

  std::vector<FitStep> steps;
  std::vector<bool> seen(points.size());
  for (uint32_t before = walk[0]; const uint32_t i : walk) {
    steps.push_back({targets[i], atoms[i], !seen[i], folds[std::exchange(before, i)] - folds[i]});
    if (seen[i]) continue;
    seen[i] = true;
    const dvec3 rounded = steps.back().target;
    target_sum_ += rounded;
    target_squares_ += glm::dot(rounded, rounded);
  }
  steps_.upload(steps);
}

FitSums Fit::sum(const Frame& frame, const Cell& cell) const {
  if (frame.positions.size() != atom_count_) {
    fail(
        "This frame has {} atoms, so it cannot be fitted: the fit was set up for frames with {} "
        "atoms.",
        frame.positions.size(), atom_count_);
  }
  return superposer_->sum(frame.positions.on(device_).data(),
                          {steps_.data(), steps_.size(), cell.edges, cell.to_periodic_fractions()});
}

double Fit::deviation(const Frame& frame) const {
  const std::scoped_lock lock(mutex_);
  const FitSums sums = sum(frame, Cell::or_open(frame.cell));
  const auto count = static_cast<double>(fitted_count());
  const dvec3 centre = sums.positions / count;
  const glm::dmat3 products = sums.products - glm::outerProduct(target_sum_, centre);
  const glm::dmat3 turn = best_turn(products);
  double squares = sums.squares - count * glm::dot(centre, centre) + target_squares_;
  for (int axis = 0; axis < 3; ++axis) squares -= 2 * glm::dot(turn[axis], products[axis]);
  return std::sqrt(std::max(squares, 0.0) / count);
}

void Fit::apply(Frame& frame) const {
  const std::scoped_lock lock(mutex_);
  const Cell cell = Cell::or_open(frame.cell);
  const FitSums sums = sum(frame, cell);
  const auto count = static_cast<double>(fitted_count());
  const dvec3 centre = sums.positions / count - cell.edges * glm::round(sums.cells / count);
  const glm::dmat3 turn = best_turn(sums.products);

  Buffer<vec3> moved(device_);
  superposer_->move(frame.positions.on(device_).data(), atom_count_, {turn, centre, centre_},
                    moved.resize(atom_count_));
  frame.positions = Array(std::move(moved));
  turn_vectors(frame, turn, *superposer_, device_);
  if (frame.cell) {
    frame.cell->edges = turn * cell.edges;
    frame.cell->corner = origin_ + centre_ + turn * (cell.corner - frame.origin - centre);
  }
  frame.origin = origin_;
  frame.turn = turn * frame.turn;
}

}  // namespace corpuscle::molecule
