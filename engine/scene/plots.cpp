#include "scene/plots.hpp"

#include <algorithm>

#include "io/toml/edit_text.hpp"

namespace corpuscle {
namespace {

constexpr std::array trace_columns{&Trace::frames, &Trace::times, &Trace::values};

std::string trace_note(size_t place, std::string_view part) {
  return text("{}plot_trace_{}_{}", note_prefix, place, part);
}

/// The rows that a checkpoint has for a gauge, which end before the frame that goes on from it.
void take_noted_rows(const LiveSource::Origin& origin, const Settings& gauge, Trace& trace) {
  const Checkpoint& notes = origin.notes;
  for (size_t place = 0; notes.arrays.contains(trace_note(place, "layer")); ++place) {
    const Edit layer = edit_from_text(notes.arrays.at(trace_note(place, "layer")));
    const auto is_known = [&](const Assignment& each) { return gauge.has(each.name); };
    if (!std::ranges::all_of(layer.values, is_known) ||
        !gauge_alike(assigned(gauge, layer.values), gauge))
      continue;
    for (const dvec3 row : notes.get<dvec3>(trace_note(place, "rows"))) {
      if (row.x >= 0) break;
      trace.frames.push_back(row.x + static_cast<double>(origin.frame));
      trace.times.push_back(row.y);
      trace.values.push_back(row.z);
    }
    return;
  }
}

}  // namespace

void Plot::measure(const FramePointer& frame, Progress& progress) {
  const double value = gauge_.measure(frame, progress);
  const std::scoped_lock lock(mutex_);
  fresh_.add(*frame, value);
}

void Plot::update(const FramePointer& shown) {
  if (task_ && task_->done()) {
    try {
      task_->finish();
    } catch (const std::exception& failure) {
      error_ = failure.what();
    }
    task_.reset();
  }
  {
    const std::scoped_lock lock(mutex_);
    for (const auto column : trace_columns) {
      (trace_.*column)
          .insert((trace_.*column).end(), (fresh_.*column).begin(), (fresh_.*column).end());
      (fresh_.*column).clear();
    }
  }
  if (task_ || !error_.empty()) return;
  const Series& series = *gauge_.series();
  if (const LiveSource* run = live(series.source())) return follow_run(*run, shown);
  const size_t next = trace_.frames.empty() ? 0 : static_cast<size_t>(trace_.frames.back()) + 1;
  if (next >= series.source().frame_count()) return;
  task_.emplace("Measuring", [this, &series, next](Progress& progress) {
    for (size_t i = next; i < series.source().frame_count(); ++i)
      measure(series.frame(i, 1, true), progress);
  });
}

void Plot::follow_run(const LiveSource& run, const FramePointer& shown) {
  if (const auto origin = run.origin(); std::exchange(origin_, origin) != origin) {
    trace_ = gauge_.empty_trace();
    take_noted_rows(*origin, gauge_.settings(), trace_);
  }
  if (!shown) return;
  const auto index = static_cast<double>(shown->index);
  if (!trace_.frames.empty() && index <= trace_.frames.back()) {
    // A frame from before the run was brought back may still be on the screen.
    if (index == trace_.frames.back() || shown->index != run.reached()) return;
    const size_t rows = std::ranges::lower_bound(trace_.frames, index) - trace_.frames.begin();
    for (const auto column : trace_columns) (trace_.*column).resize(rows);
  }
  task_.emplace("Measuring", [this, shown](Progress& progress) { measure(shown, progress); });
}

void Plots::update(const Scene& scene, const Pipeline& pipeline) {
  std::list<Plot> wanted;
  for (const Scene::LayerItem& layer : scene.layers()) {
    if (!has_plot(layer.settings)) continue;
    const Scene::SourceItem& source = scene.sources()[layer.source()];
    const auto kept = std::ranges::find_if(plots_, [&](const Plot& plot) {
      const Series& series = *plot.gauge().series();
      // Tuning a simulation makes a new revision, of the same run.
      return plot.layer() == layer.id && gauge_alike(plot.gauge().settings(), layer.settings) &&
             &series.source() == source.source.get() &&
             (series.revision() == source.series->revision() || !series.is_stored());
    });
    if (kept != plots_.end()) {
      wanted.splice(wanted.end(), plots_, kept);
    } else {
      wanted.emplace_back(scene, layer);
    }
    const Pipeline::Feed* feed = pipeline.feed(source.id);
    wanted.back().update(feed != nullptr ? feed->frame : nullptr);
  }
  plots_ = std::move(wanted);
}

Checkpoint Plots::notes_on(Source& source) const {
  Checkpoint notes;
  size_t place = 0;
  for (const Plot& plot : plots_) {
    const Trace& trace = plot.trace();
    if (&plot.gauge().series()->source() != &source || live(source) == nullptr ||
        trace.frames.empty())
      continue;
    Edit layer = Edit::add("layers", trace.name);
    for (const Parameter& each : plot.gauge().settings().parameters()) {
      if (each.control != Control::paths && each.name != "source")
        layer.values.push_back({each.name, plot.gauge().settings()[each.name]});
    }
    const auto reached = static_cast<double>(live(source)->reached());
    std::vector<dvec3> rows(trace.frames.size());
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i] = {trace.frames[i] - reached, trace.times[i], trace.values[i]};
    notes.arrays[trace_note(place, "layer")] = edit_to_text(layer);
    notes.put(trace_note(place++, "rows"), rows);
  }
  return notes;
}

std::vector<Checkpoint> Plots::notes_on(const Scene& scene) const {
  std::vector<Checkpoint> notes;
  notes.reserve(scene.sources().size());
  for (const Scene::SourceItem& item : scene.sources()) notes.push_back(notes_on(*item.source));
  return notes;
}

bool Plots::is_busy() const {
  return std::ranges::any_of(plots_, &Plot::is_busy);
}

}  // namespace corpuscle
