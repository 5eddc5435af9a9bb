#include "pipeline/layer_evaluator.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "surface/bricks.hpp"

namespace corpuscle::pipeline {
namespace {

/// GPU work up to this long runs within the window's frame.
constexpr double inline_budget_ms = 30;
/// A shorter task finishes although its settings are stale, so that a drag shows steady results.
constexpr double patience_ms = 400;

/// How often a layer with work running beside the window shows how far that is.
constexpr double news_interval_ms = 200;

/// Leaves out the farthest tenth, since a system of bodies has no edge.
void visit_bulk(const Frame& frame, std::span<const uint32_t> chosen,
                const std::function<void(dvec3, double)>& visit) {
  constexpr size_t most_samples = 4096;
  const std::span<const vec3> positions = frame.positions.host();
  std::vector<vec3> points;
  for (size_t k = 0; k < chosen.size(); k += chosen.size() / most_samples + 1)
    points.push_back(positions[chosen[k]]);
  if (points.empty()) return;
  vec3 middle;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(points, {}, [&](vec3 point) { return point[axis]; });
    middle[axis] = points[points.size() / 2][axis];
  }
  std::ranges::sort(points, {}, [&](vec3 point) { return glm::distance(point, middle); });
  points.resize(points.size() - points.size() / 10);
  for (const vec3 point : points) visit(frame.origin + dvec3(point), 0);
}

bool same_work(const LayerEvaluator::Request& a, const LayerEvaluator::Request& b) {
  return a.frame == b.frame && a.settings == b.settings && a.images == b.images;
}

}  // namespace

struct LayerEvaluator::LayerState {
  // A running task owns these two. Its first job makes the run, since that too can lack memory.
  std::optional<LayerRun> run;
  std::optional<GeometryBuffers> private_buffers;

  std::optional<Request> shown;
  Status status;
  Stopwatch since_shown;
  bool is_hidden = false;

  bool has_work_beside() const { return !is_hidden && status.report && status.report->progress; }
};

struct LayerEvaluator::Job {
  std::shared_ptr<LayerState> state;
  Request request;
  Geometry geometry;
  std::string error;
  std::exception_ptr failure;

  /// Runs a step, unless an earlier one failed. A failure stays with this layer.
  template <class Step>
  void attempt(Step step) {
    try {
      if (error.empty()) step();
    } catch (const std::exception& caught) {
      error = caught.what();
      failure = std::current_exception();
      geometry = {};
    }
  }

  void compute(const LayerEvaluator& owner, Progress& progress, bool waits) {
    attempt([&] {
      if (!state->run) state->run.emplace(*request.kind, owner.backend_, owner.purpose_);
      geometry =
          state->run->compute(request.frame, request.settings, progress, request.chain, waits);
      geometry.is_clipped = request.settings.toggle("clipped");
      if (!geometry.lattice) geometry.images = request.images;
    });
  }

  void compute_privately(const LayerEvaluator& owner, Progress& progress) {
    compute(owner, progress, false);
    if (!state->private_buffers) state->private_buffers.emplace(owner.backend_.device());
    attempt([&] { state->run->write(state->private_buffers->room_for(geometry)); });
  }

  /// Writes the result and the layer's status, and gives the time that the layer itself took for
  /// it.
  double deliver(Device& device, GeometryMemory memory) {
    std::optional<LayerRun>& run = state->run;
    const double built_ms = run ? run->building_ms() : 0;
    attempt([&] {
      if (!state->private_buffers) return run->write(memory);
      device.copy(memory.points, state->private_buffers->points.data(), geometry.point_bytes());
      device.copy(memory.links, state->private_buffers->links.data(), geometry.link_bytes());
    });
    state->since_shown.lap_ms();
    state->shown = std::move(request);
    Status& status = state->status = {.error = error, .geometry = geometry, .failure = failure};
    if (!run) return 0;
    status.selecting_ms = run->selecting_ms();
    status.building_ms = run->building_ms();
    status.frame = run->frame();
    if (error.empty()) {
      status.chosen = run->particles().indices;
      status.particles = status.chosen.size();
      status.report = run->report();
      status.colour_scale = run->particles().scale;
      status.key = run->key();
    }
    return status.building_ms - built_ms;
  }
};

LayerEvaluator::LayerEvaluator(Backend& backend, GeometrySink& sink, LayerRun::Purpose purpose)
    : backend_(backend), sink_(sink), purpose_(purpose) {}

LayerEvaluator::~LayerEvaluator() = default;

void LayerEvaluator::collect() {
  if (!task_ || !task_->done()) return;
  task_.reset();
  if (std::exchange(superseded_, false)) jobs_.clear();
  publish();
}

