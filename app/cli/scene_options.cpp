#include "app/cli/scene_options.hpp"

#include <algorithm>

#include "app/cli/terminal.hpp"
#include "app/stop_signals.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "pipeline/sources/file_source.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "scene/opening/binding_site.hpp"
#include "scene/opening/defaults.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

/// The frames of the longest source, counted no further than `wanted`.
int64_t count_frames(const std::vector<pipeline::Source*>& sources, size_t wanted) {
  size_t count = 0;
  run_watched("Counting frames", [&](Progress& progress) {
    for (pipeline::Source* source : sources)
      count = std::max(count, source->count_frames(wanted, progress));
  });
  return static_cast<int64_t>(count);
}

Edits layer_edits(const scene::Scene& scene, const std::string& argument) {
  const size_t colon = argument.find(':');
  Edits edits = scene::add_layer(scene, scene::layer_choice(argument.substr(0, colon)));
  // Other layers stay as the command line has them.
  std::erase_if(edits, [](const Edit& edit) { return edit.target.starts_with("layers."); });
  if (colon != std::string::npos)
    edits[0].values.push_back({"selection", argument.substr(colon + 1)});
  return edits;
}

Edits modifier_edits(const scene::Scene& scene, const std::string& argument) {
  const size_t colon = argument.find(':');
  Edits edits = scene::add_modifier(scene, scene::modifier_kind(argument.substr(0, colon)));
  if (colon != std::string::npos) {
    std::erase_if(edits[0].values, [](const Assignment& each) { return each.name == "selection"; });
    edits[0].values.push_back({"selection", argument.substr(colon + 1)});
  }
  return edits;
}

/// The flags that name an item's parameters, with --select for its selection.
std::vector<Assignment> flags_of(const Settings& settings, const Invocation& invocation) {
  std::vector<Assignment> values;
  for (const auto& [flag, value] : invocation.given) {
    const std::string name = flag == "select" ? "selection" : flag;
    if (settings.has(name) && name != "frames") values.push_back({name, value});
  }
  return values;
}

Edit set_edit(const std::string& argument) {
  const size_t equals = argument.find('=');
  if (equals == std::string::npos) fail("Write PATH=VALUE, such as layers.0.isovalue=0.8.");
  return Edit::set(trim(argument.substr(0, equals)), argument.substr(equals + 1));
}

/// What a running job's source must know before it connects.
Edits job_settings(const Invocation& invocation, bool is_for_window) {
  Edits edits;
  if (!is_for_window) edits.push_back(Edit::set("sources.imd.keep", "unread"));
  if (const Value* periodic = invocation.flag("periodic"))
    edits.push_back(Edit::set("sources.imd.periodic", *periodic));
  for (const std::string& each : invocation.sets) {
    if (contains(each, '=')) edits.push_back(set_edit(each));
  }
  return edits;
}

pipeline::FrameRange chosen_range(const Invocation& invocation) {
  const std::string range = invocation.word("frames").value_or(":");
  const std::optional<pipeline::FrameRange> parsed = pipeline::FrameRange::parse(range);
  if (!parsed) {
    throw UsageError(text(
        "--frames {}: write A:B or A:B:STEP, such as 0:100:10, with a step of 1 or more.", range));
  }
  if (invocation.flag("frame") != nullptr) throw UsageError("Give either --frame or --frames.");
  return *parsed;
}

void expect_one_source(const scene::Scene& scene) {
  if (scene.sources().size() == 1) return;
  fail(
      "These inputs make {} sources, and this command works on one. Name one structure, or one "
      "topology, with its trajectories.",
      scene.sources().size());
}

/// A simulation has other parameters, whose names a layer's flags may share.
bool is_source_flag(const Parameter& parameter) {
  return (pipeline::is_modifier(parameter) && parameter.name != "images") ||
         is_one_of(parameter.name, "assembly periodic");
}

