#include "pipeline/particle_chooser.hpp"

#include <algorithm>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::pipeline {
namespace {

molecule::Colouring colouring_of(const Settings& settings, const Frame& frame) {
  if (!settings.has("colour_by")) return {.by = "single"};
  const bool by_result = settings.toggle("colour_by_result") && !frame.result_column.empty();
  const std::string& named = settings.word("colour_by");
  const std::string& by = by_result ? frame.result_column : named;
  const bool names_no_column = contains(settings.parameter("colour_by").choices, named);
  const bool is_offered = !by_result && names_no_column;
  // The ends of the scale belong to the column that colour_by names, or else to the result.
  const bool has_ends = by == named || names_no_column;
  const double low = has_ends ? settings.number("colour_low") : 0;
  const double high = has_ends ? settings.number("colour_high") : 0;
  const bool is_logarithmic = has_ends && settings.toggle("colour_log");
  const bool has_scale = is_logarithmic || low != high;
  const NumberColumn* column = frame.column(by);
  const bool is_category =
      by == "type" || (column != nullptr && column->kind == ColumnKind::category);
  molecule::Colouring colouring{by,
                                settings.colour("colour"),
                                low,
                                high,
                                is_logarithmic && !is_offered,
                                is_offered || (is_category && !has_scale),
                                palette_named(settings.word("scale_palette")),
                                palette_named(settings.word("palette"))};
  for (const auto& [label, colour] : labelled_values(settings, "colours", Control::colour))
    colouring.own[label] = from_hex(std::stoul(to_text(colour).substr(1), nullptr, 16));
  return colouring;
}

}  // namespace

ParticleChooser::Rule ParticleChooser::rule_of(const Frame& frame, const Settings& settings) {
  return {frame.topology, settings.word("selection"), settings.toggle("all_altlocs"),
          frame.columns.size()};
}

bool ParticleChooser::is_routine(const Frame& frame, const Settings& settings) const {
  // Reading the lists of colours and radii may throw, so that is left to choose().
  const auto is_same = [&](std::string_view name) {
    return !settings.has(name) || settings[name] == (*settings_)[name];
  };
  constexpr std::array names{
      "colour_by",  "colour_by_result", "colour",  "colour_low", "colour_high",
      "colour_log", "scale_palette",    "palette", "colours",    "radii"};
  return !settings.has("selection") ||
         (colouring_ && rule_ == rule_of(frame, settings) && std::ranges::all_of(names, is_same));
}

void ParticleChooser::take_rule(const Frame& frame, const Rule& rule) {
  selection_.emplace(rule.selection, frame);
  later_altlocs_ = {};
  const bool uses_kernels =
      backend_ != nullptr && !backend_->device().is_host() && selection_->suits_kernels();
  kernels_ = uses_kernels ? backend_->make<molecule::MaskKernels>() : nullptr;
  if (!uses_kernels || rule.all_altlocs || selection_->mentions_altloc()) return;
  std::vector<uint32_t> kept = indices_below(frame.count());
  molecule::drop_later_altlocs(*frame.topology, kept);
  if (kept.size() == frame.count()) return;
  molecule::Mask is_later(frame.count(), 1);
  for (const uint32_t i : kept) is_later[i] = 0;
  later_altlocs_ = Array(std::move(is_later));
}

bool ParticleChooser::select(const Frame& frame, const Rule& rule, bool is_new_rule) {
  if (kernels_) {
    molecule::MaskArray mask = selection_->mask_by(frame, *kernels_);
    if (!later_altlocs_.empty())
      mask = kernels_->combine(molecule::MaskKernels::Logic::second_only, later_altlocs_, mask);
    particles_.indices = kernels_->indices(mask);
    return true;
  }
  std::vector<uint32_t> chosen = selection_->evaluate(frame);
  if (!rule.all_altlocs && !selection_->mentions_altloc())
    molecule::drop_later_altlocs(*frame.topology, chosen);
  if (!is_new_rule && std::ranges::equal(chosen, particles_.indices.host())) return false;
  particles_.indices = Array(std::move(chosen));
  return true;
}

std::optional<Array<Rgba>> ParticleChooser::colours_by_kernels(
    const Frame& frame, const molecule::Colouring& colouring) {
  if (!kernels_ || molecule::varies_by_frame(frame, colouring.by)) return std::nullopt;
  if (!all_kinds_) {
    std::optional<molecule::Kinds> kinds =
        colouring.by == "single"
            ? molecule::Kinds{{}, {colouring.single}, std::vector<uint32_t>(frame.count())}
            : molecule::sort_into_kinds(frame, indices_below(frame.count()), colouring);
    if (!kinds) return std::nullopt;
    all_kinds_ = {
        {kinds->labels, kinds->colours}, Array(std::move(kinds->of_chosen)), Array(kinds->colours)};
  }
  std::vector<uint32_t> is_used;
  Array<Rgba> made =
      kernels_->colours(particles_.indices, all_kinds_->of_particle, all_kinds_->colours, is_used);
  particles_.key = molecule::key_of(colouring, all_kinds_->named, is_used);
  return made;
}