void LayerEvaluator::update(std::span<const Request> requests, bool wait, Progress* progress) {
  if (wait && task_) task_->finish();
  collect();
  arrange(requests);
  if (task_) return cancel_stale_task(requests);

  double expected_ms = 0;
  for (const Request& request : requests) {
    const std::shared_ptr<LayerState>& state = states_.at(request.id);
    const bool has_news =
        state->has_work_beside() && (wait || state->since_shown.ms() > news_interval_ms);
    if (state->is_hidden || !request.frame ||
        (state->shown && same_work(*state->shown, request) && !has_news))
      continue;
    jobs_.push_back({state, request});
    const bool is_new_chain = state->shown && state->shown->chain != request.chain;
    expected_ms += is_new_chain || !state->run
                       ? HUGE_VAL
                       : state->run->expected_ms(*request.frame, request.settings);
  }
  if (jobs_.empty()) return;
  if (wait || (!backend_.device().is_host() && expected_ms <= inline_budget_ms)) {
    Progress unwatched;
    for (Job& job : jobs_) {
      job.state->private_buffers.reset();
      job.compute(*this, progress != nullptr ? *progress : unwatched, wait);
    }
    return publish();
  }
  task_.emplace(text("Computing {}", jobs_[0].request.kind->title), [this](Progress& own) {
    for (Job& job : jobs_) job.compute_privately(*this, own);
  });
}

void LayerEvaluator::arrange(std::span<const Request> requests) {
  std::erase_if(states_, [&](const auto& entry) {
    return std::ranges::count(requests, entry.first, &Request::id) == 0;
  });
  std::vector<uint64_t> kept;
  std::vector<uint64_t> visible;
  for (const Request& request : requests) {
    std::shared_ptr<LayerState>& state = states_[kept.emplace_back(request.id)];
    if (!state) state = std::make_shared<LayerState>();
    state->is_hidden = !request.is_visible;
    if (request.is_visible) visible.push_back(request.id);
  }
  sink_.arrange(kept, visible);
  if (std::exchange(visible_, visible) != visible) ++version_;
}

void LayerEvaluator::cancel_stale_task(std::span<const Request> requests) {
  const auto is_stale = [&](const Job& job) {
    const auto found = std::ranges::find(requests, job.request.id, &Request::id);
    return found == requests.end() || !same_work(*found, job.request);
  };
  if (task_->elapsed_ms() < patience_ms || std::ranges::none_of(jobs_, is_stale)) return;
  superseded_ = true;
  task_->progress().cancel();
}

void LayerEvaluator::publish() {
  std::erase_if(jobs_, [this](const Job& job) {  // of layers that have gone since
    return !states_.contains(job.request.id) || states_.at(job.request.id) != job.state;
  });
  if (jobs_.empty()) return;
  const Stopwatch watch;
  std::vector<GeometrySink::Delivery> deliveries;
  for (Job& job : jobs_) {
    job.attempt([&] { sink_.reserve(job.request.id, job.geometry); });
    deliveries.push_back({job.request.id, job.geometry});
  }
  try {
    sink_.map(deliveries);
  } catch (const Error&) {
    for (Job& job : jobs_) job.attempt([] { throw; });
  }
  double writing_ms = 0;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    writing_ms += jobs_[i].deliver(backend_.device(), deliveries[i].memory);
    deliveries[i].geometry = jobs_[i].geometry;
  }
  sink_.unmap(deliveries);
  jobs_.clear();
  ++version_;
  sharing_ms_ = watch.ms() - writing_ms;
}

const LayerEvaluator::Status* LayerEvaluator::status(uint64_t id) const {
  const auto found = states_.find(id);
  return found == states_.end() || !found->second->shown || found->second->is_hidden
             ? nullptr
             : &found->second->status;
}

bool LayerEvaluator::has_work_beside() const {
  return std::ranges::any_of(states_,
                             [](const auto& entry) { return entry.second->has_work_beside(); });
}

void LayerEvaluator::for_each_sphere(const std::function<void(dvec3, double)>& visit) const {
  for (const auto& [id, state] : states_) {
    const Geometry& geometry = state->status.geometry;
    if (!state->shown || state->is_hidden) continue;
    for (int corner = 0; corner < 8 && geometry.lattice; ++corner) {
      visit(geometry.lattice->corner(surface::corner_offset(corner)), 0);
    }
    if (geometry.lattice || geometry.points == 0) continue;
    const Frame& frame = *state->shown->frame;
    for (int corner = 0; corner < 8 && frame.cell; ++corner) {
      const dvec3 place =
          frame.cell->corner + frame.cell->edges * dvec3(surface::corner_offset(corner));
      if (state->shown->kind->draws_cell) visit(place, 0);
      for (const dvec3 shift : geometry.images) visit(place + shift, 0);
    }
    const std::span<const vec3> positions = frame.positions.host();
    const std::span<const float> radii = frame.column("radius")->values.host();
    if (frame.column("smoothing") != nullptr || geometry.shape == Shape::glow) {
      visit_bulk(frame, state->status.chosen.host(), visit);
      continue;
    }
    for (const uint32_t i : state->status.chosen.host()) {
      visit(frame.origin + dvec3(positions[i]), state->shown->kind->reach * radii[i]);
    }
  }
}

}  // namespace corpuscle::pipeline
