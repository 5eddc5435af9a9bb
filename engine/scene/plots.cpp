#include "scene/plots.hpp"

#include <algorithm>

namespace corpuscle {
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
    for (const auto column : {&Trace::frames, &Trace::times, &Trace::values}) {
      (trace_.*column)
          .insert((trace_.*column).end(), (fresh_.*column).begin(), (fresh_.*column).end());
      (fresh_.*column).clear();
    }
  }
  if (task_ || !error_.empty()) return;
  const Series& series = *gauge_.series();
  const size_t next = trace_.frames.empty() ? 0 : static_cast<size_t>(trace_.frames.back()) + 1;
  if (series.is_stored() && next < series.source().frame_count()) {
    task_.emplace("Measuring", [this, &series, next](Progress& progress) {
      for (size_t i = next; i < series.source().frame_count(); ++i)
        measure(series.frame(i, 1, true), progress);
    });
  } else if (!series.is_stored() && shown && shown->index + 1 != next) {
    if (shown->index < next) trace_ = gauge_.empty_trace();
    task_.emplace("Measuring", [this, shown](Progress& progress) { measure(shown, progress); });
  }
}

void Plots::update(const Scene& scene, const Pipeline& pipeline) {
  std::list<Plot> wanted;
  for (const Scene::LayerItem& layer : scene.layers()) {
    if (!has_plot(layer)) continue;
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

bool Plots::is_busy() const {
  return std::ranges::any_of(plots_, &Plot::is_busy);
}

}  // namespace corpuscle
