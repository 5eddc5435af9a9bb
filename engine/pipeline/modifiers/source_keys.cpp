#include "pipeline/modifiers/source_keys.hpp"

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/periodic/whole.hpp"
#include "pipeline/sources/file_source.hpp"

namespace corpuscle::pipeline {
namespace {

/// Drops what would be untrue once particles have moved.
void prepare_to_move(Frame& frame) {
  frame.rings.reset();
  frame.exact_positions = {};
}

class SetPeriodic final : public Modifier {
 public:
  explicit SetPeriodic(std::string choice) : choice_(std::move(choice)) {}

  void apply(std::span<const FramePointer> /*inputs*/, Frame& frame,
             Progress& /*progress*/) override {
    if (choice_ == "auto") return;
    if (frame.cell) frame.cell->periodic = glm::bvec3(choice_ == "on");
    frame.rings.reset();
  }

 private:
  std::string choice_;
};

class Align final : public Modifier {
 public:
  Align(Backend& backend, const std::string& selection, const Frame& first,
        const FramePointer& reference, molecule::Pairing pairing)
      : alignment_{selection, reference,
                   molecule::Fit(backend, selection, first, *reference, pairing)} {}

  void apply(std::span<const FramePointer> /*inputs*/, Frame& frame,
             Progress& /*progress*/) override {
    prepare_to_move(frame);
    alignment_.fit.apply(frame);
  }
  const Alignment* alignment() const override { return &alignment_; }

 private:
  Alignment alignment_;
};

/// Makes molecules whole. With a reach above 0, it also averages over that many frames on each
/// side.
class MakeWhole final : public Modifier {
 public:
  MakeWhole(Backend& backend, const molecule::WholeMolecules::Options& options, const Frame& first,
            size_t reach)
      : molecules_(backend, options, first), reach_(reach) {}

  size_t reach() const override { return reach_; }
  void apply(std::span<const FramePointer> inputs, Frame& frame, Progress& /*progress*/) override {
    if (inputs.size() > 1) frame = molecules_.smoothed(inputs);
    prepare_to_move(frame);
    if (reach_ == 0) molecules_.apply(frame);
  }