Array<Rgba> ParticleChooser::colours(const Frame& frame, const molecule::Colouring& colouring) {
  particles_.scale.reset();
  if (const auto made = colours_by_kernels(frame, colouring)) return *made;
  const auto* column = find_in(frame.columns, molecule::column_meant(frame, colouring.by));
  const std::span<const Category> named = column != nullptr && colouring.is_categorical
                                              ? column->categories
                                              : std::span<const Category>();
  if (backend_ == nullptr || column == nullptr ||
      (named.empty() &&
       (is_one_of(colouring.by, "element residue chain molecule_kind single structure") ||
        (colouring.is_categorical && !colouring.own.empty())))) {
    return Array(
        molecule::colour_particles(frame, particles_.indices.host(), colouring, &particles_.key));
  }
  if (!colourer_) colourer_ = backend_->make<molecule::ColumnColourer>();
  Device& device = backend_->device();
  const size_t count = particles_.indices.size();
  Buffer<Rgba> made(device);
  vec2 ends(NAN);
  molecule::CategoryCounts counts;
  Palette palette = colouring.is_categorical ? colouring.categories : colouring.scale;
  for (size_t k = 0; k < named.size(); ++k) {
    const Rgba* own = find_in(colouring.own, named[k].name);
    palette.colours[k] = own != nullptr ? *own : from_hex(named[k].hex);
    palette.count = static_cast<int>(named.size());
  }
  colourer_->colour({column->values.on(device).data(), column->width,
                     particles_.indices.on(device).data(), count, static_cast<float>(colouring.low),
                     static_cast<float>(colouring.high), colouring.is_logarithmic,
                     colouring.is_categorical, &ends, palette, named.empty() ? nullptr : &counts},
                    made.resize(count));
  molecule::ColourKey& key = particles_.key;
  key = molecule::key_of(colouring);
  if (std::isfinite(ends.x - ends.y) && !colouring.is_categorical)
    key.ends = particles_.scale = {ends.x, ends.y};
  for (size_t k = 0; k < named.size(); ++k) {
    key.entries.emplace_back(named[k].name, palette.category(k));
    key.counts.push_back(counts.of[k]);
  }
  for (auto number = static_cast<size_t>(std::clamp(ends.x, 0.0F, 1e9F));
       colouring.is_categorical && named.empty() && static_cast<float>(number) <= ends.y &&
       key.entries.size() < molecule::ColourKey::most_entries;
       ++number)
    key.entries.emplace_back(std::to_string(number), colouring.categories.category(number));
  return Array(std::move(made));
}

void ParticleChooser::hold_scale(const Frame& frame, molecule::Colouring colouring) {
  constexpr double overshoot = 0.1;
  constexpr double least_filled = 0.25;
  if (!particles_.key.ends || colouring.low != colouring.high) return;
  const Range own = *particles_.key.ends;
  if (!held_scale_) held_scale_ = own;
  Range& held = *held_scale_;
  const double span = held.high - held.low;
  // A scale that has to grow takes some room to spare, so that it does so seldom.
  if (own.low < held.low - overshoot * span) held.low = own.low;
  if (own.high > held.high + overshoot * span)
    held.high = own.high + (span > 0 ? overshoot * (own.high - held.low) : 0);
  if (own.high - own.low < least_filled * (held.high - held.low)) held = own;
  if (held.low == own.low && held.high == own.high) return;
  colouring.low = colouring.is_logarithmic ? std::exp(held.low) : held.low;
  colouring.high = colouring.is_logarithmic ? std::exp(held.high) : held.high;
  particles_.colours = colours(frame, colouring);
}

void ParticleChooser::choose_others(const FramePointer& frame, const Settings& settings,
                                    std::string_view name) {
  static const Parameters plain{declare::selection("selection", "all", ""), altlocs_parameter()};
  if (name.empty() || trim(settings.word(name)).empty()) {
    if (of_others_) ++particles_.version;
    of_others_.reset();
    return particles_.others.reset();
  }
  if (!of_others_) of_others_ = std::make_unique<ParticleChooser>();
  of_others_->backend_ = backend_;
  const uint64_t version = of_others_->particles_.version;
  const Settings own = assigned(
      Settings(plain), {{"selection", settings[name]}, {"all_altlocs", settings["all_altlocs"]}});
  particles_.others = of_others_->choose(frame, own).indices;
  if (of_others_->particles_.version != version) ++particles_.version;
}

const Particles& ParticleChooser::choose(const FramePointer& frame, const Settings& settings,
                                         std::string_view second_selection) {
  if (!settings.has("selection")) return particles_;
  choose_others(frame, settings, second_selection);
  const bool is_new_frame = frame_.lock() != frame;
  const Rule rule = rule_of(*frame, settings);
  const bool is_new_rule = rule != rule_;
  // Each of these is forgotten before its work and set after it, so that failed work is done again.
  const auto old_colouring = std::exchange(colouring_, std::nullopt);
  rule_ = {};

  if (is_new_rule) take_rule(*frame, rule);
  const bool changed = (is_new_rule || (is_new_frame && selection_->varies_by_frame())) &&
                       select(*frame, rule, is_new_rule);
  if (changed) ++particles_.version;
  rule_ = rule;
  frame_ = frame;

  const molecule::Colouring colouring = colouring_of(settings, *frame);
  if (is_new_rule || colouring != old_colouring) {
    all_kinds_.reset();
    held_scale_.reset();
  }
  if (changed || colouring != old_colouring ||
      (is_new_frame && molecule::varies_by_frame(*frame, colouring.by))) {
    particles_.colours = colours(*frame, colouring);
    hold_scale(*frame, colouring);
  }
  const LabelledValues radii = labelled_values(settings, "radii", Control::number);
  if (radii != radii_ || is_new_rule ||
      (is_new_frame &&
       (molecule::varies_by_frame(*frame, "radius") || molecule::varies_by_frame(*frame, "type"))))
    particles_.radii = radii.empty() ? Array<float>() : Array(radii_by_type(*frame, radii));
  radii_ = radii;
  colouring_ = colouring;
  settings_ = settings;
  return particles_;
}

}  // namespace corpuscle::pipeline
