#include "io/molecular/structures/structure_model.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "data/bounds.hpp"
#include "data/rows.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/periodic/image_flags.hpp"

namespace corpuscle::io {
namespace {

/// The element of each mass, or an empty column unless most masses are those of elements. A mass of
/// just 1 is no evidence, and CH2 is not nitrogen.
TextColumn elements_by_mass(std::span<const float> masses) {
  TextColumn symbols;
  size_t known = 0;
  float latest = NAN;
  uint8_t found = 0;
  for (const float mass : masses) {
    if (mass != std::exchange(latest, mass))
      found = molecule::element_by_mass(mass, mass < 20 ? 0.012F : 0.05F);
    symbols.push_back(molecule::element(found).symbol);
    known += found != 0 && mass != 1 ? 1 : 0;
  }
  return 2 * known > masses.size() ? symbols : TextColumn();
}

/// The volume of the cell, or else of the box around the particles.
double volume_of(const Frame& frame) {
  if (frame.cell) return std::abs(glm::determinant(frame.cell->edges));
  const auto [low, high] = Bounds::of(frame.positions.host());
  const dvec3 sides = high - low;
  return sides.x * sides.y * sides.z;
}

}  // namespace

void StructureModel::set_positions(std::span<const dvec3> positions) {
  constexpr double far = 8192;  // beyond it, a float is coarser than 0.001
  if (!positions.empty() && glm::length(positions[0]) > far)
    frame.origin = glm::round(positions[0]);
  auto measured = mapped(positions, [&](const dvec3 each) { return vec3(each - frame.origin); });
  frame.positions = Array(std::move(measured));
  frame.exact_positions = Array(std::vector(positions.begin(), positions.end()));
  atoms.count = positions.size();
}

void StructureModel::set_image_flags(std::span<const double> flags) {
  for (size_t axis = 0; axis < 3 && !flags.empty(); ++axis) {
    std::vector<float> values(flags.size() / 3);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(flags[3 * i + axis]);
    frame.columns[molecule::image_flag_columns[axis]] = number_column(std::move(values));
  }
}

void StructureModel::identify_particles(double length_unit) {
  atoms.guesses_elements = false;
  if (const auto* masses = find_in(frame.columns, "mass");
      !atoms.texts.contains("element") && masses != nullptr) {
    TextColumn symbols = elements_by_mass(masses->values.host());
    if (symbols.size() > 0) atoms.texts["element"] = std::move(symbols);
  }
  const bool has_elements = atoms.texts.contains("element");
  bonds_by_distance = has_elements && atoms.bonds.empty();
  if (const auto radii = frame.columns.find("radius"); radii != frame.columns.end()) {
    for (const float radius : radii->second.values.host()) {
      if (std::isnan(radius) || radius < 0 || radius > 1e30F)
        fail("A particle cannot have the radius {}.", radius);
    }
  } else if (!has_elements && atoms.count > 0 && volume_of(frame) > 0) {
    const double spacing = std::cbrt(volume_of(frame) / static_cast<double>(atoms.count));
    const auto radius =
        static_cast<float>(std::min(spacing / 2, length_unit * molecule::element(0).radius));
    atoms.numbers["radius"] = number_column(std::vector(atoms.count, radius));
  }
}

Frame StructureModel::named() && {
  for (const auto& [name, column] : frame.columns) {
    if (!is_one_of(name, "velo forces"))
      atoms.numbers.try_emplace(name, NumberColumn{column.values, column.width});
  }
  frame.topology = molecule::make_topology(std::move(atoms), bonds_by_distance ? &frame : nullptr);
  return std::move(frame);
}

Frame AtomNamer::named(StructureModel model) const {
  std::call_once(has_first_, [&] {
    const Frame frame = StructureModel(model).named();
    first_ = {{.topology = frame.topology, .ids = frame.ids}, model.atoms};
    for (const auto& [name, column] : frame.columns)
      first_.frame.columns[name].width = column.width;
  });
  if (const auto rows = rows_in_order_of(model.frame.ids.host(), first_.frame.ids.host());
      !rows.empty())
    model = rows_of(model, rows);
  const bool same_columns = std::ranges::equal(
      model.frame.columns, first_.frame.columns, [](const auto& a, const auto& b) {
        return a.first == b.first && a.second.width == b.second.width;
      });
  const molecule::AtomTable& own = model.atoms;
  if (!same_columns || own.count != first_.atoms.count || own.texts != first_.atoms.texts ||
      own.resid != first_.atoms.resid || own.residue != first_.atoms.residue ||
      own.bonds != first_.atoms.bonds || own.bond_orders != first_.atoms.bond_orders)
    return std::move(model).named();
  model.frame.topology = first_.frame.topology;
  return std::move(model.frame);
}

Frame ModelTrajectory::decode(Place place, size_t index) const {
  LineReader lines(file(), place);
  std::optional<StructureModel> model = read_(lines);
  if (!model) throw CutShort();
  model->frame.step = static_cast<int64_t>(index);
  return namer_.named(std::move(*model));
}

BondOrder bond_order_named(std::string_view word) {
  const std::string name = lower_case(trim(word));
  if (is_one_of(name, "2 doub")) return BondOrder::twofold;
  if (is_one_of(name, "3 trip")) return BondOrder::threefold;
  return is_one_of(name, "4 ar arom delo") ? BondOrder::aromatic : BondOrder::single;
}

std::vector<uint32_t> order_of_ids(const std::vector<int64_t>& ids, const std::string& path) {
  std::vector<uint32_t> order = indices_below(ids.size());
  const auto id_of = [&](uint32_t row) { return ids[row]; };
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(order, {}, id_of);
  if (const auto twice = std::ranges::adjacent_find(order, {}, id_of); twice != order.end())
    fail("{}: two atoms have the id {}.", path, ids[*twice]);
  return order;
}

StructureModel rows_of(const StructureModel& model, std::span<const uint32_t> rows) {
  StructureModel result{take_rows(model.frame, rows), model.atoms, model.bonds_by_distance};
  molecule::AtomTable& atoms = result.atoms;
  atoms.count = rows.size();
  atoms.texts = take_rows(atoms.texts, rows);
  atoms.numbers = take_rows(atoms.numbers, rows);
  atoms.resid = take_rows<int32_t>(atoms.resid, rows);
  atoms.bonds.clear();
  atoms.bond_orders.by_atoms.clear();
  atoms.residue.clear();
  atoms.residue_starts.clear();
  return result;
}

}  // namespace corpuscle::io
