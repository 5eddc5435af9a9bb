#include "scene/scene.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/strings.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/opening/suitable_modifiers.hpp"
#include "scene/registry.hpp"

namespace corpuscle {
namespace {

/// The place that "layers.2" or "layers.surface" names in its list.
template <class Item>
size_t place_of(const std::vector<Item>& items, const std::string& target) {
  const size_t dot = target.find('.');
  const std::string key = target.substr(dot + 1);
  for (size_t i = 0; i < items.size(); ++i) {
    if (key == std::to_string(i) || key == items[i].kind->name) return i;
  }
  fail("The scene has no {}. It has {} {}, counted from 0.", excerpt(target), items.size(),
       target.substr(0, dot));
}

/// Throws if an edit changes a start value that would have no effect. If it restarts the run, what
/// was left to the simulation is left to it again.
void prepare_restart(const Scene::SourceItem& item, const Edit& edit, Settings& settings) {
  bool restarts = false;
  for (const Parameter& each : item.kind->parameters) {
    if (each.effect != Effect::restart || settings[each.name] == item.settings[each.name]) continue;
    if (const std::string reason = why_fixed(*item.kind, settings, each); !reason.empty())
      fail("{}", reason);
    restarts = true;
  }
  if (!restarts) return;
  const SimulationSource& earlier = *live(*item.source);
  for (const auto& [name, value] : earlier.choices()) {
    const Value& initial = settings.parameter(name).initial;
    if (earlier.first_settings()[name] == initial && settings[name] == value &&
        std::ranges::count(edit.values, name, &Assignment::name) == 0)
      settings.set(name, initial);
  }
}

}  // namespace

/// Finds a source that some scene has open with the same settings, or else opens it.
class Scene::OpenSources {
 public:
  explicit OpenSources(Warn warn) : warn_(std::move(warn)) {}

  std::shared_ptr<Source> open(const SourceKind& kind, const Settings& settings, Backend& backend,
                               Progress& progress,
                               const std::vector<std::shared_ptr<Source>>& taken) {
    Key key{kind.name};
    for (const Parameter& each : kind.parameters) {
      if (each.effect == Effect::restart) key.push_back(settings[each.name]);
    }
    std::unique_lock lock(mutex_);
    std::erase_if(open_, [](const auto& entry) { return entry.second.expired(); });
    // No two runs share a state: neither two of one scene, nor one and its restart.
    if (auto source = open_[key].lock(); source && std::ranges::count(taken, source) == 0 &&
                                         (live(*source) == nullptr || live(*source)->is_unused()))
      return source;
    lock.unlock();
    const std::shared_ptr<Source> source =
        kind.simulation == nullptr
            ? kind.open(settings, backend, warn_, progress)
            : std::make_shared<SimulationSource>(kind, settings, backend, warn_, progress);
    lock.lock();
    open_[key] = source;
    return source;
  }

 private:
  using Key = std::vector<Value>;

