#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/measures/geometry_measures.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

constexpr size_t most_labels = 500;

/// One for each run of the chosen particles that get the same words.
std::vector<Label> labels_of(const Frame& frame, std::span<const uint32_t> chosen,
                             const std::string& show, const std::string& own) {
  const Topology& topology = *frame.topology;
  const TextColumn* column = molecule::find_text(frame, show);
  const bool is_offered = is_one_of(show, "residue atom chain text");
  const std::vector<double> numbers =
      column != nullptr || is_offered ? std::vector<double>() : molecule::find_numbers(frame, show);
  const auto words = [&](uint32_t i) {
    if (show == "text") return own;
    if (show == "chain") return molecule::chain_label(topology, i);
    if (show == "residue" && !topology.labels("resname")[i].empty())
      return molecule::residue_label(topology, i);
    if (is_offered) return molecule::particle_label(frame, i);
    return column != nullptr ? (*column)[i] : text("{:.6g}", numbers[i]);
  };
  const bool joins = is_offered && show != "atom";
  std::vector<Label> labels;
  for (size_t begin = 0, end = 0; begin < chosen.size() && labels.size() <= most_labels;
       begin = end) {
    const std::string shown = words(chosen[begin]);
    for (++end; joins && end < chosen.size() && words(chosen[end]) == shown;) ++end;
    labels.push_back({molecule::centre_of_mass(frame, chosen.subspan(begin, end - begin)), shown});
  }
  return labels;
}

class LabelsLayer final : public Layer {
 public:
  explicit LabelsLayer(Backend& /*backend*/) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    LayerReport& report = new_report();
    report.labels = labels_of(input.frame, input.particles.indices.host(),
                              input.settings.word("show"), input.settings.word("text"));
    if (report.labels.size() > most_labels) {
      report.labels.pop_back();
      report.warnings.push_back(
          text("Only the first {} labels are shown. Choose fewer particles.", most_labels));
    }
    if (report.labels.empty())
      report.warnings.emplace_back("The selection chooses no atom to label.");
    return {};
  }

  void write(GeometryMemory /*memory*/) override {}
};

}  // namespace

const LayerKind& labels_layer_kind() {
  static const Parameters own{
      declare::selection("selection", "not (protein or nucleic or water or lipid)",
                         "The particles to label."),
      declare::choice(
          "show", "residue", {"residue", "atom", "chain", "text"},
          "What a label says: the residue, the atom, the chain, your own text, or any column.",
          {.control = Control::attribute}),
      declare::text("text", "", "The words at the centre of the selection.",
                    {.only_when = {"show", "text"}}),
      altlocs_parameter()};
  static const LayerKind kind{"labels", "Labels", "Words beside residues, atoms or chains.",
                              layer_parameters(own), make_layer<LabelsLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
