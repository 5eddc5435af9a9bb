#include <glm/matrix.hpp>

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "data/bounds.hpp"
#include "data/rows.hpp"
#include "io/molecular/structures/cif.hpp"
#include "io/molecular/structures/crystal.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "neighbours/point_tree.hpp"

namespace corpuscle::io {
namespace {

std::vector<dvec3> fractions_of(const Frame& frame, const Cell& cell,
                                const SymmetryOperator& each) {
  const glm::dmat3 to_fractions = glm::inverse(cell.edges);
  return mapped(frame.positions.host(), [&](const vec3 position) {
    return each(to_fractions * (frame.origin + dvec3(position)));
  });
}

/// The shifts, in whole cells, that bring a copy into contact with the atoms in `tree`.
std::vector<dvec3> touching_shifts(const Frame& frame, const neighbours::PointTree& tree,
                                   const Bounds& own, const std::vector<dvec3>& copy,
                                   const std::string& path) {
  constexpr double most_shifts = 10'000;
  const glm::dmat3& edges = frame.cell->edges;
  const glm::dmat3 normals = glm::transpose(glm::inverse(edges));
  const dvec3 margin =
      double{CrystalMates::contact_distance} *
      dvec3(glm::length(normals[0]), glm::length(normals[1]), glm::length(normals[2]));
  const Bounds other = Bounds::of(copy);
  const dvec3 first = glm::ceil(own.low - other.high - margin);
  const dvec3 counts = glm::max(glm::floor(own.high - other.low + margin) - first + 1.0, 0.0);
  if (!(counts.x * counts.y * counts.z < most_shifts))
    fail("{}: its atoms spread over too many cells to be a crystal's asymmetric unit.", path);
  const Lattice cells{counts};
  std::vector<dvec3> shifts;
  for (uint32_t k = 0; k < cells.size(); ++k) {
    const dvec3 shift = first + dvec3(cells.voxel(k));
    const auto touches = [&](dvec3 fractions) {
      return tree.any_near(edges * (fractions + shift) - frame.origin,
                           [](uint32_t, float) { return true; });
    };
    if (std::ranges::any_of(copy, touches)) shifts.push_back(shift);
  }
  return shifts;
}

}  // namespace

CrystalMates::CrystalMates(const Frame& first, std::string_view kind, const std::string& path)
    : path_(path), fills_cell_(kind == "cell") {
  if (!first.cell || first.count() == 0)
    fail("{}: it has no unit cell, so no symmetry copies can be built.", path);
  cell_ = *first.cell;
  const auto* stated = find_in(first.topology->metadata, space_group_key);
  const std::string symbol = stated == nullptr ? "P 1" : *stated;
  const std::vector<SymmetryOperator> operators = symmetry_operators(symbol, cell_);
  if (operators.empty()) fail("{}: its space group {} is not known.", path, excerpt(symbol));

  std::vector<neighbours::SearchPoint> points;
  for (const vec3 position : first.positions.host()) points.push_back({position, 0});
  const neighbours::PointTree tree(std::move(points), contact_distance, std::nullopt);
  const Bounds own = Bounds::of(fractions_of(first, cell_, operators[0]));
  if (!fills_cell_) add(0, operators[0], dvec3(0));
  for (size_t k = 0; k < operators.size(); ++k) {
    const std::vector<dvec3> copy = fractions_of(first, cell_, operators[k]);
    if (fills_cell_) {
      const dvec3 centre =
          std::accumulate(copy.begin(), copy.end(), dvec3(0)) / static_cast<double>(copy.size());
      add(k, operators[k], -glm::floor(centre));
      continue;
    }
    for (const dvec3 shift : touching_shifts(first, tree, own, copy, path)) {
      if (k > 0 || shift != dvec3(0)) add(k, operators[k], shift);
    }
  }
  if (copies_.size() * first.count() > CifAssemblies::most_atoms)
    fail("{}: the assembly has over {} atoms, which is the limit.", path,
         with_commas(CifAssemblies::most_atoms));
  name_atoms(*first.topology);
}

void CrystalMates::add(size_t number, SymmetryOperator each, dvec3 shift) {
  each.translation += shift;
  copies_.push_back(each);
  codes_.push_back(
      text("{}_{:.0f}{:.0f}{:.0f}", number + 1, 5 + shift.x, 5 + shift.y, 5 + shift.z));
}

void CrystalMates::name_atoms(const Topology& unit) {
  for (size_t i = 0; i < copies_.size() * unit.count; ++i) rows_.push_back(i % unit.count);
  molecule::AtomTable table = molecule::table_of_rows(unit, rows_);
  table.metadata.erase(space_group_key);
  table.bonds.clear();
  table.bond_orders.by_atoms.clear();
  TextColumn& segments = table.texts["segname"] = {};
  for (uint32_t copy = 0; copy < copies_.size(); ++copy) {
    const auto start = static_cast<uint32_t>(copy * unit.count);
    for (size_t i = 0; i < unit.count; ++i) {
      segments.push_back(codes_[copy]);
      table.residue[start + i] = copy * unit.residue_count() + unit.residue[i];
    }
    for (const Bond& bond : unit.bonds())
      table.bonds.push_back({start + bond.first, start + bond.second});
  }
  topology_ = molecule::make_topology(std::move(table));
}

Frame CrystalMates::build(const Frame& frame) const {
  if (frame.count() * copies_.size() != rows_.size())
    fail("{}: its models differ in their atoms, so their crystal mates cannot be built.", path_);
  Frame result = take_rows(frame, rows_);
  std::vector<vec3> positions;
  for (const SymmetryOperator& each : copies_) {
    for (const dvec3 fractions : fractions_of(frame, cell_, each))
      positions.emplace_back(cell_.edges * fractions - frame.origin);
  }
  result.topology = topology_;
  result.positions = Array(std::move(positions));
  result.exact_positions = {};
  result.ids = {};
  result.columns.erase("velo");
  result.columns.erase("forces");
  result.cell = Cell{cell_.edges, glm::bvec3(fills_cell_)};
  return result;
}

}  // namespace corpuscle::io
