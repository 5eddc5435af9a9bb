#include "app/window/report.hpp"

#include <imgui.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

#include "pipeline/maps/map_report.hpp"
#include "render/gl/context.hpp"

namespace corpuscle::app {
namespace {

using nlohmann::json;

json to_json(const Settings& settings) {
  json values;
  for (const Parameter& each : settings.parameters()) {
    std::visit([&](const auto& value) { values[each.name] = value; }, settings[each.name]);
  }
  return values;
}

}  // namespace

void write_report(const std::string& path, const PanelContext& context, const Activity& activity) {
  const scene::Scene& scene = context.scene;
  const pipeline::LayerEvaluator& layers = context.evaluator.layers();
  const ImGuiIO& io = ImGui::GetIO();
  json report{{"frames_drawn", activity.frames_drawn},
              {"latest_input", activity.latest_input},
              {"size", {io.DisplaySize.x, io.DisplaySize.y}},
              {"pointer", {io.MousePos.x, io.MousePos.y}},
              {"typing", io.WantTextInput},
              {"opengl_errors", render::opengl_error_count()},
              {"device_bytes", scene.backend().device().used()},
              {"rebuilds", layers.version()},
              {"settled", activity.settled},
              {"file_work", activity.has_file_work},
              {"is_kept", activity.is_kept},
              {"frame_count", scene.frame_count()},
              {"backend", scene.backend().name()},
              {"route", context.sink.route()},
              {"allocations", scene.backend().device().allocation_count()},
              {"camera", to_json(scene.camera())},
              {"view", to_json(scene.view())},
              {"output", to_json(scene.output())},
              {"plots", json::array()},
              {"timeline", to_json(scene.timeline())},
              {"sources", json::array()},
              {"modifiers", json::array()},
              {"layers", json::array()},
              {"notices", json::array()}};
  for (const scene::SourceItem& item : scene.sources()) {
    report["sources"].push_back(to_json(item.settings));
    if (const pipeline::SimulationSource* run = item.run.get()) {
      const pipeline::SimulationLog log = run->log();
      json observables{{"rows", log.history[0].size()}};
      for (const pipeline::Observable& each : log.latest) observables[each.name] = each.value;
      report["runs"].push_back(observables);
    }
  }
  for (const scene::ModifierItem& item : scene.modifiers())
    report["modifiers"].push_back(to_json(item.settings));
  for (const scene::LayerItem& layer : scene.layers()) {
    json entry = to_json(layer.settings);
    entry["kind"] = layer.kind->name;
    if (const pipeline::LayerStatus* status = layers.status(layer.id)) {
      entry.update({{"error", status->error},
                    {"particles", status->chosen.size()},
                    {"links", status->geometry.links}});
      if (const auto* map = dynamic_cast<const pipeline::MapReport*>(status->report.get())) {
        entry.update({{"frames", map->map.frames},
                      {"sites", map->sites.size()},
                      {"path", map->path.size()},
                      {"warnings", map->warnings}});
      }
    }
    report["layers"].push_back(entry);
  }
  for (const scene::Plot& plot : context.plots.all())
    report["plots"].push_back(plot.series().values);
  for (const Notice& notice : context.notices.current()) {
    report["notices"].push_back(notice.message);
  }
  for (const auto& [name, control] : context.controls) {
    report["controls"][name] = {{"box", control.box}, {"help", control.help}};
  }
  // Written many times a second and of no lasting worth, so without OutputFile's wait for the disk.
  std::ofstream(path + ".part") << report.dump(-1, ' ', false, json::error_handler_t::replace);
  std::filesystem::rename(path + ".part", path);
}

}  // namespace corpuscle::app
