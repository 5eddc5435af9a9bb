#include "scene/plots.hpp"

#include <algorithm>

#include "io/toml/edit_text.hpp"

namespace corpuscle::scene {
namespace {

constexpr std::array series_columns{&pipeline::TimeSeries::frames, &pipeline::TimeSeries::times,
                                    &pipeline::TimeSeries::values};

std::string series_note(size_t place, std::string_view part) {
  return text("{}plot_trace_{}_{}", io::note_prefix, place, part);
}

/// The rows that a checkpoint has for a measurement, which end before the frame that goes on from
/// it.
void take_noted_rows(const pipeline::SimulationSource::Origin& origin, const Settings& measurement,
                     pipeline::TimeSeries& series) {
  const io::Checkpoint& notes = origin.notes;
  for (size_t place = 0; notes.arrays.contains(series_note(place, "layer")); ++place) {
    const Edit layer = io::edit_from_text(notes.arrays.at(series_note(place, "layer")));
    const auto is_known = [&](const Assignment& each) { return measurement.has(each.name); };
    if (!std::ranges::all_of(layer.values, is_known) ||
        !pipeline::measure_alike(assigned(measurement, layer.values), measurement))
      continue;
    for (const dvec3 row : notes.get<dvec3>(series_note(place, "rows"))) {
      if (row.x >= 0) break;
      series.frames.push_back(row.x + static_cast<double>(origin.frame));
      series.times.push_back(row.y);
      series.values.push_back(row.z);
    }
    return;
  }
}

/// The frame on the screen as a plot takes it, or null while its modifiers have yet to give it.
FramePointer shown_frame(const pipeline::Plotted& plotted, const SourceItem& source,
                         const SceneEvaluator& evaluator) {
  const SourceStatus* status = evaluator.source_status(source.id);
  if (status == nullptr || status->is_placeholder || status->chain != source.chain) return nullptr;
  if (plotted.layer != nullptr) return status->failed_modifier == 0 ? status->frame : nullptr;
  const auto* result = find_in(status->results, plotted.id);
  return result != nullptr ? *result : nullptr;
}

}  // namespace

void Plot::measure(const FramePointer& frame, Progress& progress) {
  const double value = measurement_.measure(frame, progress);
  const std::scoped_lock lock(mutex_);
  fresh_.add(*frame, value);
}

void Plot::update(const pipeline::SimulationSource* run, const FramePointer& shown) {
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
    for (const auto column : series_columns) {
      (series_.*column)
          .insert((series_.*column).end(), (fresh_.*column).begin(), (fresh_.*column).end());
      (fresh_.*column).clear();
    }
  }
  if (task_ || !error_.empty()) return;
  const pipeline::ModifierChain& chain = *plotted().chain;
  if (run != nullptr) return follow_run(*run, shown);
  const size_t next = series_.frames.empty() ? 0 : static_cast<size_t>(series_.frames.back()) + 1;
  if (!chain.is_stored()) {
    if (shown && shown->index >= next) start_measuring(shown);
    return;
  }
  if (next >= chain.source().frame_count()) return;
  task_.emplace("Measuring", [this, &chain, next](Progress& progress) {
    pipeline::ChainCursor cursor(1);
    for (size_t i = next; i < chain.source().frame_count(); ++i) {
      progress.check();
      measure(cursor.frame(chain, i, progress), progress);
    }
  });
}

void Plot::follow_run(const pipeline::SimulationSource& run, const FramePointer& shown) {
  if (const auto origin = run.status().origin; std::exchange(origin_, origin) != origin) {
    series_ = measurement_.empty_series();
    take_noted_rows(*origin, plotted().settings, series_);
  }
  if (!shown) return;
  const auto index = static_cast<double>(shown->index);
  if (!series_.frames.empty() && index <= series_.frames.back()) {
    // A frame from before the run was brought back may still be on the screen.
    if (index == series_.frames.back() || shown->index != run.status().reached) return;
    const size_t rows = std::ranges::lower_bound(series_.frames, index) - series_.frames.begin();
    for (const auto column : series_columns) (series_.*column).resize(rows);
  }
  start_measuring(shown);
}

void Plot::start_measuring(const FramePointer& frame) {
  task_.emplace("Measuring", [this, frame](Progress& progress) { measure(frame, progress); });
}

void Plots::update(const Scene& scene, const SceneEvaluator& evaluator) {
  std::list<Plot> wanted;
  for (const pipeline::Plotted& each : scene.plotted()) {
    const auto kept = std::ranges::find_if(plots_, [&](const Plot& plot) {
      const pipeline::Plotted& old = plot.plotted();
      // A change to a simulation's parameters makes a new revision, of the same run.
      return old.id == each.id && pipeline::measure_alike(old.settings, each.settings) &&
             &old.chain->source() == &each.chain->source() &&
             (old.chain->revision() == each.chain->revision() ||
              (!each.chain->is_stored() && plot.error().empty()));
    });
    if (kept != plots_.end()) {
      wanted.splice(wanted.end(), plots_, kept);
    } else {
      wanted.emplace_back(each, scene.backend());
    }
    const SourceItem& source = scene.sources()[each.source];
    wanted.back().update(source.run.get(), shown_frame(each, source, evaluator));
  }
  plots_ = std::move(wanted);
}

io::Checkpoint Plots::notes_on(const pipeline::SimulationSource& run) const {
  io::Checkpoint notes;
  size_t place = 0;
  for (const Plot& plot : plots_) {
    const pipeline::TimeSeries& series = plot.series();
    if (&plot.plotted().chain->source() != &run || series.frames.empty()) continue;
    Edit layer = Edit::add("layers", series.name);
    for (const Parameter& each : plot.plotted().settings.parameters()) {
      if (each.control != Control::paths && each.name != "source")
        layer.values.push_back({each.name, plot.plotted().settings[each.name]});
    }
    const auto reached = static_cast<double>(run.status().reached);
    std::vector<dvec3> rows(series.frames.size());
    for (size_t i = 0; i < rows.size(); ++i)
      rows[i] = {series.frames[i] - reached, series.times[i], series.values[i]};
    notes.arrays[series_note(place, "layer")] = io::edit_to_text(layer);
    notes.put(series_note(place++, "rows"), rows);
  }
  return notes;
}

std::vector<io::Checkpoint> Plots::notes_on(const Scene& scene) const {
  return mapped(scene.sources(), [&](const SourceItem& item) {
    return item.run ? notes_on(*item.run) : io::Checkpoint();
  });
}

bool Plots::is_busy() const {
  return std::ranges::any_of(plots_, &Plot::is_busy);
}

}  // namespace corpuscle::scene