/// Flags that place atoms, or that name coordinates, are about the frames as they are stored.
void apply_suitable_modifiers(scene::Scene& scene, const Invocation& invocation) {
  const auto decides = [](const Assignment& flag) {
    return is_one_of(flag.name, "whole wrap_molecules centre periodic box wrap");
  };
  if (invocation.inputs[0].is_scene() || std::ranges::any_of(invocation.given, decides)) return;
  for (size_t place = 0; place < scene.sources().size(); ++place) {
    for (const Edit& edit : scene::suitable_modifiers(scene, place)) {
      scene.apply(edit);
      if (edit.values[0].name == "centre")
        say(text("The periodic cell splits the {}, so the frames are centred on it.",
                 to_text(edit.values[0].value)));
    }
  }
}

}  // namespace

Parameters with_source_flags(Parameters own) {
  std::ranges::copy_if(pipeline::file_source_kind().parameters, std::back_inserter(own),
                       is_source_flag);
  return own;
}

Parameter frame_flag() {
  return declare::integer("frame", 0, "The frame to use, counted from 0. -1 is the last.");
}

Parameter frames_flag() {
  return declare::text("frames", "",
                       "The frames to use, as A:B:STEP, from A up to but not including B. Each "
                       "part may be left out, and a negative A or B counts from the end.");
}

Parameter select_flag() {
  return declare::selection("select", "all", "The atoms to use, in VMD's selection language.");
}

void open_scene(scene::Scene& scene, const Invocation& invocation, Defaults defaults,
                bool is_for_window) {
  run_watched("Opening", [&](Progress& progress) {
    // Force fields wait for the layers that they are meant for.
    std::vector<scene::Input> files = invocation.inputs;
    const auto rest =
        std::ranges::stable_partition(files, std::not_fn(&scene::Input::is_force_field));
    const std::vector<scene::Input> force_fields(rest.begin(), rest.end());
    files.erase(rest.begin(), rest.end());
    const bool adds_layers = defaults == Defaults::modifiers_and_layers &&
                             invocation.layers.empty() && invocation.binding_site.empty();
    // A back end that cannot start is reported here, and before any fault of the files.
    try {
      scene::open_inputs(scene, files, adds_layers, progress,
                         job_settings(invocation, is_for_window));
    } catch (const Error&) {
      scene.backend().started();
      throw;
    }
    scene.backend().started();
    if (defaults != Defaults::none && !adds_layers) apply_suitable_modifiers(scene, invocation);
    if (defaults == Defaults::modifiers_and_layers && !adds_layers && !files.empty() &&
        !files[0].is_scene()) {
      for (const Edit& edit : scene::suitable_camera(scene, 0)) scene.apply(edit);
    }
    const auto apply = [&](std::string_view flag, const std::string& argument,
                           const auto& make_edits) {
      try {
        for (const Edit& edit : make_edits()) scene.apply(edit, progress);
      } catch (const Error& error) {
        throw UsageError(text("{} {}: {}", flag, argument, error.what()));
      }
    };
    for (const std::string& each : invocation.modifiers) {
      apply("--modify", each, [&] { return modifier_edits(scene, each); });
    }
    if (!invocation.binding_site.empty()) {
      apply("--binding-site", invocation.binding_site, [&] {
        if (scene.sources().empty()) fail("There is no source.");
        return scene::show_binding_site(scene, 0, *scene.sources()[0].frame(0),
                                        invocation.binding_site);
      });
    }
    for (const std::string& each : invocation.layers) {
      apply("--layer", each, [&] { return layer_edits(scene, each); });
    }
    for (const std::string& each : invocation.modifiers) {
      if (defaults != Defaults::modifiers_and_layers) break;
      apply("--modify", each, [&] {
        return scene::show_results(scene, scene::modifier_kind(each.substr(0, each.find(':'))));
      });
    }
    scene::open_inputs(scene, force_fields, false, progress);
    for (const std::string& each : invocation.sets) {
      apply("--set", each, [&] { return Edits{set_edit(each)}; });
    }
  });
  scene::spare_inputs(scene, invocation.output);
}

const scene::SourceItem& source_with_flags(scene::Scene& scene, const Invocation& invocation) {
  expect_one_source(scene);
  return source_with_flags(scene, 0, invocation);
}

