#include "scene/scene.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "pipeline/frame_sum.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "scene/registry.hpp"
#include "scene/source_opener.hpp"

namespace corpuscle::scene {
namespace {

/// The item that "layers.2", "layers.#7" or "layers.surface" names in its list, or null.
template <class Item>
const Item* item_named(const std::vector<Item>& items, const std::string& target) {
  const std::string key = target.substr(target.find('.') + 1);
  for (size_t i = 0; i < items.size(); ++i) {
    if (key == std::to_string(i) || key == items[i].kind->name || key == text("#{}", items[i].id))
      return &items[i];
  }
  return nullptr;
}

template <class Item>
size_t place_of(const std::vector<Item>& items, const std::string& target) {
  if (const Item* item = item_named(items, target)) return item - items.data();
  const size_t dot = target.find('.');
  if (target[dot + 1] == '#')
    fail("A change could not be applied, because it is for one of the {} that has been removed.",
         target.substr(0, dot));
  fail("The scene has no {}. It has {} {}, counted from 0.", excerpt(target), items.size(),
       target.substr(0, dot));
}

/// Removes what is on the source at a place, and renumbers what is on later ones.
template <class Item>
void detach(std::vector<Item>& items, size_t source) {
  std::erase_if(items, [&](const Item& item) { return item.source() == source; });
  for (Item& item : items) {
    if (item.source() > source) item.settings.set("source", item.settings.integer("source") - 1);
  }
}

void append_modifier(pipeline::ModifierChain& chain, const ModifierItem& item,
                     const pipeline::ModifierChain* earlier, Backend& backend) {
  pipeline::ModifierChain::Recipe recipe{item.kind->title, {}, item.id};
  for (const Parameter& each : item.kind->parameters) {
    if (!each.keeps_frames) recipe.values.push_back(item.settings[each.name]);
  }
  chain.append(recipe, earlier, [&] {
    return pipeline::make_modifier({item.kind, item.settings, chain, &backend});
  });
}

/// Gives the transient parameters their values in `other`, or without it their defaults.
void take_transients(Settings& settings, const Settings* other) {
  for (const Parameter& each : settings.parameters()) {
    if (each.is_transient)
      settings.set(each.name, other != nullptr ? (*other)[each.name] : each.initial);
  }
}

/// Keeps the settings that both kinds have, except `cache`, whose default differs between kinds.
void change_kind(SourceItem& item, const pipeline::SourceKind& kind) {
  Settings settings(kind.parameters);
  for (const Parameter& each : kind.parameters) {
    if (item.settings.has(each.name) && each.name != "cache")
      settings.set(each.name, item.settings[each.name]);
  }
  item = {item.id, &kind, settings};
}

}  // namespace

pipeline::ImdSource* SourceItem::imd() const {
  return dynamic_cast<pipeline::ImdSource*>(source.get());
}

bool SourceItem::counts_steps(const Frame& frame) const {
  if (imd() != nullptr) return std::cmp_not_equal(frame.step, frame.index);
  const io::Format* format = files().empty() ? nullptr : io::format_by_extension(files().back());
  if (format != nullptr && format->name == "dump") return true;
  // A file without steps numbers its frames, so these would be those of each file, or of all.
  return files().size() == 1 && trim(settings.word("range")).empty() && frame.step != 0 &&
         std::cmp_not_equal(frame.step, frame.index);
}

Scene::Scene(Backend& backend, Warn warn)
    : backend_(&backend), opener_(std::make_shared<SourceOpener>(std::move(warn))) {}

void Scene::apply(const Edit& edit, Progress& progress) {
  switch (edit.action) {
    case Edit::Action::set:
      return set(edit, progress);
    case Edit::Action::add:
      return add(edit, progress);
    case Edit::Action::remove:
      return remove(edit.target, progress);
    case Edit::Action::move:
      return move(edit, progress);
    case Edit::Action::stroke:
      return use_brush(edit);
    case Edit::Action::clear:
      layers_.clear();
      modifiers_.clear();
      sources_.clear();
      for (Settings* each : {&camera_, &view_, &timeline_, &output_})
        *each = Settings(each->parameters());
  }
}

Edit Scene::by_id(Edit edit) const {
  const auto rename = [&](const std::string& list, const auto& items) {
    const auto* item = edit.target.starts_with(list) ? item_named(items, edit.target) : nullptr;
    if (item != nullptr) edit.target = text("{}#{}", list, item->id);
  };
  rename("sources.", sources_);
  rename("modifiers.", modifiers_);
  rename("layers.", layers_);
  return edit;
}

void Scene::adopt(std::vector<SourceItem> sources, std::vector<ModifierItem> modifiers,
                  Progress& progress) {
  const auto present = [&](const SourceItem& item) {
    return find_by(sources_, &SourceItem::id, item.id);
  };
  const auto other_runs = [&](const SourceItem& item) {
    std::vector<std::shared_ptr<pipeline::SimulationSource>> runs;
    for (const auto* list : {&sources_, &sources}) {
      for (const SourceItem& other : *list) {
        if (other.id != item.id && other.run) runs.push_back(other.run);
      }
    }
    return runs;
  };
  for (size_t place = 0; place < sources.size(); ++place) {
    SourceItem& item = sources[place];
    const SourceItem* before = present(item);
    opener_->open(item, before, other_runs(item), *backend_, progress);
    const pipeline::ModifierChain* earlier = before != nullptr ? before->chain.get() : nullptr;
    pipeline::ModifierChain chain =
        pipeline::source_chain(item.source, item.settings, earlier, *backend_, progress);
    for (const ModifierItem& each : modifiers) {
      if (each.source() == place && each.settings.toggle("enabled"))
        append_modifier(chain, each, earlier, *backend_);
    }
    item.chain = earlier != nullptr && chain == *earlier
                     ? before->chain
                     : std::make_shared<const pipeline::ModifierChain>(chain);
  }

  // Nothing can fail from here on.
  for (const SourceItem& item : sources) {
    const SourceItem* before = present(item);
    if (item.imd() != nullptr && (before == nullptr || before->settings != item.settings))
      item.imd()->set_parameters(item.settings);
    if (!item.run) continue;
    const bool is_new = before == nullptr || before->run != item.run;
    if (is_new || before->settings != item.settings) item.run->set_parameters(item.settings);
    if (!is_new) continue;
    // The timeline stays where it is for the sake of any other run.
    if (other_runs(item).empty()) timeline_.set("frame", int64_t{0});
    item.run->renumber(current_frame());
  }
  // In place, so that an edit of settings leaves references to the items valid.
  sources_.assign(sources.begin(), sources.end());
  modifiers_.assign(modifiers.begin(), modifiers.end());
}

bool Scene::State::same_but_for_camera(const State& other) const {
  const auto is_same = [](const auto& a, const auto& b) {
    return a.id == b.id && a.settings == b.settings;
  };
  return std::ranges::equal(sources, other.sources, is_same) &&
         std::ranges::equal(modifiers, other.modifiers, is_same) &&
         std::ranges::equal(layers, other.layers, is_same) && view == other.view &&
         output == other.output;
}

void Scene::renumber(size_t frame) {
  timeline_.set("frame", static_cast<int64_t>(frame));
  for (const SourceItem& item : sources_) {
    if (pipeline::SimulationSource* run = item.run.get()) run->renumber(frame);
  }
}

Scene::State Scene::state() const {
  State now{sources_, modifiers_, layers_, camera_, view_, output_};
  for (SourceItem& item : now.sources) {
    item = {item.id, item.kind, item.settings};
    take_transients(item.settings, nullptr);
  }
  return now;
}

void Scene::restore(const State& earlier, Progress& progress) {
  std::vector<SourceItem> sources = earlier.sources;
  for (SourceItem& item : sources) {
    const SourceItem* present = find_by(sources_, &SourceItem::id, item.id);
    if (present != nullptr && present->kind == item.kind)
      take_transients(item.settings, &present->settings);
  }
  adopt(std::move(sources), earlier.modifiers, progress);
  layers_ = earlier.layers;
  camera_ = earlier.camera;
  view_ = earlier.view;
  output_ = earlier.output;
}

void Scene::add(const Edit& edit, Progress& progress) {
  // Defaults are scaled to the source, which is itself one of the values.
  const auto suited = [&]<class Kind>(const Kind& kind, std::string_view what) {
    const SourceItem& source = source_of(assigned(Settings(kind.parameters), edit.values), what);
    const Settings defaults = defaults_of(kind, &source - sources_.data());
    return ItemOnSource<Kind>{next_id_, &kind, assigned(defaults, edit.values)};
  };
  if (edit.target == "sources") {
    const pipeline::SourceKind& kind = source_kind(edit.kind);
    std::vector<SourceItem> sources = sources_;
    sources.push_back({next_id_, &kind, assigned(Settings(kind.parameters), edit.values)});
    adopt(std::move(sources), modifiers_, progress);
  } else if (edit.target == "modifiers") {
    if (modifiers_.size() == most_layers) fail("A scene holds {} modifiers at most.", most_layers);
    std::vector<ModifierItem> modifiers = modifiers_;
    modifiers.push_back(suited(modifier_kind(edit.kind), "modifier"));
    adopt(sources_, std::move(modifiers), progress);
  } else if (edit.target == "layers") {
    if (layers_.size() == most_layers) fail("A scene holds {} layers at most.", most_layers);
    layers_.push_back(suited(layer_kind(edit.kind), "layer"));
  } else {
    fail("Only sources, modifiers and layers can be added, not {}.", excerpt(edit.target));
  }
  ++next_id_;
}

void Scene::set(const Edit& edit, Progress& progress) {
  const std::string& target = edit.target;
  if (target.starts_with("layers.")) {
    LayerItem& layer = layers_[place_of(layers_, target)];
    const Settings settings = assigned(layer.settings, edit.values);
    source_of(settings, "layer");
    layer.settings = settings;
  } else if (target.starts_with("modifiers.")) {
    std::vector<ModifierItem> modifiers = modifiers_;
    Settings& settings = modifiers[place_of(modifiers, target)].settings;
    settings = assigned(settings, edit.values);
    source_of(settings, "modifier");
    adopt(sources_, std::move(modifiers), progress);
  } else if (target.starts_with("sources.")) {
    const size_t place = place_of(sources_, target);
    std::vector<SourceItem> sources = sources_;
    if (!edit.kind.empty() && &source_kind(edit.kind) != sources[place].kind)
      change_kind(sources[place], source_kind(edit.kind));
    Settings& settings = sources[place].settings;
    settings = assigned(settings, edit.values);
    if (sources[place].run) prepare_restart(sources_[place], edit, settings);
    adopt(std::move(sources), modifiers_, progress);
  } else if (is_one_of(target, "camera view timeline output")) {
    Settings& settings = target == "camera"   ? camera_
                         : target == "view"   ? view_
                         : target == "output" ? output_
                                              : timeline_;
    settings = assigned(settings, edit.values);
    const bool rewinds =
        contains(edit.values, "frame", &Assignment::name) && settings.integer("frame") == 0;
    for (const SourceItem& item : sources_) {
      if (rewinds && item.run) item.run->forget_strokes();
    }
  } else {
    fail(
        "The scene has no {}. Keys are like layers.0.isovalue, sources.0.periodic, "
        "modifiers.0.cutoff, "
        "camera.rotation, view.background, timeline.frame and output.width.",
        excerpt(target));
  }
}

void Scene::use_brush(const Edit& edit) {
  const SourceItem& item = sources_[place_of(sources_, edit.target)];
  const pipeline::SimulationKind* kind = item.kind->simulation;
  if (kind == nullptr || !contains(kind->tools, edit.kind, &pipeline::BrushTool::name))
    fail("{} has no tool {}.", edit.target, excerpt(edit.kind));
  item.run->use(pipeline::stroke_of(edit));
}

void Scene::remove(const std::string& item, Progress& progress) {
  if (item.starts_with("layers.")) {
    layers_.erase(layers_.begin() + place_of(layers_, item));
  } else if (item.starts_with("modifiers.")) {
    std::vector<ModifierItem> modifiers = modifiers_;
    modifiers.erase(modifiers.begin() + place_of(modifiers, item));
    adopt(sources_, std::move(modifiers), progress);
  } else if (item.starts_with("sources.")) {
    const size_t place = place_of(sources_, item);
    sources_.erase(sources_.begin() + place);
    detach(modifiers_, place);
    detach(layers_, place);
  } else {
    fail("Only a source, a modifier or a layer can be removed, not {}.", excerpt(item));
  }
}

void Scene::move(const Edit& edit, Progress& progress) {
  const auto moved = [&](auto items, const std::string& list) {
    const size_t from = place_of(items, edit.target);
    const size_t to = place_of(items, list + to_text(edit.values.at(0).value));
    const auto item = items[from];
    items.erase(items.begin() + from);
    items.insert(items.begin() + to, item);
    return items;
  };
  if (edit.target.starts_with("layers.")) {
    layers_ = moved(layers_, "layers.");
    return;
  }
  if (!edit.target.starts_with("modifiers."))
    fail("Only a modifier or a layer can be moved, not {}.", excerpt(edit.target));
  std::vector<ModifierItem> modifiers = moved(modifiers_, "modifiers.");
  adopt(sources_, std::move(modifiers), progress);
}

const SourceItem& Scene::source_of(const Settings& settings, std::string_view what) const {
  const auto place = static_cast<size_t>(settings.integer("source"));
  if (place >= sources_.size())
    fail("A {} refers to source {}, but the scene has {} sources, counted from 0.", what, place,
         sources_.size());
  return sources_[place];
}

std::vector<pipeline::Plotted> Scene::plotted() const {
  std::vector<pipeline::Plotted> all;
  for (const ModifierItem& item : modifiers_) {
    const pipeline::ScalarKind* scalar = item.kind->plottables.chosen(item.settings);
    if (scalar == nullptr || !item.settings.toggle("enabled")) continue;
    all.push_back({item.id, item.source(), scalar, item.settings,
                   std::make_shared<const pipeline::ModifierChain>(
                       sources_[item.source()].chain->through(item.id))});
  }
  for (const LayerItem& item : layers_) {
    const pipeline::ScalarKind* scalar = item.kind->plottables.chosen(item.settings);
    if (scalar == nullptr || !item.settings.toggle("visible")) continue;
    all.push_back(
        {item.id, item.source(), scalar, item.settings, sources_[item.source()].chain, item.kind});
  }
  return all;
}

std::optional<size_t> Scene::simulation() const {
  for (size_t i = 0; i < sources_.size(); ++i) {
    if (sources_[i].kind->simulation != nullptr) return i;
  }
  return std::nullopt;
}

pipeline::ImdSource* Scene::followed_job() const {
  const auto found = std::ranges::find_if(sources_, [](const SourceItem& item) {
    return item.imd() != nullptr && item.source->frame_count() > 0;
  });
  return found == sources_.end() || simulation() ? nullptr : found->imd();
}

bool Scene::shows_latest(const SourceItem& item) const {
  return item.source->access() == pipeline::Access::latest ||
         (item.imd() != nullptr && item.imd() != followed_job());
}

size_t Scene::frame_count() const {
  size_t count = 0;
  for (const SourceItem& item : sources_)
    count = std::max(count, shows_latest(item) ? 1 : item.source->frame_count());
  return count;
}

bool Scene::has_several_frames() const {
  return std::ranges::any_of(sources_,
                             [](const SourceItem& item) { return item.source->frame_count() > 1; });
}

size_t Scene::frame_of(const SourceItem& item) const {
  const size_t last = std::max<size_t>(item.source->frame_count(), 1) - 1;
  return shows_latest(item) ? last : std::min(current_frame(), last);
}

size_t Scene::current_frame() const {
  const auto count = static_cast<int64_t>(frame_count());
  const int64_t frame = timeline_.integer("frame");
  const size_t known = std::max<int64_t>(std::min(frame < 0 ? frame + count : frame, count - 1), 0);
  const pipeline::ImdSource* job = followed_job();
  return job != nullptr ? job->nearest_kept(known) : known;
}

}  // namespace corpuscle::scene
