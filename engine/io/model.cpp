#include "io/model.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/strings.hpp"
#include "molecule/elements.hpp"

namespace corpuscle {
namespace {

/// Empty unless most are an element's. A mass of just 1 is no evidence, and CH2 is not nitrogen.
TextColumn elements_by_mass(std::span<const float> masses) {
  TextColumn symbols;
  size_t known = 0;
  float latest = NAN;
  uint8_t found = 0;
  for (const float mass : masses) {
    if (mass != std::exchange(latest, mass))
      found = element_by_mass(mass, mass < 20 ? 0.012F : 0.05F);
    symbols.push_back(element(found).symbol);
    known += found != 0 && mass != 1 ? 1 : 0;
  }
  return 2 * known > masses.size() ? symbols : TextColumn();
}

template <class T>
std::vector<T> gathered(std::span<const T> values, std::span<const uint32_t> rows,
                        size_t width = 1) {
  std::vector<T> result;
  if (values.empty()) return result;
  result.reserve(rows.size() * width);
  for (const uint32_t row : rows) {
    for (const T& value : values.subspan(row * width, width)) result.push_back(value);
  }
  return result;
}

}  // namespace

void Model::set_positions(std::span<const dvec3> positions) {
  constexpr double far = 8192;  // beyond it, a float is coarser than 0.001
  if (!positions.empty() && glm::length(positions[0]) > far)
    frame.origin = glm::round(positions[0]);
  std::vector<vec3> measured;
  measured.reserve(positions.size());
  for (const dvec3 each : positions) measured.emplace_back(each - frame.origin);
  frame.positions = Array(std::move(measured));
  atoms.count = positions.size();
}

void Model::identify_particles() {
  atoms.guesses_elements = false;
  if (const auto masses = frame.columns.find("mass");
      !atoms.texts.contains("element") && masses != frame.columns.end()) {
    TextColumn symbols = elements_by_mass(masses->second.values.host());
    if (symbols.size() > 0) atoms.texts["element"] = std::move(symbols);
  }
  const bool has_elements = atoms.texts.contains("element");
  bonds_by_distance = has_elements && atoms.bonds.empty();
  if (const auto radii = frame.columns.find("radius"); radii != frame.columns.end()) {
    for (const float radius : radii->second.values.host()) {
      if (std::isnan(radius) || radius < 0 || radius > 1e30F)
        fail("A particle cannot have the radius {}.", radius);
    }
  } else if (!has_elements && frame.cell && atoms.count > 0) {
    const double room = std::abs(glm::determinant(frame.cell->edges)) / atoms.count;
    const auto radius =
        static_cast<float>(std::min<double>(std::cbrt(room) / 2, element(0).radius));
    atoms.numbers["radius"] = number_column(std::vector(atoms.count, radius));
  }
}

Frame Model::named() && {
  for (const auto& [name, column] : frame.columns) {
    if (!is_one_of(name, "velo forces")) atoms.numbers.try_emplace(name, column);
  }
  frame.topology = make_topology(std::move(atoms), bonds_by_distance ? &frame : nullptr);
  return std::move(frame);
}

Frame AtomNamer::named(Model model) const {
  std::call_once(has_first_, [&] { first_ = {Model(model).named(), model.atoms}; });
  const bool same_columns = std::ranges::equal(
      model.frame.columns, first_.frame.columns, [](const auto& a, const auto& b) {
        return a.first == b.first && a.second.width == b.second.width;
      });
  const AtomTable& own = model.atoms;
  if (!same_columns || own.count != first_.atoms.count || own.texts != first_.atoms.texts ||
      own.resid != first_.atoms.resid || own.residue != first_.atoms.residue ||
      own.bonds != first_.atoms.bonds)
    return std::move(model).named();
  model.frame.topology = first_.frame.topology;
  return std::move(model.frame);
}

Frame ModelTrajectory::decode(Place place, size_t index) const {
  LineReader lines(file(), place);
  std::optional<Model> model = read_(lines);
  if (!model) throw CutShort();
  model->frame.step = static_cast<int64_t>(index);
  return namer_.named(std::move(*model));
}

std::vector<uint32_t> order_of_ids(const std::vector<int64_t>& ids, const std::string& path) {
  std::vector<uint32_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  const auto id_of = [&](uint32_t row) { return ids[row]; };
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(order, {}, id_of);
  if (const auto twice = std::ranges::adjacent_find(order, {}, id_of); twice != order.end())
    fail("{}: two atoms have the id {}.", path, ids[*twice]);
  return order;
}

Model rows_of(const Model& model, std::span<const uint32_t> rows) {
  Model result{model.frame, {.count = rows.size()}, model.bonds_by_distance};
  result.frame.positions = Array(gathered(model.frame.positions.host(), rows));
  result.frame.ids = Array(gathered(model.frame.ids.host(), rows));
  for (auto& [name, column] : result.frame.columns)
    column.values = Array(gathered(column.values.host(), rows, column.width));
  result.atoms.resid = gathered<int32_t>(model.atoms.resid, rows);
  for (const auto& [name, column] : model.atoms.texts) {
    TextColumn& labels = result.atoms.texts[name];
    for (const uint32_t row : rows) labels.push_back(column[row]);
  }
  return result;
}

}  // namespace corpuscle
