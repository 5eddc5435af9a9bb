// Scenes, and the edits that Python makes to them.
#include "core/scenes.hpp"

#include "base/strings.hpp"
#include "core/frames.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "scene/opening/binding_site.hpp"
#include "scene/opening/defaults.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/player.hpp"
#include "scene/python_script.hpp"
#include "scene/registry.hpp"

namespace corpuscle::python {
namespace {

/// The scenes that still exist, so that their threads can be stopped when Python ends.
struct LivingScenes {
  LivingScenes() {
    at_ending([this] {
      for (const std::weak_ptr<app::SharedScene>& each : all) {
        if (const auto shared = each.lock())
          shared->use([](const scene::Scene&, const app::Viewer::Apply& apply) {
            apply(Edit::clear(), unwatched());
          });
      }
    });
  }

  std::vector<std::weak_ptr<app::SharedScene>> all;  ///< Guarded by the GIL.
};

void apply_all(scene::Scene& scene, const Edits& edits, Edits& made, Progress& progress) {
  for (const Edit& edit : edits) scene.apply(made.emplace_back(edit), progress);
}

/// Files count their frames in the background, and until then the timeline is held to those that
/// are known. A script must get the frame that the timeline names, however soon it asks.
void count_to_timeline(const scene::Scene& scene, const Progress& progress) {
  const int64_t frame = scene.timeline().integer("frame");
  for (const scene::SourceItem& item : scene.sources()) {
    if (item.source->access() == pipeline::Access::random && item.source->is_counting())
      item.source->count_frames(frame < 0 ? SIZE_MAX : frame + 1, progress);
  }
}

/// Binds a function that gives edits. A single one is not tried on the copy, which shares the
/// scene's simulations. It changes nothing if it fails.
template <class... Arguments>
auto editing(const char* label, Edits (*make)(const scene::Scene&, Arguments...)) {
  return [=](HeldScene& held, Arguments... arguments) {
    held.change(label, [&](scene::Scene& scene, Edits& made, Progress& progress) {
      const Edits edits = make(scene, arguments...);
      edits.size() == 1 ? void(made = edits) : apply_all(scene, edits, made, progress);
      return true;
    });
  };
}

/// `target` is like "layers.#7" or "camera".
const Settings& settings_of(const scene::Scene& scene, const std::string& target) {
  const Settings* found = target == "camera"     ? &scene.camera()
                          : target == "view"     ? &scene.view()
                          : target == "timeline" ? &scene.timeline()
                          : target == "output"   ? &scene.output()
                                                 : nullptr;
  const auto search = [&](const char* list, const auto& items) {
    for (const auto& item : items) {
      if (target == text("{}.#{}", list, item.id)) found = &item.settings;
    }
  };
  search("sources", scene.sources());
  search("modifiers", scene.modifiers());
  search("layers", scene.layers());
  if (found == nullptr) fail("That item has been removed from its view.");
  return *found;
}

/// The targets and kinds of a list's items.
std::vector<std::pair<std::string, std::string>> items_of(const scene::Scene& scene,
                                                          const std::string& list) {
  const auto describe = [&](const auto& item) {
    return std::pair(text("{}.#{}", list, item.id), item.kind->name);
  };
  return list == "sources"  ? mapped(scene.sources(), describe)
         : list == "layers" ? mapped(scene.layers(), describe)
                            : mapped(scene.modifiers(), describe);
}

/// Given values take the place of those that the first edit has.
Edits with_values(Edits edits, const Values& values) {
  std::erase_if(edits[0].values,
                [&](const Assignment& each) { return values.contains(each.name); });
  std::ranges::move(assignments(values), std::back_inserter(edits[0].values));
  return edits;
}

Edits layer_edits(const scene::Scene& scene, const std::string& name, const Values& values) {
  const scene::LayerChoice& choice = scene::layer_choice(name);
  Edit added = Edit::add("layers", choice.kind->name, choice.values);
  added.values.push_back(
      {"source", scene::latest_source(scene, choice.kind == &pipeline::map_layer_kind(), "layer")});
  Edits edits = with_values({added}, values);
  const size_t source =
      assigned(Settings(choice.kind->parameters), edits[0].values).integer("source");
  if (choice.kind == &pipeline::ils_layer_kind() && source < scene.sources().size() &&
      trim(scene.sources()[source].settings.word("align")).empty())
    edits.push_back(Edit::set(text("sources.{}.align", source), "auto"));
  return edits;
}

Edits modifier_edits(const scene::Scene& scene, const std::string& kind, const Values& values) {
  return with_values(scene::add_modifier(scene, scene::modifier_kind(kind)), values);
}

Edits result_edits(const scene::Scene& scene, const std::string& kind) {
  return scene::show_results(scene, scene::modifier_kind(kind));
}

Edits binding_site_edits(const scene::Scene& scene, const std::string& ligand) {
  if (scene.sources().empty()) fail("The view has no source.");
  const scene::SourceItem& item = scene.sources()[0];
  return scene::show_binding_site(scene, 0, *item.frame(scene.frame_of(item)), ligand);
}

/// Keeps macromolecules whole, as the commands do before they measure.
Edits steadying_edits(const scene::Scene& scene) {
  return scene::suitable_modifiers(scene, 0);
}

Edits set_edits(const scene::Scene& /*scene*/, const std::string& target, const Values& values) {
  return {{Edit::Action::set, target, "", assignments(values)}};
}

Edits add_edits(const scene::Scene& /*scene*/, const std::string& list, const std::string& kind,
                const Values& values) {
  return {Edit::add(list, kind, assignments(values))};
}

Edits remove_edits(const scene::Scene& /*scene*/, const std::string& target) {
  return {Edit::remove(target)};
}

Edits move_edits(const scene::Scene& /*scene*/, const std::string& target, size_t place) {
  return {Edit::move(target, place)};
}

void add_source(HeldScene& held, const std::string& kind, const Values& values, bool adds_layers) {
  held.change("Opening", [&](scene::Scene& scene, Edits& made, Progress& progress) {
    apply_all(scene, {Edit::add("sources", kind, assignments(values))}, made, progress);
    if (adds_layers)
      std::ranges::move(scene::suit_new_source(scene, progress), std::back_inserter(made));
    return true;
  });
}

void open_paths(HeldScene& held, const std::vector<std::string>& paths, bool adds_layers,
                const Values& of_job) {
  held.change("Opening", [&](scene::Scene& scene, Edits& made, Progress& progress) {
    made = scene::open_inputs(
        scene, mapped(paths, [](const std::string& path) { return scene::Input{path}; }),
        adds_layers, progress, {{Edit::Action::set, "sources.imd", "", assignments(of_job)}});
    return true;
  });
}

void go_to_frame(HeldScene& held, int64_t frame) {
  held.change("Counting frames", [&](scene::Scene& scene, Edits& made, Progress& progress) {
    if (frame < 0 && scene.simulation()) fail("A simulation has no last frame to count back from.");
    for (const scene::SourceItem& item : scene.sources())
      item.source->count_frames(frame < 0 ? SIZE_MAX : frame + 1, progress);
    const auto count = std::max<int64_t>(static_cast<int64_t>(scene.frame_count()), 1);
    if (frame >= count || frame < -count)
      throw nb::index_error(text("There is no frame {}. The view has {}, counted from 0.", frame,
                                 counted(count, "frame"))
                                .c_str());
    made = set_edits(scene, "timeline",
                     {{"frame", frame < 0 ? frame + count : frame}, {"playing", false}});
    return true;
  });
}

/// The frames of the longest source. A simulation has those up to the current frame.
size_t count_all_frames(const scene::Scene& scene, const Progress& progress) {
  size_t count = 0;
  for (const scene::SourceItem& item : scene.sources()) {
    // A function that reads a job through asks only whether there are several frames.
    const size_t wanted = item.imd() != nullptr && item.imd()->is_read_through() ? 2 : SIZE_MAX;
    count =
        std::max(count, item.run                   ? scene.current_frame() + 1
                        : scene.shows_latest(item) ? 1
                                                   : item.source->count_frames(wanted, progress));
  }
  return count;
}

HeldFrame present_frame(const scene::Scene& scene, const std::string& target, bool on_device,
                        Progress& progress) {
  const scene::SourceItem& item = source_named(scene, target);
  const size_t index = scene.frame_of(item);
  item.source->seek(index);
  item.source->wait(progress);
  return {pipeline::ChainCursor().frame(*item.chain, index, progress),
          {&scene.backend(), on_device && !scene.backend().device().is_host()}};
}

}  // namespace

const scene::SourceItem& source_named(const scene::Scene& scene, const std::string& target) {
  return *find_by(
      scene.sources(), [](const scene::SourceItem& each) { return &each.settings; },
      &settings_of(scene, target));
}

HeldScene::HeldScene(const std::string& backend)
    : shared_(watched("Starting", [&](Progress&) {
        return std::make_shared<app::SharedScene>(backend_named(backend), warn_python);
      })) {
  static auto* const living = new LivingScenes();
  std::erase_if(living->all, [](const auto& each) { return each.expired(); });
  living->all.push_back(shared_);
}

HeldScene::~HeldScene() {
  dispose(std::move(shared_));
}

void HeldScene::use(const std::function<void(scene::Scene&, Edits&)>& work, Progress& progress) {
  Edits made;
  shared_->use([&](const scene::Scene& scene, const app::Viewer::Apply& apply) {
    // Without a window, nothing else would move the timeline on to a job's newest frame.
    const std::optional<Edit> step = scene::Player::catch_up(scene);
    if (step && !shared_->is_shown()) apply(*step, progress);
    count_to_timeline(scene, progress);
    scene::Scene copy = scene;
    work(copy, made);
    progress.check();
    for (const Edit& edit : made) apply(edit, made.size() == 1 ? progress : unwatched());
  });
  if (!made.empty() && shared_->is_shown()) window_thread().wake();
}

void bind_scenes(nb::module_& module) {
  const auto reading = [](HeldScene& held, const auto& work) {
    return held.read("Reading", [&](const scene::Scene& scene, Progress&) { return work(scene); });
  };
  nb::class_<HeldScene>(module, "Scene")
      .def(nb::init<const std::string&>())
      .def("open", open_paths)
      .def("add_source", add_source)
      .def("add", editing("Adding", add_edits))
      .def("add_layer", editing("Adding", layer_edits))
      .def("add_modifier", editing("Adding", modifier_edits))
      .def("show_results", editing("Adding", result_edits))
      .def("show_binding_site", editing("Adding", binding_site_edits))
      .def("steady", editing("Opening", steadying_edits))
      .def("set", editing("Opening", set_edits))
      .def("remove", editing("Removing", remove_edits))
      .def("move", editing("Moving", move_edits))
      .def("go_to", go_to_frame)
      .def("get",
           [=](HeldScene& held, const std::string& target, const std::string& name) {
             return reading(held, [&](const scene::Scene& scene) {
               return Value(settings_of(scene, target)[name]);
             });
           })
      .def("items",
           [=](HeldScene& held, const std::string& list) {
             return reading(held, [&](const scene::Scene& scene) { return items_of(scene, list); });
           })
      .def(
          "current_frame",
          [=](HeldScene& held) { return reading(held, std::mem_fn(&scene::Scene::current_frame)); })
      .def("script",
           [=](HeldScene& held) { return to_python(reading(held, scene::scene_to_python)); })
      .def("frame_count",
           [](HeldScene& held) { return held.read("Counting frames", count_all_frames); })
      .def("snapshot", [](HeldScene& held, const std::string& target, bool on_device) {
        return held.read("Computing", [&](const scene::Scene& scene, Progress& progress) {
          return present_frame(scene, target, on_device, progress);
        });
      });
}

}  // namespace corpuscle::python