const scene::SourceItem& source_with_flags(scene::Scene& scene, size_t place,
                                           const Invocation& invocation) {
  Edit edit{Edit::Action::set, text("sources.{}", place)};
  for (const Assignment& each : invocation.given) {
    if (is_source_flag({each.name})) edit.values.push_back(each);
  }
  scene.apply(edit);
  scene::spare_inputs(scene, invocation.output);
  const scene::SourceItem& item = scene.sources()[place];
  if (item.chain->alignment() == nullptr &&
      (invocation.flag("align_to") != nullptr || invocation.flag("align_frame") != nullptr)) {
    throw UsageError("A reference needs --align, which selects the atoms that are fitted to it.");
  }
  return item;
}

const scene::LayerItem& layer_with_flags(scene::Scene& scene, std::string_view kind,
                                         const Invocation& invocation) {
  const auto find = [&] {
    return std::ranges::find(scene.layers(), &scene::layer_kind(kind), &scene::LayerItem::kind);
  };
  if (find() == scene.layers().end()) {
    expect_one_source(scene);
    scene.apply(Edit::add("layers", std::string(kind)));
  }
  scene.apply(
      {Edit::Action::set, text("layers.{}", kind), "", flags_of(find()->settings, invocation)});
  source_with_flags(scene, find()->source(), invocation);
  return *find();
}

const scene::ModifierItem& modifier_with_flags(scene::Scene& scene, std::string_view kind,
                                               const Invocation& invocation) {
  const auto& all = scene.modifiers();
  const size_t place =
      std::ranges::find(all, &scene::modifier_kind(kind), &scene::ModifierItem::kind) - all.begin();
  if (place == all.size()) {
    expect_one_source(scene);
    scene.apply(Edit::add("modifiers", std::string(kind)));
  }
  Edit edit{Edit::Action::set, text("modifiers.{}", place), "",
            flags_of(all[place].settings, invocation)};
  edit.values.push_back({"enabled", true});
  scene.apply(edit);
  source_with_flags(scene, all[place].source(), invocation);
  return all[place];
}

size_t chosen_frame(const Invocation& invocation, const scene::Scene& scene,
                    const std::vector<pipeline::Source*>& sources) {
  const Value* given = invocation.flag("frame");
  const int64_t frame =
      given != nullptr ? std::get<int64_t>(*given) : scene.timeline().integer("frame");
  const int64_t count = count_frames(sources, frame < 0 ? SIZE_MAX : frame + 1);
  if (count == 0 && (frame == 0 || frame == -1)) return 0;  // a topology alone
  if (frame >= count || frame < -count) {
    fail("There is no frame {}. The input has {}, counted from 0.", frame, counted(count, "frame"));
  }
  return frame < 0 ? frame + count : frame;
}

std::vector<size_t> chosen_frames(const Invocation& invocation,
                                  const std::vector<pipeline::Source*>& sources) {
  const pipeline::FrameRange range = chosen_range(invocation);
  const int64_t count = count_frames(sources, range.counts_from_end() ? SIZE_MAX : range.end);
  std::vector<size_t> frames = range.frames_among(count);
  if (frames.empty()) {
    fail("The range {} selects none of the input's {} frames, which are counted from 0.",
         invocation.word("frames").value_or(":"), count_frames(sources, SIZE_MAX));
  }
  return frames;
}

pipeline::FrameList frame_or_frames(const Invocation& invocation, const scene::Scene& scene,
                                    pipeline::Source& source) {
  if (invocation.flag("frame") != nullptr && invocation.flag("frames") == nullptr)
    return std::vector{chosen_frame(invocation, scene, {&source})};
  auto* job = dynamic_cast<pipeline::ImdSource*>(&source);
  if (job == nullptr) return chosen_frames(invocation, {&source});
  const pipeline::FrameRange range = chosen_range(invocation);
  std::optional<pipeline::FrameList> frames;
  run_watched("Waiting for frames",
              [&](Progress& progress) { frames.emplace(*job, range, progress); });
  if (range.end == INT64_MAX && job->is_counting())
    say("Frames are read until the job ends. Press Ctrl-C to stop sooner and keep the result so "
        "far.");
  return frames.value();
}

void run_over_frames(const std::string& label, const pipeline::FrameList& frames,
                     const std::function<void(Progress&)>& work) {
  run_watched(label, [&](Progress& progress) {
    std::optional<StopSignals> signals;
    if (pipeline::ImdSource* job = frames.stream()) signals.emplace([job] { job->detach(); });
    work(progress);
  });
}

}  // namespace corpuscle::app