  Warn warn_;
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Source>> open_;
};

Scene::Scene(Backend& backend, Warn warn)
    : backend_(&backend), open_sources_(std::make_shared<OpenSources>(std::move(warn))) {}

void Scene::apply(const Edit& edit) {
  Progress unwatched;
  apply(edit, unwatched);
}

void Scene::apply(const Edit& edit, Progress& progress) {
  switch (edit.action) {
    case Edit::Action::set:
      return set(edit, progress);
    case Edit::Action::add:
      return add(edit, progress);
    case Edit::Action::remove:
      return remove(edit.target);
    case Edit::Action::stroke:
      return use_brush(edit);
    case Edit::Action::clear:
      layers_.clear();
      sources_.clear();
      for (Settings* each : {&camera_, &view_, &timeline_, &output_})
        *each = Settings(each->parameters());
  }
}

Scene::SourceItem Scene::opened(SourceItem item, Progress& progress) {
  std::vector<std::shared_ptr<Source>> taken;
  for (const SourceItem& other : sources_) {
    if (other.id != item.id && live(*other.source) != nullptr) taken.push_back(other.source);
  }
  const auto restarts = [&](const SourceItem& before) {
    return std::ranges::any_of(item.kind->parameters, [&](const Parameter& each) {
      return each.effect == Effect::restart &&
             before.settings[each.name] != item.settings[each.name];
    });
  };
  const bool is_new =
      !item.source || restarts(*std::ranges::find(sources_, item.id, &SourceItem::id));
  if (is_new)
    item.source = open_sources_->open(*item.kind, item.settings, *backend_, progress, taken);
  if (same_ignoring_case(trim(item.settings.word("align")), "auto"))
    item.settings.set("align", suitable_alignment(*item.source));
  const auto before = std::ranges::find(sources_, item.id, &SourceItem::id);
  item.chain = std::make_shared<const ModifierChain>(
      item.source, item.settings, before != sources_.end() ? before->chain.get() : nullptr,
      *backend_, progress);
  if (SimulationSource* simulation = live(*item.source)) {
    // What was left to the simulation is written down, for panels to show and scenes to keep.
    for (const auto& [name, value] : simulation->choices()) {
      if (item.settings[name] == item.settings.parameter(name).initial)
        item.settings.set(name, value);
    }
    if (item.kind->simulation->check != nullptr) item.kind->simulation->check(item.settings);
    simulation->set_parameters(item.settings);
    // The timeline stays where it is for the sake of any other run.
    if (is_new && taken.empty()) timeline_.set("frame", int64_t{0});
    if (is_new) simulation->renumber(taken.empty() ? 0 : current_frame());
  }
  return item;
}

bool Scene::State::same_but_for_camera(const State& other) const {
  const auto is_same = [](const auto& a, const auto& b) {
    return a.id == b.id && a.settings == b.settings;
  };
  return std::ranges::equal(sources, other.sources, is_same) &&
         std::ranges::equal(layers, other.layers, is_same) && view == other.view &&
         output == other.output;
}

void Scene::renumber(size_t frame) {
  timeline_.set("frame", static_cast<int64_t>(frame));
  for (const SourceItem& item : sources_) {
    if (SimulationSource* run = live(*item.source)) run->renumber(frame);
  }
}

Scene::State Scene::state() const {
  State now{sources_, layers_, camera_, view_, output_};
  for (SourceItem& item : now.sources) item = {item.id, item.kind, item.settings};
  return now;
}

void Scene::restore(const State& earlier, Progress& progress) {
  std::vector<SourceItem> sources;
  for (SourceItem item : earlier.sources) {
    const auto now = std::ranges::find(sources_, item.id, &SourceItem::id);
    if (now != sources_.end()) item.source = now->source;
    sources.push_back(
        now != sources_.end() && now->settings == item.settings ? *now : opened(item, progress));
  }
  sources_ = std::move(sources);
  layers_ = earlier.layers;
  camera_ = earlier.camera;
  view_ = earlier.view;
  output_ = earlier.output;
}

void Scene::add(const Edit& edit, Progress& progress) {
  if (edit.target == "sources") {
    const SourceKind& kind = source_kind(edit.kind);
    sources_.push_back(
        opened({next_id_, &kind, assigned(Settings(kind.parameters), edit.values)}, progress));
    ++next_id_;
    return;
  }
  if (edit.target != "layers") {
    fail("Only sources and layers can be added, not {}.", excerpt(edit.target));
  }
  if (layers_.size() == most_layers) {
    fail("A scene holds {} layers at most.", layers_.size());
  }
  const LayerKind& kind = layer_kind(edit.kind);
  const Settings unscaled = assigned(Settings(kind.parameters), edit.values);
  check_source_of(unscaled);
  Units units = sources_[unscaled.integer("source")].source->units();
  const Settings suited =
      assigned(Settings(kind.parameters, units.typical_spacing), units.layer_defaults[kind.name]);
  layers_.push_back({next_id_++, &kind, assigned(suited, edit.values)});
}

void Scene::set(const Edit& edit, Progress& progress) {
  const std::string& target = edit.target;
  if (target.starts_with("layers.")) {
    LayerItem& layer = layers_[place_of(layers_, target)];
    const Settings settings = assigned(layer.settings, edit.values);
    check_source_of(settings);
    layer.settings = settings;
  } else if (target.starts_with("sources.")) {
    SourceItem& item = sources_[place_of(sources_, target)];
    Settings settings = assigned(item.settings, edit.values);
    if (settings == item.settings) return;
    if (live(*item.source) != nullptr) prepare_restart(item, edit, settings);
    item = opened({item.id, item.kind, settings, item.source}, progress);
  } else if (is_one_of(target, "camera view timeline output")) {
    Settings& settings = target == "camera"   ? camera_
                         : target == "view"   ? view_
                         : target == "output" ? output_
                                              : timeline_;
    settings = assigned(settings, edit.values);
    const bool rewinds = std::ranges::count(edit.values, "frame", &Assignment::name) > 0 &&
                         settings.integer("frame") == 0;
    for (const SourceItem& item : sources_) {
      if (rewinds && live(*item.source) != nullptr) live(*item.source)->forget_strokes();
    }
  } else {
    fail(
        "The scene has no {}. Keys are like layers.0.isovalue, sources.0.periodic, "
        "camera.rotation, view.background, timeline.frame and output.width.",
        excerpt(target));
  }
}

void Scene::use_brush(const Edit& edit) {
  const SourceItem& item = sources_[place_of(sources_, edit.target)];
  const SimulationKind* kind = item.kind->simulation;
  if (kind == nullptr || std::ranges::count(kind->tools, edit.kind, &BrushTool::name) == 0)
    fail("{} has no tool {}.", edit.target, excerpt(edit.kind));
  live(*item.source)->use(stroke_of(edit));
}

void Scene::remove(const std::string& item) {
  if (item.starts_with("layers.")) {
    layers_.erase(layers_.begin() + place_of(layers_, item));
    return;
  }
  if (!item.starts_with("sources.")) {
    fail("Only a source or a layer can be removed, not {}.", excerpt(item));
  }
  const size_t place = place_of(sources_, item);
  sources_.erase(sources_.begin() + place);
  std::erase_if(layers_, [&](const LayerItem& layer) { return layer.source() == place; });
  for (LayerItem& layer : layers_) {
    if (layer.source() > place) layer.settings.set("source", layer.settings.integer("source") - 1);
  }
}

void Scene::check_source_of(const Settings& layer) const {
  if (static_cast<size_t>(layer.integer("source")) < sources_.size()) return;
  fail("A layer shows source {}, but the scene has {} sources, counted from 0.",
       layer.integer("source"), sources_.size());
}

std::optional<size_t> Scene::simulation() const {
  for (size_t i = 0; i < sources_.size(); ++i) {
    if (sources_[i].kind->simulation != nullptr) return i;
  }
  return std::nullopt;
}

size_t Scene::frame_count() const {
  size_t count = 0;
  for (const SourceItem& item : sources_) count = std::max(count, item.source->frame_count());
  return count;
}

size_t Scene::current_frame() const {
  const auto count = static_cast<int64_t>(frame_count());
  const int64_t frame = timeline_.integer("frame");
  return std::max<int64_t>(std::min(frame < 0 ? frame + count : frame, count - 1), 0);
}

}  // namespace corpuscle
