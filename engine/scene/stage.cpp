#include "scene/stage.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "pipeline/layer_run.hpp"
#include "surface/bricks.hpp"

namespace corpuscle {
namespace {

/// GPU work up to this long runs within the window's frame.
constexpr double inline_budget_ms = 30;
/// A shorter task finishes although its settings are stale, so that a drag shows steady results.
constexpr double patience_ms = 400;

/// How often a layer with work running beside the window shows how far that is.
constexpr double news_interval_ms = 200;

bool is_visible(const Stage::Request& request) {
  return request.settings.toggle("visible");
}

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

bool same_work(const Stage::Request& a, const Stage::Request& b) {
  return a.frame == b.frame && a.settings == b.settings;
}

}  // namespace

struct Stage::Actor {
  Actor(Backend& backend, GlBridge& bridge) : drawable(backend.device(), bridge) {}

  // A running task owns these two. Its first job makes the run, since that too can lack memory.
  std::optional<LayerRun> run;
  std::optional<GeometryBuffers> private_buffers;

  Drawable drawable;
  std::optional<Request> shown;
  Status status;
  Stopwatch since_shown;
  bool is_hidden = false;

  bool has_work_beside() const { return !is_hidden && status.report && status.report->progress; }
};

struct Stage::Job {
  std::shared_ptr<Actor> actor;
  Request request;
  Geometry geometry;
  std::string error;

  /// Runs a step, unless an earlier one failed. A failure stays with this layer.
  template <class Step>
  void attempt(Step step) {
    try {
      if (error.empty()) step();
    } catch (const std::exception& failure) {
      error = failure.what();
      geometry = {};
    }
  }

  void compute(Backend& backend, Progress& progress, bool waits) {
    attempt([&] {
      if (!actor->run) actor->run.emplace(*request.kind, backend);
      geometry =
          actor->run->compute(request.frame, request.settings, progress, request.series, waits);
      geometry.is_clipped = request.settings.toggle("clipped");
      if (request.series && !geometry.lattice)
        geometry.images = request.series->images(*request.frame);
    });
  }

  void compute_privately(Backend& backend, Progress& progress) {
    compute(backend, progress, false);
    if (!actor->private_buffers) actor->private_buffers.emplace(backend.device());
    attempt([&] { actor->run->write(actor->private_buffers->room_for(geometry)); });
  }

