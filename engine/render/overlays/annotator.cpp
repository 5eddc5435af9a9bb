#include "render/overlays/annotator.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "data/projection.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::render {
namespace {

Overlay map_legend(Captions& captions, const pipeline::MapReport& report) {
  const surface::ColourRamp& ramp = report.ramp;
  const auto value_at = [&](float fraction) {
    return std::lerp(std::min(ramp.from, ramp.to), std::max(ramp.from, ramp.to), fraction);
  };
  Overlay legend = captions.scale(
      report.unit.name.empty()
          ? "Density"
          : text("{}, {}", report.shows_errors ? "Standard error" : "Free energy",
                 report.unit.name),
      [&](float fraction) { return scale_colour(ramp.fraction(value_at(fraction))); },
      [&](float fraction) { return value_at(fraction) * report.unit.per_kt; });
  legend.name = "map.legend";
  return legend;
}

std::optional<Overlay> projection_legend(Captions& captions, const Projection& projection) {
  if (!projection.drawn_ends) return std::nullopt;
  return captions.scale(
      projection.unit.empty() ? projection.title
                              : text("{}, {}", projection.title, projection.unit),
      [&](float fraction) { return projection.palette.at(fraction); },
      [&, ends = *projection.drawn_ends](double fraction) {
        return projection.is_logarithmic ? ends.low * std::pow(ends.high / ends.low, fraction)
                                         : std::lerp(ends.low, ends.high, fraction);
      });
}

std::optional<Overlay> legend_of(Captions& captions, const pipeline::LayerStatus& status,
                                 const pipeline::Units& units) {
  if (const auto* map = dynamic_cast<const pipeline::MapReport*>(status.report.get()))
    return map_legend(captions, *map);
  if (status.geometry.projection) return projection_legend(captions, *status.geometry.projection);
  const molecule::ColourKey& key = status.key;
  if (status.geometry.points == 0) return std::nullopt;
  if (!key.ends) return std::nullopt;
  const NumberColumn* column = status.frame->column(key.by);
  const std::string unit = column != nullptr ? units.name_of(column->dimension) : "";
  return captions.scale(
      unit.empty() ? key.title : text("{}, {}", key.title, unit),
      [&](float fraction) { return key.scale.at(fraction); },
      [&, ends = *key.ends](float fraction) {
        const double value = std::lerp(ends.low, ends.high, fraction);
        return key.is_logarithmic ? std::exp(value) : value;
      });
}

/// The legend of all the layers that are coloured by the same labels.
struct LabelList {
  std::string title;
  std::vector<std::pair<std::string, Rgba>> entries;
  std::vector<size_t> counts;  ///< 0 for an entry that is not counted

  void add(const molecule::ColourKey& key) {
    for (size_t k = 0; k < key.entries.size(); ++k) {
      const size_t count = key.counts.empty() ? 0 : key.counts[k];
      if (!key.counts.empty() && count == 0) continue;
      const size_t place = std::ranges::find(entries, key.entries[k]) - entries.begin();
      if (place == entries.size()) entries.push_back(key.entries[k]);
      counts.resize(entries.size());
      counts[place] += count;
    }
  }
  Overlay legend(Captions& captions) const {
    auto shown = entries;
    for (size_t k = 0; k < shown.size(); ++k) {
      if (counts[k] > 0) shown[k].first += "  " + with_commas(counts[k]);
    }
    return captions.list(title, shown);
  }
};

std::string time_of(const scene::Scene& scene, const scene::SceneEvaluator& evaluator) {
  const auto longest = std::ranges::max_element(
      scene.sources(), {},
      [](const scene::SourceItem& item) { return item.source->frame_count(); });
  const scene::SourceStatus* shown = evaluator.source_status(longest->id);
  if (shown == nullptr) return "";
  const Frame& frame = *shown->frame;
  if (frame.time) return "t = " + time_in_words(*frame.time, longest->source->units().time);
  return longest->counts_steps(frame) ? text("step {}", frame.step) : text("frame {}", frame.index);
}

/// The longest of 1, 2 and 5 times a power of ten that is not longer.
double round_length(double most) {
  const double power = std::pow(10, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

glm::ivec2 size_of(const Overlay& overlay) {
  return {overlay.image.width, overlay.image.height};
}

}  // namespace

std::vector<Overlay> Annotator::overlays(const scene::Scene& scene,
                                         const scene::SceneEvaluator& evaluator,
                                         const scene::View& view, const ReadDepths& read_depths) {
  constexpr int least_legible = 6;
  const Settings& settings = scene.view();
  const auto height =
      static_cast<int>(std::lround(view.image.y * settings.number("text_size") / 1000));
  if (height < least_legible || scene.sources().empty()) return {};
  Captions captions(text_rasteriser_, height, view.look.background);
  std::vector<Overlay> all;
  std::vector<Overlay> legends;
  std::vector<LabelList> lists;
  std::vector<LabelLayout::Layer> labelled;
  for (const scene::LayerItem& layer : scene.layers()) {
    const pipeline::LayerStatus* status = evaluator.layers().status(layer.id);
    if (status == nullptr) continue;
    if (status->report) labelled.push_back({status->report.get(), status->geometry.is_clipped});
    std::optional<Overlay> legend =
        settings.word("legends") == "none"
            ? std::nullopt
            : legend_of(captions, *status, scene.sources()[layer.source()].source->units());
    if (legend && !contains(legends, legend->words, &Overlay::words))
      legends.push_back(std::move(*legend));
    const molecule::ColourKey& key = status->key;
    if (status->geometry.points == 0 || key.ends || key.entries.empty() ||
        settings.word("legends") == "none" ||
        (key.counts.empty() && settings.word("legends") != "all"))
      continue;
    LabelList* list = find_by(lists, &LabelList::title, key.title);
    (list != nullptr ? *list : lists.emplace_back(key.title)).add(key);
  }
  for (const LabelList& list : lists) legends.push_back(list.legend(captions));
  const int margin = 2 * height / 3;
  int bottom = view.image.y;
  for (Overlay& legend : legends) {
    legend.corner = {
        margin, bottom -= legend.image.height + (bottom == view.image.y ? margin : margin / 2)};
    all.push_back(std::move(legend));
  }
  if (settings.toggle("time_stamp")) {
    all.push_back(captions.tag(time_of(scene, evaluator)));
    all.back().corner = glm::ivec2(margin);
    all.back().name = "time_stamp";
  }
  if (const double pixel = 2 * view.camera.half_height() / view.image.y;
      settings.toggle("scale_bar") && pixel > 0) {
    const double length = round_length(pixel * view.image.y / 4);
    all.push_back(captions.bar(
        trim(text("{} {}", readable(length), scene.sources()[0].source->units().length)),
        static_cast<int>(std::lround(length / pixel))));
    all.back().corner = view.image - margin - size_of(all.back());
  }
  labels_.add(all, labelled, view, height, read_depths);
  return all;
}

void Annotator::annotate(Image& image, const scene::Scene& scene,
                         const scene::SceneEvaluator& evaluator, const scene::View& view,
                         const ReadDepths& read_depths) {
  for (const Overlay& each : overlays(scene, evaluator, view, read_depths))
    paint(image, each.corner, each.image);
}

}  // namespace corpuscle::render