 private:
  molecule::WholeMolecules molecules_;
  size_t reach_;
};

FramePointer read_reference(const ModifierChain& input, const Settings& settings, Backend& backend,
                            Progress& progress) {
  std::shared_ptr<Source> other;
  if (!settings.words("align_to").empty()) {
    Settings files(file_source_kind().parameters);
    files.set("files", settings["align_to"]);
    other = file_source_kind().open(files, backend, ignore_warning, progress);
  }
  Source& holder = other ? *other : input.source();
  const auto index = static_cast<size_t>(settings.integer("align_frame"));
  if (index > 0 && holder.access() != Access::random)
    fail("A running simulation can be aligned only to its frame 0, or to a file.");
  if (const size_t count = holder.count_frames(index + 1, progress); index > 0 && index >= count) {
    fail("There is no frame {} to align to. The reference has {}, counted from 0.", index, count);
  }
  if (!other) return input.frame(index);
  return index == 0 ? other->first() : other->frame(index, {});
}

}  // namespace

Parameters with_modifier_parameters(Parameters own) {
  const Assignment when_aligned{"align", "given"};
  const Parameters fitting{
      declare::needing(
          Needs::periodic_cell,
          declare::toggle("whole", false,
                          "Make molecules whole where the periodic boundaries split them.")),
      declare::needing(
          Needs::periodic_cell,
          declare::toggle(
              "wrap_molecules", false,
              "Make molecules whole, and move each so that its centre is in the cell.")),
      declare::needing(
          Needs::periodic_cell,
          declare::text("centre", "",
                        "A selection to centre in the periodic cell, such as: protein. Its "
                        "molecules are kept together, and the others are wrapped around them.")),
      declare::text(
          "align", "",
          "The atoms by which each frame is fitted to the reference, such as: protein and name CA. "
          "The whole frame is translated and rotated, with its periodic cell. If it is empty, "
          "there is no fit. With auto, the backbone of any protein or nucleic acid is used."),
      declare::integer("align_frame", 0, {.low = 0}, {},
                       "The reference frame for the alignment, counted from 0.",
                       {.only_when = when_aligned}),
      declare::paths("align_to", {},
                     "A structure file to use as the reference for the alignment. The selection in "
                     "align is applied to it too.",
                     {.only_when = when_aligned}),
      declare::choice("align_by", "order", {"order", "sequence"},
                      "How atoms are paired with those of the reference: by their order, or by "
                      "atom name after a sequence alignment of the residues.",
                      {.only_when = when_aligned})};
  const Parameters periodic{
      declare::needing(Needs::cell,
                       declare::vector("images", {1, 1, 1}, {1, 9}, {1, 5},
                                       "The number of periodic images drawn along the cell vectors "
                                       "a, b and c, counting the cell itself.",
                                       {.keeps_frames = true})),
      declare::needing(
          Needs::frames,
          declare::integer(
              "smooth", 0, {0, 100}, {0, 10},
              "Smooth the trajectory by averaging each position over this many frames before and "
              "after. Fewer are used near the ends. With 0, there is no smoothing."))};
  return std::move(own) + fitting + declare::group("Periodic cell and smoothing", periodic);
}

bool is_modifier(const Parameter& parameter) {
  static const Parameters all = with_modifier_parameters({});
  return contains(all, parameter.name, &Parameter::name);
}

ModifierChain source_chain(std::shared_ptr<Source> source, const Settings& settings,
                           const ModifierChain* earlier, Backend& backend, Progress& progress) {
  ModifierChain chain(std::move(source));
  // The first step stands for the source too, so that its revision follows the source's settings.
  ModifierChain::Recipe own{"source"};
  std::string periodic = "auto";
  for (const Parameter& each : settings.parameters()) {
    if (!each.keeps_frames && !is_modifier(each)) own.values.push_back(settings[each.name]);
    if (each.name == "periodic") periodic = settings.word(each.name);
  }
  chain.append(own, earlier, [&] { return std::make_unique<SetPeriodic>(periodic); });
  chain.steps()[0]->ms = 0;
  // A bare topology has nothing to move until its job is connected to.
  if (chain.is_streamed() && !chain.source().first()->has_positions()) return chain;

  const std::string centre(trim(settings.word("centre")));
  const std::string aligned_on(trim(settings.word("align")));
  const bool wraps = settings.toggle("wrap_molecules") || !centre.empty();
  // A cell that turns with a fit is no shape to fill, so the solvent is packed about the centre.
  const molecule::WholeMolecules::Options options{settings.toggle("whole") || wraps, wraps, centre,
                                                  !centre.empty() && !aligned_on.empty()};
  if (options.joins) {
    chain.append({"whole", {wraps, centre, options.is_compact}}, earlier,
                 [&] { return std::make_unique<MakeWhole>(backend, options, *chain.frame(0), 0); });
  }
  if (!aligned_on.empty()) {
    chain.append(
        {"align",
         {aligned_on, settings["align_frame"], settings["align_to"], settings["align_by"]}},
        earlier, [&] {
          const FramePointer reference = read_reference(chain, settings, backend, progress);
          return std::make_unique<Align>(backend, aligned_on, *chain.frame(0), reference,
                                         settings.word("align_by") == "sequence"
                                             ? molecule::Pairing::sequence
                                             : molecule::Pairing::order);
        });
  }
  if (const int64_t reach = settings.integer("smooth"); reach > 0) {
    if (!chain.is_stored())
      fail("A running simulation cannot be smoothed, since its next frames are not known.");
    chain.append({"smooth", {reach}}, earlier, [&] {
      return std::make_unique<MakeWhole>(backend, options, *chain.frame(0), reach);
    });
  }
  return chain;
}

std::vector<dvec3> image_shifts(const Settings& settings, const Frame& frame) {
  const ivec3 counts = glm::round(settings.vector("images"));
  std::vector<dvec3> shifts;
  for (int i = 0; frame.cell && i < counts.x * counts.y * counts.z; ++i) {
    const ivec3 cells = ivec3(i, i / counts.x, i / counts.x / counts.y) % counts - (counts - 1) / 2;
    if (cells != ivec3(0)) shifts.push_back(frame.cell->edges * dvec3(cells));
  }
  return shifts;
}

}  // namespace corpuscle::pipeline
