#include "scene/source_opener.hpp"

#include "base/strings.hpp"
#include "scene/opening/defaults.hpp"

namespace corpuscle::scene {
namespace {

/// What decides which source is opened.
std::vector<Value> opening_key(const SourceItem& item) {
  std::vector<Value> key{item.kind->name};
  for (const Parameter& each : item.kind->parameters) {
    if (each.effect == Effect::restart) key.push_back(item.settings[each.name]);
  }
  return key;
}

}  // namespace

void SourceOpener::open(SourceItem& item, const SourceItem* before,
                        std::span<const std::shared_ptr<pipeline::SimulationSource>> taken,
                        Backend& backend, Progress& progress) {
  const std::vector<Value> key = opening_key(item);
  const pipeline::SourceKind& kind = *item.kind;
  if (before != nullptr && opening_key(*before) == key) {
    item.source = before->source;
    item.run = before->run;
  } else {
    std::unique_lock lock(mutex_);
    std::erase_if(open_, [](const auto& entry) { return entry.second.source.expired(); });
    item.source = open_[key].source.lock();
    item.run = open_[key].run.lock();
    lock.unlock();
    // No two runs share a state: neither two of one scene, nor one and its restart.
    if (kind.simulation != nullptr &&
        (!item.run || !item.run->status().is_unused || contains(taken, item.run)))
      item.source = item.run = std::make_shared<pipeline::SimulationSource>(
          kind, item.settings, backend, warn_, progress);
    if (!item.source) item.source = kind.open(item.settings, backend, warn_, progress);
    lock.lock();
    open_[key] = {item.source, item.run};
  }
  if (same_ignoring_case(trim(item.settings.word("align")), "auto"))
    item.settings.set("align", suitable_alignment(*item.source));
  if (!item.run) return;
  pipeline::take_choices(item.settings, item.run->choices());
  if (kind.simulation->check != nullptr) kind.simulation->check(item.settings);
}

void prepare_restart(const SourceItem& item, const Edit& edit, Settings& settings) {
  bool restarts = false;
  for (const Parameter& each : item.kind->parameters) {
    if (each.effect != Effect::restart || settings[each.name] == item.settings[each.name]) continue;
    if (const std::string reason = pipeline::why_fixed(*item.kind, settings, each); !reason.empty())
      fail("{}", reason);
    restarts = true;
  }
  if (!restarts) return;
  const pipeline::SimulationSource& earlier = *item.run;
  for (const auto& [name, value] : earlier.choices()) {
    const Value& initial = settings.parameter(name).initial;
    if (earlier.first_settings()[name] == initial && settings[name] == value &&
        !contains(edit.values, name, &Assignment::name))
      settings.set(name, initial);
  }
}

}  // namespace corpuscle::scene
