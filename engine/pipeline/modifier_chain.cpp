#include "pipeline/modifier_chain.hpp"

#include <algorithm>
#include <atomic>

#include "base/strings.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "pipeline/sources/file_source.hpp"

namespace corpuscle {
namespace {

std::vector<Value> recipe_of(const Settings& settings) {
  const auto is_set = [&](std::string_view name) { return !trim(settings.word(name)).empty(); };
  std::vector<Value> recipe;
  for (const Parameter& each : settings.parameters()) {
    const bool is_idle =
        each.keeps_frames || (each.name.starts_with("align_") && !is_set("align")) ||
        (each.name == "wrap_molecules" && is_set("centre")) ||
        (each.name == "whole" && (is_set("centre") || settings.toggle("wrap_molecules")));
    recipe.push_back(is_idle ? Value() : settings[each.name]);
  }
  return recipe;
}

uint64_t next_revision() {
  static std::atomic<uint64_t> latest = 0;
  return ++latest;
}

}  // namespace

Parameters with_modifier_parameters(Parameters own) {
  const std::string group = "Periodic cell and smoothing";
  own.insert(
      own.end(),
      {{.name = "align",
        .control = Control::text,
        .initial = "",
        .help =
            "A selection, such as: protein and name CA. Each frame is moved and turned, with its "
            "periodic images, to lay these atoms over the reference's. Empty leaves frames as "
            "they are stored. With auto, it is the backbone of any protein or nucleic acid."},
       {.name = "align_frame",
        .control = Control::integer,
        .initial = int64_t{0},
        .help = "The frame that is the reference, counted from 0.",
        .allowed = {.low = 0}},
       {.name = "align_to",
        .control = Control::paths,
        .initial = std::vector<std::string>(),
        .help =
            "Another structure to take the reference from, in which the same selection is made."},
       {.name = "align_by",
        .control = Control::choice,
        .initial = "order",
        .help = "How atoms are paired with the reference's: in their order, or by name within "
                "residues whose sequences are aligned.",
        .choices = {"order", "sequence"}},
       {.name = "whole",
        .control = Control::toggle,
        .initial = false,
        .help = "Join the molecules that the periodic cell splits.",
        .group = group},
       {.name = "wrap_molecules",
        .control = Control::toggle,
        .initial = false,
        .help = "Make molecules whole, and move each so that its centre is in the cell.",
        .group = group},
       {.name = "centre",
        .control = Control::text,
        .initial = "",
        .help = "A selection, such as: protein. Its molecules are kept together in the middle of "
                "the cell, and the others are wrapped around them.",
        .group = group},
       {.name = "images",
        .control = Control::vector,
        .initial = std::vector{1.0, 1.0, 1.0},
        .help = "How many periodic cells are drawn along a, b and c.",
        .allowed = {1, 9},
        .usual = {1, 5},
        .group = group,
        .keeps_frames = true},
       {.name = "smooth",
        .control = Control::integer,
        .initial = int64_t{0},
        .help = "Average each position over so many frames before and after, or as many as both "
                "sides have.",
        .allowed = {0, 100},
        .usual = {0, 10},
        .group = group}});
  return own;
}

bool is_modifier(const Parameter& parameter) {
  static const Parameters all = with_modifier_parameters({});
  return std::ranges::count(all, parameter.name, &Parameter::name) > 0;
}

ModifierChain::ModifierChain(std::shared_ptr<Source> source, const Settings& settings,
                             const ModifierChain* earlier, Backend& backend, Progress& progress)
    : source_(std::move(source)),
      recipe_(recipe_of(settings)),
      revision_(earlier != nullptr && earlier->recipe_ == recipe_ ? earlier->revision_
                                                                  : next_revision()) {
  if (settings.has("periodic") && settings.word("periodic") != "auto") {
    periodic_ = settings.word("periodic") == "on";
  }
  if (!settings.has("align")) return;
  images_ = glm::round(settings.vector("images"));
  const auto smoothing = static_cast<size_t>(settings.integer("smooth"));
  if (smoothing > 0 && !is_stored())
    fail("A simulation cannot be smoothed, since its next frames are not known.");

  const std::string centre(trim(settings.word("centre")));
  const bool wraps = settings.toggle("wrap_molecules") || !centre.empty();
  aligned_on_ = trim(settings.word("align"));
  // A cell that turns with a fit is no shape to fill, so the solvent is packed about the centre.
  const WholeMolecules::Options options{settings.toggle("whole") || wraps, wraps, centre,
                                        !aligned_on_.empty()};
  if (options.joins || smoothing > 0) {
    const FramePointer first = unsmoothed(0, 0, true);
    whole_.emplace(backend, options, *first);
  }
  if (!aligned_on_.empty()) {
    reference_ = read_reference(settings, backend, progress);
    const FramePointer first = unsmoothed(0, 0, true);
    fit_.emplace(backend, aligned_on_, *first, *reference_,
                 settings.word("align_by") == "sequence" ? Pairing::sequence : Pairing::order);
  }
  smoothing_ = smoothing;
}

bool ModifierChain::is_stored() const {
  return live(*source_) == nullptr;
}

FramePointer ModifierChain::read_reference(const Settings& settings, Backend& backend,
                                           Progress& progress) const {
  std::shared_ptr<Source> holder = source_;
  if (!settings.words("align_to").empty()) {
    Settings files(file_source_kind().parameters);
    files.set("files", settings["align_to"]);
    holder = file_source_kind().open(files, backend, ignore_warning, progress);
  }
  const auto index = static_cast<size_t>(settings.integer("align_frame"));
  if (index > 0 && live(*holder) != nullptr)
    fail("A simulation can be aligned only to its frame 0, or to a file.");
  if (const size_t count = holder->count_frames(index + 1, progress); index > 0 && index >= count) {
    fail("There is no frame {} to align to. The reference has {}, counted from 0.", index, count);
  }
  if (holder == source_) return frame(index, 0, true);
  return index == 0 ? holder->first() : holder->frame(index, 0, true);
}

std::vector<dvec3> ModifierChain::images(const Frame& frame) const {
  std::vector<dvec3> shifts;
  for (int i = 0; frame.cell && i < images_.x * images_.y * images_.z; ++i) {
    const ivec3 cells =
        ivec3(i, i / images_.x, i / images_.x / images_.y) % images_ - (images_ - 1) / 2;
    if (cells != ivec3(0)) shifts.push_back(frame.cell->edges * dvec3(cells));
  }
  return shifts;
}

FramePointer ModifierChain::frame(size_t index, int64_t stride, bool wait) const {
  if (smoothing_ == 0 || index == 0) return unsmoothed(index, stride, wait);
  const size_t count =
      wait ? source_->count_frames(index + smoothing_ + 1, Progress()) : source_->frame_count();
  // A window that stays symmetric at the ends does not lag behind.
  const size_t reach = std::min({smoothing_, index, count - 1 - index});
  std::vector<FramePointer> window;
  for (size_t each = index - reach; each <= index + reach; ++each) {
    std::unique_lock lock(mutex_);
    std::erase_if(around_, [&](const auto& kept) {
      return kept.first + reach < index || kept.first > index + reach;
    });
    window.push_back(around_[each]);
    if (window.back()) continue;
    lock.unlock();
    window.back() = unsmoothed(each, stride < 0 ? -1 : 1, wait);
    if (!window.back()) return nullptr;
    lock.lock();
    around_[each] = window.back();
  }
  return std::make_shared<const Frame>(whole_->smoothed(window));
}

FramePointer ModifierChain::unsmoothed(size_t index, int64_t stride, bool wait) const {
  FramePointer stored = source_->frame_count() == 0 ? nullptr : source_->frame(index, stride, wait);
  if (!stored && index == 0) stored = source_->first();
  if (!stored) return nullptr;
  auto result = std::make_shared<Frame>(*stored);
  result->index = index;
  if (result->cell && periodic_) result->cell->periodic = glm::bvec3(*periodic_);
  if (fit_ || whole_ || periodic_) result->rings.reset();
  if (fit_ || whole_) result->exact_positions = {};
  if (whole_) whole_->apply(*result);
  if (fit_) fit_->apply(*result);
  return result;
}

}  // namespace corpuscle
