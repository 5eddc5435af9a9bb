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

/// One label for each run of consecutive selected particles that have the same text.
std::vector<Label> labels_of(const Frame& frame, std::span<const uint32_t> chosen,
                             const Settings& settings) {
  const std::string& show = settings.word("show");
  const Topology& topology = *frame.topology;
  const TextColumn* column = molecule::find_text(frame, show);
  const bool is_offered = is_one_of(show, "residue atom chain text");
  const std::vector<double> numbers =
      column != nullptr || is_offered ? std::vector<double>() : molecule::find_numbers(frame, show);
  const auto words = [&](uint32_t i) {
    if (show == "text") return settings.word("text");
    if (show == "chain") return molecule::chain_label(topology, i);
    if (show == "residue" && !topology.labels("resname")[i].empty())
      return molecule::format_residue(topology, i, settings.word("format"));
    if (is_offered) return molecule::particle_label(frame, i);
    return column != nullptr ? (*column)[i] : readable(numbers[i], 6);
  };
  const bool joins = is_offered && show != "atom";
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> radii = frame.column("radius")->values.host();
  std::vector<Label> labels;
  for (size_t begin = 0, end = 0; begin < chosen.size() && labels.size() <= most_labels;
       begin = end) {
    const std::string shown = words(chosen[begin]);
    const auto is_same = [&](uint32_t i) {
      return (show != "residue" || topology.residue[i] == topology.residue[chosen[begin]]) &&
             words(i) == shown;
    };
    for (++end; joins && end < chosen.size() && is_same(chosen[end]);) ++end;
    const std::span<const uint32_t> named = chosen.subspan(begin, end - begin);
    // A line from a residue's label should end on an atom, and not within a ring.
    Label& label = labels.emplace_back(
        molecule::centre_of_mass(frame,
                                 show == "residue" ? named.subspan(named.size() / 2, 1) : named),
        shown);
    for (const uint32_t i : named) {
      label.radius = std::max(
          label.radius, glm::distance(frame.origin + dvec3(positions[i]), label.place) + radii[i]);
    }
  }
  return labels;
}

LabelStyle style_of(const LayerInput& input) {
  constexpr size_t most_kept_clear = 1000;
  const Settings& settings = input.settings;
  LabelStyle style{.size = settings.number("size"),
                   .offset = settings.vector("offset"),
                   .can_be_hidden = !settings.toggle("on_top")};
  if (settings.toggle("own_colour")) style.colour = settings.colour("colour");
  if (!input.particles.others || input.particles.others->size() > most_kept_clear) return style;
  const std::span<const vec3> positions = input.frame.positions.host();
  const std::span<const float> radii = input.frame.column("radius")->values.host();
  for (const uint32_t i : input.particles.others->host())
    style.keep_clear.emplace_back(input.frame.origin + dvec3(positions[i]), radii[i] / 2);
  return style;
}

class LabelsLayer final : public Layer {
 public:
  explicit LabelsLayer(Backend& /*backend*/) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    LayerReport& report = new_report();
    report.labels = labels_of(input.frame, input.particles.indices.host(), input.settings);
    report.label_style = style_of(input);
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
      declare::text("text", "",
                    "The text of the label, which is placed at the centre of the selection.",
                    {.only_when = {"show", "text"}}),
      declare::choice("format", "Asp113",
                      {std::begin(molecule::residue_formats), std::end(molecule::residue_formats)},
                      "The format of a residue's label. Each choice is an example, and the last "
                      "includes the chain.",
                      {.only_when = {"show", "residue"}}),
      declare::number("size", 1, {0.1, 10}, {0.5, 3},
                      "The height of the labels, as a multiple of the view's text size."),
      declare::toggle("own_colour", false,
                      "Use the parameter colour for the labels, instead of a colour that contrasts "
                      "with the background. Setting colour switches this on."),
      declare::colour(
          "colour", "#f0b030", "The colour of the labels.",
          {.implies = [](const Value&,
                         double) { return std::vector<Assignment>{{"own_colour", true}}; },
           .only_when = {"own_colour", true}}),
      declare::vector(
          "offset", {0, 0, 0},
          "The offset of each label from its particles: to the right, upward and toward the "
          "camera. With 0,0,0, or if that place is taken, the label goes to a free place nearby.",
          {.dimension = Dimension::length}),
      declare::toggle("on_top", false,
                      "Show a label even when its particles are hidden behind something else."),
      declare::selection(
          "avoid", "ligand",
          "The particles that labels should not cover. A selection of more than 1,000 is ignored.",
          {.group = "More"}),
      declare::group("More", {altlocs_parameter()})[0]};
  static const LayerKind kind{.name = "labels",
                              .title = "Labels",
                              .help = "Text labels beside residues, atoms or chains.",
                              .parameters = layer_parameters(own),
                              .make = make_layer<LabelsLayer>,
                              .second_selection = "avoid"};
  return kind;
}

}  // namespace corpuscle::pipeline
