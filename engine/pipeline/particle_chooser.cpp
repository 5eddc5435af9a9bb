#include "pipeline/particle_chooser.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::pipeline {
namespace {

molecule::Colouring colouring_of(const Settings& settings, const Frame& frame) {
  if (!settings.has("colour_by")) return {.by = "single"};
  const std::string& by = settings.word("colour_by");
  const bool is_offered = contains(settings.parameter("colour_by").choices, by);
  const bool has_scale = settings.toggle("colour_log") ||
                         settings.number("colour_low") != settings.number("colour_high");
  const NumberColumn* column = frame.column(by);
  const bool is_category =
      by == "type" || (column != nullptr && column->kind == ColumnKind::category);
  molecule::Colouring colouring{by,
                                settings.colour("colour"),
                                settings.number("colour_low"),
                                settings.number("colour_high"),
                                settings.toggle("colour_log") && !is_offered,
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
  constexpr std::array names{"colour_by",     "colour",  "colour_low", "colour_high", "colour_log",
                             "scale_palette", "palette", "colours",    "radii"};
  return !settings.has("selection") ||
         (colouring_ && rule_ == rule_of(frame, settings) && std::ranges::all_of(names, is_same));
}

Array<Rgba> ParticleChooser::colours(const Frame& frame, const molecule::Colouring& colouring) {
  particles_.scale.reset();
  const auto* column = find_in(frame.columns, molecule::column_meant(frame, colouring.by));
  if (backend_ == nullptr || column == nullptr ||
      is_one_of(colouring.by, "element residue chain single structure") ||
      (colouring.is_categorical && !colouring.own.empty())) {
    return Array(
        molecule::colour_particles(frame, particles_.indices.host(), colouring, &particles_.key));
  }
  if (!colourer_) colourer_ = backend_->make<molecule::ColumnColourer>();
  Device& device = backend_->device();
  const size_t count = particles_.indices.size();
  Buffer<Rgba> made(device);
  vec2 ends(NAN);
  colourer_->colour(
      {column->values.on(device).data(), column->width, particles_.indices.on(device).data(), count,
       static_cast<float>(colouring.low), static_cast<float>(colouring.high),
       colouring.is_logarithmic, colouring.is_categorical, &ends,
       colouring.is_categorical ? colouring.categories : colouring.scale},
      made.resize(count));
  molecule::ColourKey& key = particles_.key;
  key = {.title = Parameter{colouring.by}.label(),
         .scale = colouring.scale,
         .is_logarithmic = colouring.is_logarithmic};
  if (std::isfinite(ends.x - ends.y) && !colouring.is_categorical)
    key.ends = particles_.scale = {ends.x, ends.y};
  for (auto number = static_cast<size_t>(std::clamp(ends.x, 0.0F, 1e9F));
       colouring.is_categorical && static_cast<float>(number) <= ends.y &&
       key.entries.size() < molecule::ColourKey::most_entries;
       ++number)
    key.entries.emplace_back(std::to_string(number), colouring.categories.category(number));
  return Array(std::move(made));
}

const Particles& ParticleChooser::choose(const FramePointer& frame, const Settings& settings) {
  if (!settings.has("selection")) return particles_;
  const bool is_new_frame = frame_.lock() != frame;
  const Rule rule = rule_of(*frame, settings);
  const bool is_new_rule = rule != rule_;
  // Each of these is forgotten before its work and set after it, so that failed work is done again.
  const auto old_colouring = std::exchange(colouring_, std::nullopt);
  rule_ = {};

  bool changed = is_new_rule;
  if (is_new_rule) selection_.emplace(rule.selection, *frame);
  if (is_new_rule || (is_new_frame && selection_->varies_by_frame())) {
    std::vector<uint32_t> chosen = selection_->evaluate(*frame);
    if (!rule.all_altlocs && !selection_->mentions_altloc()) {
      molecule::drop_later_altlocs(*frame->topology, chosen);
    }
    changed = changed || !std::ranges::equal(chosen, particles_.indices.host());
    if (changed) {
      particles_.indices = Array(std::move(chosen));
      ++particles_.version;
    }
  }
  rule_ = rule;
  frame_ = frame;

  const molecule::Colouring colouring = colouring_of(settings, *frame);
  if (changed || colouring != old_colouring ||
      (is_new_frame && molecule::varies_by_frame(*frame, colouring.by))) {
    particles_.colours = colours(*frame, colouring);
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
