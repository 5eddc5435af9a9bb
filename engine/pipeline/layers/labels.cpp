#include <algorithm>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/naming.hpp"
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
    report_ = std::make_shared<LayerReport>();
    report_->labels = labels_of(input.frame, input.particles.indices.host(),
                                input.settings.word("show"), input.settings.word("text"));
    if (report_->labels.size() > most_labels) {
      report_->labels.pop_back();
      report_->warnings.push_back(
          text("Only the first {} labels are shown. Choose fewer particles.", most_labels));
    }
    if (report_->labels.empty())
      report_->warnings.emplace_back("The selection chooses no atom to label.");
    return {};
  }

  void write(GeometryMemory /*memory*/) override {}
  std::shared_ptr<const LayerReport> report() const override { return report_; }

 private:
  std::shared_ptr<LayerReport> report_;
};

}  // namespace

const LayerKind& labels_layer_kind() {
  static const LayerKind kind{
      "labels", "Labels", "Words beside residues, atoms or chains.",
      layer_parameters({{.name = "selection",
                         .control = Control::selection,
                         .initial = "not (protein or nucleic or water or lipid)",
                         .help = "The particles to label."},
                        {.name = "show",
                         .control = Control::attribute,
                         .initial = "residue",
                         .help = "What a label says: the residue, the atom, the chain, your own "
                                 "text, or any column.",
                         .choices = {"residue", "atom", "chain", "text"}},
                        {.name = "text",
                         .control = Control::text,
                         .initial = "",
                         .help = "The words at the centre of the selection.",
                         .only_when = {"show", "text"}},
                        altlocs_parameter()}),
      make_layer<LabelsLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
