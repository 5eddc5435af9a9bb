#include <algorithm>

#include "data/states/fluid.hpp"
#include "molecule/forcefield/lennard_jones.hpp"

namespace corpuscle::molecule {

void add_self_pairs(NumberColumns& columns, std::span<const uint32_t> types, size_t type_count,
                    std::span<const dvec2> pairs) {
  if (type_count < 2 || types.empty() || std::ranges::max(types) >= type_count) return;
  std::vector<float> epsilons(types.size());
  std::vector<float> rmins(types.size());
  for (size_t i = 0; i < types.size(); ++i) {
    const dvec2 pair = pairs[types[0] * type_count + types[i]];
    epsilons[i] = static_cast<float>(pair.x);
    rmins[i] = static_cast<float>(2 * rmin_half_per_sigma * pair.y);
  }
  columns["self_epsilon"] = number_column(std::move(epsilons));
  columns["self_rmin"] = number_column(std::move(rmins));
}

}  // namespace corpuscle::molecule