  void write(Device& device, GeometryMemory memory) {
    attempt([&] {
      if (!actor->private_buffers) return actor->run->write(memory);
      device.copy(memory.points, actor->private_buffers->points.data(), geometry.point_bytes());
      device.copy(memory.links, actor->private_buffers->links.data(), geometry.link_bytes());
    });
  }
};

Stage::Stage(Backend& backend) : backend_(backend), bridge_(backend.make<GlBridge>()) {}

Stage::~Stage() = default;

void Stage::collect() {
  if (!task_ || !task_->done()) return;
  task_.reset();
  if (std::exchange(superseded_, false)) jobs_.clear();
  publish();
}

void Stage::update(std::span<const Request> requests, bool wait, Progress* progress) {
  if (wait && task_) task_->finish();
  collect();
  arrange(requests);
  if (task_) return cancel_stale_task(requests);

  double expected_ms = 0;
  for (const Request& request : requests) {
    const std::shared_ptr<Actor>& actor = actors_.at(request.id);
    const bool has_news =
        actor->has_work_beside() && (wait || actor->since_shown.ms() > news_interval_ms);
    if (actor->is_hidden || (actor->shown && same_work(*actor->shown, request) && !has_news))
      continue;
    jobs_.push_back({actor, request});
    const bool is_new_series = actor->shown && actor->shown->series != request.series;
    expected_ms += is_new_series || !actor->run
                       ? HUGE_VAL
                       : actor->run->expected_ms(*request.frame, request.settings);
  }
  if (jobs_.empty()) return;
  if (wait || (!backend_.device().is_host() && expected_ms <= inline_budget_ms)) {
    Progress unwatched;
    for (Job& job : jobs_) {
      job.actor->private_buffers.reset();
      job.compute(backend_, progress != nullptr ? *progress : unwatched, wait);
    }
    return publish();
  }
  task_.emplace(text("Computing {}", jobs_[0].request.kind->title), [this](Progress& own) {
    for (Job& job : jobs_) job.compute_privately(backend_, own);
  });
}

void Stage::arrange(std::span<const Request> requests) {
  std::erase_if(actors_, [&](const auto& entry) {
    return std::ranges::count(requests, entry.first, &Request::id) == 0;
  });
  bool changed = false;
  size_t shown = 0;
  for (const Request& request : requests) {
    std::shared_ptr<Actor>& actor = actors_[request.id];
    const bool is_new = !actor;
    if (is_new) actor = std::make_shared<Actor>(backend_, *bridge_);
    actor->drawable.fine_raster = &fine_raster_;
    actor->is_hidden = !is_visible(request);
    if (actor->is_hidden) continue;
    if (shown == drawables_.size()) drawables_.push_back(nullptr);
    changed = std::exchange(drawables_[shown++], &actor->drawable) != &actor->drawable || is_new ||
              changed;
  }
  changed = changed || shown != drawables_.size();
  drawables_.resize(shown);
  if (shown == 0) fine_raster_.release();
  if (changed) ++version_;
}

void Stage::cancel_stale_task(std::span<const Request> requests) {
  const auto is_stale = [&](const Job& job) {
    const auto found = std::ranges::find(requests, job.request.id, &Request::id);
    return found == requests.end() || !same_work(*found, job.request);
  };
  if (task_->elapsed_ms() < patience_ms || std::ranges::none_of(jobs_, is_stale)) return;
  superseded_ = true;
  task_->progress().cancel();
}

void Stage::publish() {
  if (jobs_.empty()) return;
  const Stopwatch watch;
  double writing_ms = 0;
  std::vector<GlBridge::Mapping> mappings;
  for (Job& job : jobs_) {
    Drawable& drawable = job.actor->drawable;
    job.attempt([&] { drawable.reserve(job.geometry); });
    if (job.geometry.points > 0) {
      mappings.push_back({drawable.points.name(), job.geometry.point_bytes()});
    }
    if (job.geometry.links > 0) {
      mappings.push_back({drawable.links.name(), job.geometry.link_bytes()});
    }
  }

  try {
    if (!mappings.empty()) bridge_->map(mappings);
  } catch (const Error&) {
    for (Job& job : jobs_) job.attempt([] { throw; });
    mappings.clear();
  }
  auto mapping = mappings.begin();
  for (Job& job : jobs_) {
    Actor& actor = *job.actor;
    GeometryMemory memory;
    if (job.geometry.points > 0) memory.points = mapping++->data;
    if (job.geometry.links > 0) memory.links = mapping++->data;
    actor.since_shown.lap_ms();
    actor.shown = std::move(job.request);
    Status& status = actor.status;
    if (!actor.run) {
      status = {job.error};
      continue;
    }
    writing_ms -= actor.run->building_ms();
    job.write(backend_.device(), memory);
    writing_ms += actor.run->building_ms();

    status = {job.error, job.geometry,      0, actor.run->selecting_ms(), actor.run->building_ms(),
              nullptr,   actor.run->frame()};
    if (!job.error.empty()) continue;
    status.chosen = actor.run->particles().indices;
    status.particles = status.chosen.size();
    status.report = actor.run->report();
    status.colour_scale = actor.run->particles().scale;
    status.key = actor.run->key();
  }
  if (!mappings.empty()) bridge_->unmap(mappings);
  for (const Job& job : jobs_) job.actor->drawable.show(job.geometry);
  jobs_.clear();
  ++version_;
  sharing_ms_ = watch.ms() - writing_ms;
}

const Stage::Status* Stage::status(uint64_t id) const {
  const auto found = actors_.find(id);
  return found == actors_.end() || !found->second->shown || found->second->is_hidden
             ? nullptr
             : &found->second->status;
}

bool Stage::has_work_beside() const {
  return std::ranges::any_of(actors_,
                             [](const auto& entry) { return entry.second->has_work_beside(); });
}

void Stage::for_each_sphere(const std::function<void(dvec3, double)>& visit) const {
  for (const auto& [id, actor] : actors_) {
    const Geometry& geometry = actor->status.geometry;
    if (!actor->shown || actor->is_hidden) continue;
    for (int corner = 0; corner < 8 && geometry.lattice; ++corner) {
      visit(geometry.lattice->corner(corner_offset(corner)), 0);
    }
    if (geometry.lattice || geometry.points == 0) continue;
    const Frame& frame = *actor->shown->frame;
    for (int corner = 0; corner < 8 && frame.cell; ++corner) {
      const dvec3 place = frame.cell->corner + frame.cell->edges * dvec3(corner_offset(corner));
      if (actor->shown->kind->name == "cell") visit(place, 0);
      for (const dvec3 shift : geometry.images) visit(place + shift, 0);
    }
    const std::span<const vec3> positions = frame.positions.host();
    const std::span<const float> radii = frame.column("radius")->values.host();
    // A surface lies well outside its atoms, whose Gaussians add up.
    const double reach = actor->shown->settings.has("isovalue") ? 2 : 1;
    if (frame.column("smoothing") != nullptr || geometry.shape == Shape::glow) {
      visit_bulk(frame, actor->status.chosen.host(), visit);
      continue;
    }
    for (const uint32_t i : actor->status.chosen.host()) {
      visit(frame.origin + dvec3(positions[i]), reach * radii[i]);
    }
  }
}

}  // namespace corpuscle
