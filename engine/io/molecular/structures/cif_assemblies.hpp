#pragma once

#include <glm/mat4x4.hpp>

#include <map>

#include "io/molecular/structures/cif_reader.hpp"
#include "io/molecular/structures/structure_model.hpp"

namespace corpuscle::io {

/// The biological assemblies of an mmCIF file: which chains are copied, and by which operators.
class CifAssemblies {
 public:
  static constexpr size_t most_atoms = 50'000'000;

  explicit CifAssemblies(std::string path) : path_(std::move(path)) {}

  /// Passes over rows of other categories.
  void add(const LineReader& lines, const CifRow& row);
  /// `units` has each atom's label_asym_id. The segment of a copy is the name of its operator.
  StructureModel assemble(const std::string& id, const StructureModel& model,
                          const TextColumn& units) const;

 private:
  struct Rule {
    std::string assembly;
    std::string operators;
    std::string units;
  };
  struct Operator {
    std::string name;
    glm::dmat4 matrix{1};
  };

  std::vector<Operator> list(std::string_view group) const;
  std::vector<Operator> expand(const std::string& expression) const;

  std::string path_;
  std::vector<Rule> rules_;
  std::map<std::string, glm::dmat4> matrices_;
};

}  // namespace corpuscle::io
