#include "pipeline/layer_evaluator.hpp"

#include <glm/vector_relational.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "molecule/attributes.hpp"
#include "molecule/measures/geometry_measures.hpp"
#include "pipeline/sources/matter.hpp"
#include "surface/bricks.hpp"

namespace corpuscle::pipeline {
namespace {

/// GPU work up to this long runs within the window's frame.
constexpr double inline_budget_ms = 30;
/// A shorter task finishes although its settings are stale, so that a drag shows steady results.
constexpr double patience_ms = 400;

/// How often a layer with background work is recomputed, to show its progress.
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

/// Bodies go round their centre of mass, so each is also visited at other turns about z.
void visit_orbits(const Frame& frame, std::span<const uint32_t> chosen,
                  const std::function<void(dvec3, double)>& visit) {
  if (chosen.empty()) return;
  const dvec3 centre = molecule::centre_of_mass(frame, chosen);
  for (const uint32_t i : chosen) {
    const dvec3 offset = frame.origin + dvec3(frame.positions.host()[i]) - centre;
    const double radius = glm::length(dvec2(offset));
    for (const dvec2 way : {dvec2(1, 0), dvec2(0, 1), dvec2(-1, 0), dvec2(0, -1)})
      visit(centre + dvec3(radius * way, offset.z), 0);
  }
}

bool same_work(const LayerRequest& a, const LayerRequest& b) {
  return a.frame == b.frame && a.settings == b.settings && a.images == b.images;
}

}  // namespace

struct LayerEvaluator::LayerState {
  explicit LayerState(Backend& backend) : chooser(backend) {}

  // A running task owns these. Its first job makes the layer, since that too can lack memory.
  std::unique_ptr<Layer> layer;
  ParticleChooser chooser;
  std::optional<GeometryBuffers> private_buffers;
  FramePointer given;
  FramePointer completed;            ///< The given frame, with the columns that the layer adds.
  std::optional<Settings> computed;  ///< The settings of the latest work, unless that failed.

  std::optional<LayerRequest> shown;
  LayerStatus status;
  Stopwatch since_shown;
  bool is_hidden = false;

  bool has_work_beside() const { return !is_hidden && status.report && status.report->progress; }

  /// How long a request is likely to take, or infinity if there is no telling.
  double expected_ms(const LayerRequest& next) const {
    if (!computed || !shown || shown->chain != next.chain ||
        !chooser.is_routine(*next.frame, next.settings) ||
        !layer->is_routine(*next.frame, next.settings))
      return HUGE_VAL;
    const double growth = layer->relative_cost(next.settings) / layer->relative_cost(*computed);
    return (next.frame == given ? 0 : status.selecting_ms) + status.building_ms * growth;
  }
};

struct LayerEvaluator::Job {
  std::shared_ptr<LayerState> state;
  LayerRequest request;
  LayerStatus status;

  /// Runs a step, unless an earlier one failed. A failure stays with this layer.
  template <class Step>
  void attempt(Step step) {
    try {
      if (!status.failure) step();
    } catch (const std::exception& caught) {
      status = {
          .error = caught.what(), .frame = state->completed, .failure = std::current_exception()};
    }
  }

  void compute(const LayerEvaluator& owner, Progress& progress, bool waits) {
    state->computed.reset();
    if (!request.frame->has_positions()) molecule::need_positions(*request.frame);
    if (!state->layer) state->layer = request.kind->make(owner.backend_);
    Stopwatch watch;
    if (request.frame != state->given) state->completed = state->layer->complete(request.frame);
    state->given = request.frame;
    status = {.building_ms = watch.lap_ms(), .frame = state->completed};
    const Particles& particles =
        state->chooser.choose(status.frame, request.settings, request.kind->second_selection);
    status.selecting_ms = watch.lap_ms();
    progress.check();
    status.geometry =
        state->layer->compute({*status.frame, particles, request.settings, request.chain, waits,
                               owner.purpose_ == Purpose::measuring},
                              progress);
    status.building_ms += watch.ms();
    status.geometry.is_clipped = request.settings.toggle("clipped");
    if (!status.geometry.lattice && !status.geometry.projection)
      status.geometry.images = request.images;
    status.report = state->layer->report();
    status.colour_scale = particles.scale;
    status.key = particles.key;
    status.chosen = particles.indices;
    state->computed = request.settings;
  }

  /// Gives the time that it took.
  double write(GeometryMemory memory) {
    const Stopwatch watch;
    if (memory.points != nullptr) state->layer->write(memory);
    if (auto key = state->layer->own_key()) status.key = std::move(*key);
    status.building_ms += watch.ms();
    return watch.ms();
  }

