// The rows of an mmCIF file, and the assemblies that they describe.
#pragma once

#include <glm/mat4x4.hpp>

#include <functional>
#include <map>

#include "io/molecular/structures/structure_model.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

/// A row of a category of a CIF file.
struct CifRow {
  std::string category;  ///< in lower case, as the names are, and without its underscore
  std::vector<std::string> names;
  std::vector<std::string> values;  ///< empty for those that are unknown or do not apply

  /// The index of the first of the space-separated names in `wanted` that the row has.
  std::optional<size_t> place_of(std::string_view wanted) const;
  std::string_view at(std::optional<size_t> place) const {
    return place ? values[*place] : std::string_view();
  }
  std::string_view operator[](std::string_view name) const { return at(place_of(name)); }
};

/// Visits each row of the first data block, be it in a loop or a run of single items.
void read_cif(LineReader& lines, const std::function<void(const CifRow&)>& visit);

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
