#include <gemmi/symmetry.hpp>

#include <algorithm>
#include <cmath>

#include "io/molecular/structures/crystal.hpp"

namespace corpuscle::io {
namespace {

std::vector<SymmetryOperator> operators_of(const gemmi::SpaceGroup* group) {
  std::vector<SymmetryOperator> operators;
  if (group == nullptr) return operators;
  for (const gemmi::Op& given : group->operations()) {
    SymmetryOperator& each = operators.emplace_back();
    for (int row = 0; row < 3; ++row) {
      each.translation[row] = given.tran[row] / double{gemmi::Op::DEN};
      for (int column = 0; column < 3; ++column)
        each.rotation[column][row] = given.rot[row][column] / double{gemmi::Op::DEN};
    }
  }
  return operators;
}

}  // namespace

std::vector<SymmetryOperator> symmetry_operators(const std::string& symbol, const Cell& cell) {
  const std::array<double, 6> shape = cell.lengths_and_angles();
  return operators_of(gemmi::find_spacegroup_by_name(symbol, shape[3], shape[5]));
}

std::optional<Grid> filled_by_symmetry(const Grid& map, int ccp4_number, dvec3 start,
                                       dvec3 divisions) {
  const dvec3 counts = map.lattice.counts;
  if (ccp4_number < 2 || glm::all(glm::greaterThanEqual(counts, divisions))) return std::nullopt;
  const std::vector<SymmetryOperator> operators =
      operators_of(gemmi::find_spacegroup_by_number(ccp4_number));
  const dvec3 low = glm::min(start, 0.0);
  const dvec3 size = glm::max(start + counts, divisions) - low;
  const auto volume = [](dvec3 sides) { return sides.x * sides.y * sides.z; };
  const double most_known = volume(counts) * static_cast<double>(operators.size());
  if (most_known < volume(divisions) ||
      volume(size) > std::min<double>(8 * most_known, max_voxels) ||
      std::max({size.x, size.y, size.z}) > max_voxels_a_side)
    return std::nullopt;

  const Lattice lattice{size, map.lattice.position(low - start), map.lattice.steps};
  const std::span<const float> stored = map.values.host();
  std::vector<float> values(lattice.size());
  size_t latest = 0;  // neighbours mostly take the same operator
  for (uint32_t i = 0; i < values.size(); ++i) {
    const dvec3 place = low + dvec3(lattice.voxel(i));
    const auto take_from = [&](size_t k) {
      const dvec3 image = operators[k](place / divisions) * divisions - start;
      const dvec3 nearest = glm::round(image);
      const ivec3 voxel = nearest - divisions * glm::floor(nearest / divisions);
      if (glm::distance(image, nearest) > 1e-6 || !map.lattice.holds(voxel)) return false;
      values[i] = stored[map.lattice.index(voxel)];
      latest = k;
      return true;
    };
    bool is_known = take_from(0) || take_from(latest);
    for (size_t k = 1; k < operators.size() && !is_known; ++k) is_known = take_from(k);
    if (!is_known) return std::nullopt;
  }
  return Grid{lattice, Array(std::move(values))};
}

}  // namespace corpuscle::io