  /// Gives the time that the layer itself took.
  double deliver(Device& device, GeometryMemory memory) {
    if (!state->private_buffers) return write(memory);
    device.copy(memory.points, state->private_buffers->points.data(),
                status.geometry.point_bytes());
    device.copy(memory.links, state->private_buffers->links.data(), status.geometry.link_bytes());
    return 0;
  }
};

LayerEvaluator::LayerEvaluator(Backend& backend, GeometrySink& sink, Purpose purpose)
    : backend_(backend), sink_(sink), purpose_(purpose) {}

LayerEvaluator::~LayerEvaluator() = default;

void LayerEvaluator::collect() {
  if (!task_ || !task_->done()) return;
  task_.reset();
  if (std::exchange(superseded_, false)) jobs_.clear();
  publish();
}

void LayerEvaluator::update(std::span<const LayerRequest> requests, bool wait, Progress* progress) {
  if (wait && task_) task_->finish();
  collect();
  arrange(requests);
  if (task_) return cancel_stale_task(requests);

  double expected_ms = 0;
  for (const LayerRequest& request : requests) {
    const std::shared_ptr<LayerState>& state = states_.at(request.id);
    const bool has_news =
        state->has_work_beside() && (wait || state->since_shown.ms() > news_interval_ms);
    if (state->is_hidden || !request.frame ||
        (state->shown && same_work(*state->shown, request) && !has_news))
      continue;
    jobs_.push_back({state, request});
    expected_ms += state->expected_ms(request);
  }
  if (jobs_.empty()) return;
  if (wait || (!backend_.device().is_host() && expected_ms <= inline_budget_ms)) {
    for (Job& job : jobs_) {
      job.state->private_buffers.reset();
      job.attempt([&] { job.compute(*this, progress != nullptr ? *progress : unwatched(), wait); });
    }
    return publish();
  }
  task_.emplace(text("Computing {}", jobs_[0].request.kind->title), [this](Progress& own) {
    for (Job& job : jobs_) {
      job.attempt([&] {
        job.compute(*this, own, false);
        std::optional<GeometryBuffers>& buffers = job.state->private_buffers;
        if (!buffers) buffers.emplace(backend_.device());
        job.write(buffers->room_for(job.status.geometry));
      });
    }
  });
}

void LayerEvaluator::arrange(std::span<const LayerRequest> requests) {
  std::erase_if(states_, [&](const auto& entry) {
    return !contains(requests, entry.first, &LayerRequest::id);
  });
  std::vector<uint64_t> kept;
  std::vector<uint64_t> visible;
  for (const LayerRequest& request : requests) {
    std::shared_ptr<LayerState>& state = states_[kept.emplace_back(request.id)];
    if (!state) state = std::make_shared<LayerState>(backend_);
    state->is_hidden = !request.is_visible;
    if (request.is_visible) visible.push_back(request.id);
  }
  sink_.arrange(kept, visible);
  if (std::exchange(visible_, visible) != visible) ++version_;
}

void LayerEvaluator::cancel_stale_task(std::span<const LayerRequest> requests) {
  const auto is_stale = [&](const Job& job) {
    const auto* found = find_by(requests, &LayerRequest::id, job.request.id);
    return found == nullptr || !same_work(*found, job.request);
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
    job.attempt([&] { sink_.reserve(job.request.id, job.status.geometry); });
    deliveries.push_back({job.request.id, job.status.geometry});
  }
  try {
    sink_.map(deliveries);
  } catch (const Error&) {
    for (Job& job : jobs_) job.attempt([] { throw; });
  }
  double writing_ms = 0;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    Job& job = jobs_[i];
    job.attempt([&] { writing_ms += job.deliver(backend_.device(), deliveries[i].memory); });
    deliveries[i].geometry = job.status.geometry;
    job.state->since_shown.lap_ms();
    job.state->shown = std::move(job.request);
    job.state->status = std::move(job.status);
  }
  sink_.unmap(deliveries);
  jobs_.clear();
  ++version_;
  sharing_ms_ = watch.ms() - writing_ms;
}

const LayerStatus* LayerEvaluator::status(uint64_t id) const {
  const auto* found = find_in(states_, id);
  return found == nullptr || !(*found)->shown || (*found)->is_hidden ? nullptr : &(*found)->status;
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
    // A projection wraps its particles into a periodic cell, wherever they are.
    const bool is_wrapped = geometry.projection && frame.cell && glm::all(frame.cell->periodic);
    for (int corner = 0; corner < 8 && frame.cell; ++corner) {
      const dvec3 place =
          frame.cell->corner + frame.cell->edges * dvec3(surface::corner_offset(corner));
      if (state->shown->kind->draws_cell || is_wrapped) visit(place, 0);
      for (const dvec3 shift : geometry.images) visit(place + shift, 0);
    }
    if (is_wrapped) continue;
    const std::span<const vec3> positions = frame.positions.host();
    const std::span<const float> radii = frame.column("radius")->values.host();
    if (frame.count() > few_bodies &&
        (frame.column("smoothing") != nullptr || geometry.shape == Shape::glow ||
         (geometry.projection && frame.topology->texts.contains("component")))) {
      visit_bulk(frame, state->status.chosen.host(), visit);
      continue;
    }
    if (frame.count() <= few_bodies && frame.column("velo") != nullptr && state->shown->chain &&
        state->shown->chain->source().units().matter == Matter::bodies)
      visit_orbits(frame, state->status.chosen.host(), visit);
    for (const uint32_t i : state->status.chosen.host()) {
      visit(frame.origin + dvec3(positions[i]), state->shown->kind->reach * radii[i]);
    }
  }
}

}  // namespace corpuscle::pipeline
