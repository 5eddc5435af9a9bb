#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "io/molecular/structures/cif.hpp"

namespace corpuscle::io {
namespace {

void check_copies(const std::string& path, size_t copies) {
  constexpr size_t most_copies = 100'000;
  if (copies > most_copies)
    fail("{}: the assembly has over {} copies, which is the limit.", path,
         with_commas(most_copies));
}

}  // namespace

void CifAssemblies::add(const LineReader& lines, const CifRow& row) {
  if (row.category == "pdbx_struct_assembly_gen") {
    rules_.push_back({std::string(row["assembly_id"]), std::string(row["oper_expression"]),
                      std::string(row["asym_id_list"])});
  }
  if (row.category != "pdbx_struct_oper_list" || row["matrix[1][1]"].empty()) return;
  glm::dmat4 matrix(1);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      matrix[j][i] =
          lines.number(row[text("matrix[{}][{}]", i + 1, j + 1)], "an operator's matrix");
    matrix[3][i] = lines.number(row[text("vector[{}]", i + 1)], "an operator's vector");
  }
  matrices_[std::string(row["id"])] = matrix;
}

/// The operators of a group such as "1,2,6-10".
std::vector<CifAssemblies::Operator> CifAssemblies::list(std::string_view group) const {
  std::vector<Operator> operators;
  const auto add_named = [&](const std::string& name) {
    const auto* found = find_in(matrices_, name);
    if (found == nullptr)
      fail("{}: the assembly needs the operator {}, which is missing.", path_, excerpt(name));
    operators.push_back({name, *found});
    check_copies(path_, operators.size());
  };
  for (const std::string& item : split(group, ',')) {
    const std::vector<std::string> ends = split(item, '-');
    const auto first = parse_integer(ends[0]);
    const auto last = parse_integer(ends.back());
    if (ends.size() != 2 || !first || !last || *last == INT64_MAX) {
      add_named(item);
      continue;
    }
    for (int64_t number = *first; number <= *last; ++number) add_named(std::to_string(number));
  }
  return operators;
}

/// Groups in brackets multiply, and the last acts first.
std::vector<CifAssemblies::Operator> CifAssemblies::expand(const std::string& expression) const {
  constexpr size_t most_groups = 8;
  const std::vector<std::string> groups = split(expression, ')');
  if (groups.size() > most_groups)
    fail("{}: the assembly multiplies too many groups of operators.", path_);
  std::vector<Operator> products(1);
  for (const std::string& group : groups) {
    if (group.empty()) continue;
    const std::vector<Operator> factors =
        list(std::string_view(group).substr(group[0] == '(' ? 1 : 0));
    check_copies(path_, products.size() * factors.size());
    std::vector<Operator> next;
    for (const Operator& a : products) {
      for (const Operator& b : factors)
        next.push_back({a.name.empty() ? b.name : a.name + "x" + b.name, a.matrix * b.matrix});
    }
    products = std::move(next);
  }
  return products;
}

StructureModel CifAssemblies::assemble(const std::string& id, const StructureModel& model,
                                       const TextColumn& units) const {
  std::vector<std::pair<std::vector<uint32_t>, std::vector<Operator>>> parts;
  std::set<std::string> known;
  size_t total = 0;
  size_t copies = 0;
  for (const Rule& rule : rules_) {
    known.insert(rule.assembly);
    if (!same_ignoring_case(rule.assembly, id)) continue;
    const std::vector<std::string> listed = split(rule.units, ',');
    const std::set wanted(listed.begin(), listed.end());
    auto& [atoms, operators] = parts.emplace_back(std::vector<uint32_t>(), expand(rule.operators));
    for (uint32_t i = 0; i < units.size(); ++i) {
      if (wanted.contains(units[i])) atoms.push_back(i);
    }
    check_copies(path_, copies += operators.size());
    total += atoms.size() * operators.size();
    if (total > most_atoms)
      fail("{}: the assembly has over {} atoms, which is the limit.", path_,
           with_commas(most_atoms));
  }
  if (total == 0) {
    fail("{}: it has no assembly {} with atoms. Its assemblies are: {}.", path_, excerpt(id),
         known.empty() ? "none" : excerpt(join({known.begin(), known.end()}, ", ")));
  }

  std::vector<uint32_t> rows;
  std::vector<dvec3> positions;
  TextColumn segments;
  const std::span<const vec3> stored = model.frame.positions.host();
  for (const auto& [atoms, operators] : parts) {
    for (const Operator& each : operators) {
      for (const uint32_t i : atoms) {
        rows.push_back(i);
        positions.emplace_back(each.matrix * glm::dvec4(model.frame.origin + dvec3(stored[i]), 1));
        segments.push_back(each.name);
      }
    }
  }
  StructureModel assembled = rows_of(model, rows);
  assembled.set_positions(positions);
  assembled.atoms.texts["segname"] = std::move(segments);
  assembled.frame.cell.reset();
  assembled.atoms.metadata.clear();
  return assembled;
}

}  // namespace corpuscle::io
