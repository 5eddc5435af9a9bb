#include "md/source/state.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/forcefield/lennard_jones.hpp"

namespace corpuscle::md {

std::shared_ptr<const Topology> md_topology(const Fluid& fluid) {
  molecule::AtomTable table{.count = fluid.size()};
  TextColumn& types = table.texts["type"];
  for (const uint32_t type : fluid.types) types.push_back(std::to_string(type + 1));
  for (const int64_t molecule : fluid.molecules) {
    table.texts["chain"].push_back(std::to_string(molecule));
    table.resid.push_back(static_cast<int32_t>(molecule));
  }
  for (const TypedBond& bond : fluid.bonds)
    table.bonds.push_back({std::min(bond.first, bond.second), std::max(bond.first, bond.second)});
  return molecule::make_topology(std::move(table));
}

NumberColumns md_type_columns(const Fluid& fluid, const Params& params, Device& device) {
  NumberColumns columns;
  const auto add = [&](const char* name, const auto& of_type) {
    std::vector<float> values(fluid.size());
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(of_type(fluid.types[i]));
    (columns[name] = number_column(std::move(values))).values.on(device);
  };
  const auto own = [&](uint32_t type) { return params.pairs[type * (fluid.type_count + 1)]; };
  add("mass", [&](uint32_t type) { return params.masses[type]; });
  add("radius", [&](uint32_t type) { return own(type).y / 2; });
  add("epsilon", [&](uint32_t type) { return own(type).x; });
  add("rmin_half", [&](uint32_t type) { return own(type).y * rmin_half_per_sigma; });
  molecule::add_self_pairs(columns, fluid.types, fluid.type_count, params.pairs);
  return columns;
}

}  // namespace corpuscle::md
