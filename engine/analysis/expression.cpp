#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::analysis {
namespace {

class ExpressionModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& /*progress*/) override {
    const std::string name(trim(settings.word("name")));
    if (name.empty() || as_identifier(name) != name)
      fail("A column's name has only letters, digits and underscores, and starts with no digit.");
    if (frame.topology->texts.contains(name) || contains(molecule::number_attributes(frame), name))
      fail("There is a column {} already. Give another name.", name);
    const std::vector<double> numbers =
        molecule::formula_of(settings.word("expression"), frame)(frame);
    std::vector<float> values(frame.count());
    for (const uint32_t i : chosen.host()) {
      values[i] = static_cast<float>(numbers[i]);
      if (!std::isfinite(values[i]))
        fail(
            "The expression has no finite value for the particle of index {}. Leave such particles "
            "out of the selection.",
            i);
    }
    frame.columns[name] = {Array(std::move(values)), 1, {}, ColumnKind::scalars};
    frame.tables["expression"] = distribution(workspace, frame, chosen, name);
    frame.scalars["mean"] = frame.scalars["mean_" + name];
  }
};

}  // namespace

const pipeline::ModifierKind& expression_modifier_kind() {
  static const pipeline::Plottables plottables{{{"mean", "Mean"}}};
  static const Parameters own{
      declare::text("expression", "sqrt(x^2 + y^2 + z^2)",
                    "The formula for the new column, such as 0.5 * mass * speed^2. It may use any "
                    "column, and the same arithmetic as a selection."),
      declare::text("name", "computed", "The name of the new column.")};
  static const pipeline::ModifierKind kind{
      "expression",
      "Expression",
      "Computes a new column from a formula of the other columns.",
      analysis_parameters(own, plottables),
      make_analysis<ExpressionModifier>,
      plottables};
  return kind;
}

}  // namespace corpuscle::analysis
