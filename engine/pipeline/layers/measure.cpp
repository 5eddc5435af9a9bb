#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/fitting/fit.hpp"
#include "molecule/measures/geometry_measures.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/measurement.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::pipeline {
namespace {

class MeasureLayer final : public MarksLayer {
 public:
  explicit MeasureLayer(Backend& backend) : MarksLayer(backend), backend_(backend) {}

  FramePointer complete(const FramePointer& frame) override { return frame_ = frame; }

  Geometry compute(const LayerInput& input, Progress& progress) override {
    const Settings& settings = input.settings;
    const std::string& quantity = settings.word("quantity");
    LayerReport& report = new_report();
    std::vector<dvec3> points;
    if (quantity == "rmsd") {
      prepare_rmsd(input, progress);
      report.value = fit_ ? fit_->deviation(input.frame) : fitted_rmsd_->of(input.frame);
    } else if (quantity == "gyration") {
      report.value = molecule::radius_of_gyration(input.frame, atoms(settings, 0), molecules_);
    } else {
      std::vector<std::span<const uint32_t>> groups(selections_measured(quantity));
      for (size_t i = 0; i < groups.size(); ++i) groups[i] = atoms(settings, i);
      points = molecule::joined_centres(input.frame, groups, molecules_);
      report.value = molecule::measure_points(points);
    }
    settings_ = settings;
    const std::string unit = points.size() > 2 ? "°"
                             : input.chain     ? " " + input.chain->source().units().length
                                               : "";
    const std::string words = std::string(trim(readable(*report.value, 4) + unit));
    report.notes.push_back(
        text("{}: {}", measure_layer_kind().plottables.chosen(settings)->title, words));
    if (points.empty()) return {};
    report.labels.push_back(
        {(points[points.size() / 2] + points[(points.size() - 1) / 2]) / 2.0, words});
    const float radius = settings.as_float("radius");
    Marks marks;
    for (uint32_t i = 0; i < points.size(); ++i) {
      marks.balls.push_back(
          {points[i] - points[0], radius, settings.colour("colour"), no_particle});
      if (i > 0) marks.sticks.push_back({i - 1, i});
    }
    return show(std::move(marks), points[0], 3 * radius);
  }

  bool is_routine(const Frame& /*frame*/, const Settings& settings) const override {
    return settings_ == settings;
  }

 private:
  std::span<const uint32_t> atoms(const Settings& settings, size_t which) {
    Settings choice(labels_layer_kind().parameters);
    choice.set("selection", settings[measured_selections[which]]);
    const std::span<const uint32_t> chosen = choosers_[which].choose(frame_, choice).indices.host();
    if (chosen.empty())
      fail("The selection {} chooses no atom in frame {}.", excerpt(choice.word("selection")),
           frame_->index);
    return chosen;
  }

  /// The RMSD of an aligned source uses that alignment. Otherwise it uses the selection's best fit.
  void prepare_rmsd(const LayerInput& input, Progress& progress) {
    const ModifierChain* chain = input.chain.get();
    if ((fit_ || fitted_rmsd_) && settings_ == input.settings && chain_.lock().get() == chain)
      return;
    fit_.reset();
    fitted_rmsd_.reset();
    chain_ = input.chain;
    const std::string& selection = input.settings.word("first");
    const Alignment* alignment = chain != nullptr ? chain->alignment() : nullptr;
    const molecule::Fit* fit = alignment != nullptr ? &alignment->fit : nullptr;
    if (fit != nullptr && input.settings.word("rmsd_from") == "alignment") {
      const Frame& reference = *alignment->reference;
      fitted_rmsd_.emplace(
          molecule::PairedAtoms::of(selection, input.frame, reference, fit->pairing()), reference,
          fit->atoms().reference, fit->centre());
      return;
    }
    const auto index = static_cast<size_t>(input.settings.integer("reference_frame"));
    if (index > 0 && (chain == nullptr || !chain->is_stored() ||
                      chain->source().count_frames(index + 1, progress) <= index))
      fail("There is no stored frame {} to take as the reference.", index);
    const FramePointer reference = chain != nullptr ? chain->frame(index) : frame_;
    if (fit == nullptr) {
      fit_.emplace(backend_, selection, input.frame, *reference);
    } else {
      fitted_rmsd_.emplace(
          molecule::PairedAtoms::of(selection, input.frame, *reference, molecule::Pairing::order),
          *reference, fit->atoms().own, fit->centre());
    }
  }

  Backend& backend_;
  FramePointer frame_;
  std::array<ParticleChooser, measured_selections.size()> choosers_;
  molecule::PeriodicMolecules molecules_;
  std::optional<molecule::Fit> fit_;
  std::optional<molecule::FittedRmsd> fitted_rmsd_;
  std::optional<Settings> settings_;
  std::weak_ptr<const ModifierChain> chain_;
};

}  // namespace

const LayerKind& measure_layer_kind() {
  static const Parameters own{
      declare::choice("quantity", "rmsd", {"distance", "angle", "dihedral", "rmsd", "gyration"},
                      "The quantity to measure. A distance, angle or dihedral uses the selections' "
                      "centres of mass, along the molecule if they share one, and otherwise at the "
                      "nearest periodic images. The RMSD is taken after the source's alignment, or "
                      "after a best fit if it has none. The radius of gyration is mass-weighted."),
      declare::selection("first", "all",
                         "The selection whose centre of mass is the first point. For an RMSD or a "
                         "radius of gyration, it is the atoms to measure."),
      declare::selection("second", "index 1",
                         "The selection whose centre of mass is the second point.",
                         {.only_when = {"quantity", "distance angle dihedral"}}),
      declare::selection("third", "index 2",
                         "The selection whose centre of mass is the third point.",
                         {.only_when = {"quantity", "angle dihedral"}}),
      declare::selection("fourth", "index 3",
                         "The selection whose centre of mass is the fourth point.",
                         {.only_when = {"quantity", "dihedral"}}),
      declare::choice("rmsd_from", "alignment", {"alignment", "frame"},
                      "The reference for the RMSD when the source is aligned: the reference of "
                      "that alignment, or the frame given by reference_frame.",
                      {.only_when = {"quantity", "rmsd"}}),
      declare::integer(
          "reference_frame", 0, {.low = 0}, {},
          "The reference frame for the RMSD, counted from 0. Setting it also sets rmsd_from to "
          "frame.",
          {.implies = [](const Value&,
                         double) { return std::vector<Assignment>{{"rmsd_from", "frame"}}; },
           .only_when = {"quantity", "rmsd"}}),
      declare::colour("colour", "#f0b030", "The colour of the line.",
                      {.only_when = {"quantity", "distance angle dihedral"}}),
      declare::length("radius", 0.12, {0.02, 0.5}, "The radius of the line.",
                      {.only_when = {"quantity", "distance angle dihedral"}})};
  static const LayerKind kind{
      .name = "measure",
      .title = "Measure",
      .help = "A distance, an angle, a dihedral, an RMSD or a radius of gyration, with its plot.",
      .parameters = layer_parameters(own),
      .make = make_layer<MeasureLayer>,
      .plottables = {{{"distance", "Distance", Dimension::length},
                      {"angle", "Angle", Dimension::angle},
                      {"dihedral", "Dihedral", Dimension::angle},
                      {"rmsd", "RMSD", Dimension::length},
                      {"gyration", "Radius of gyration", Dimension::length}},
                     "quantity"}};
  return kind;
}

}  // namespace corpuscle::pipeline
