#include "app/panels/simulation/brush.hpp"

#include <algorithm>
#include <cmath>

#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/layout.hpp"
#include "app/panels/theme.hpp"
#include "pipeline/simulation/simulation_source.hpp"

namespace corpuscle::app {
namespace {

constexpr Range radii{0.3, 100};

const scene::SourceItem& simulation_of(const scene::Scene& scene) {
  return scene.sources()[scene.simulation().value()];
}

const pipeline::BrushTool* tool_in_hand(const scene::Scene& scene, const BrushState& brush) {
  if (!scene.simulation()) return nullptr;
  const std::vector<pipeline::BrushTool>& tools = simulation_of(scene).kind->simulation->tools;
  return find_by(tools, &pipeline::BrushTool::name, brush.tool);
}

void draw_types(PanelContext& context, BrushState& brush, int types) {
  for (int type = 0; type < types; ++type) {
    ImGui::SameLine(0, em(0.2F));
    if (type_swatch(type, type == brush.type)) brush.type = type;
    name_control(context, text("brush.type.{}", type),
                 text("Paint type {}. For more types, raise types under Start.", type));
  }
}

void draw_outline(const scene::Camera& camera, dvec3 centre, double radius, const Box& view) {
  const auto pixels = static_cast<float>(radius * view.height() / camera.height_at(centre));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircle(ImGui::GetMousePos(), pixels, IM_COL32(0, 0, 0, 160), 0, em(0.24F));
  list.AddCircle(ImGui::GetMousePos(), pixels, IM_COL32_WHITE, 0, em(0.1F));
}

}  // namespace

bool draw_brush_tools(PanelContext& context, Layout& layout) {
  if (!context.scene.simulation()) return false;
  BrushState& brush = layout.brush;
  const scene::SourceItem& item = simulation_of(context.scene);
  const std::vector<pipeline::BrushTool>& tools = item.kind->simulation->tools;
  if (tools.empty()) return false;
  const auto offer = [&](const std::string& name, const std::string& tool,
                         const std::string& help) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          brush.tool == tool ? ImGui::GetColorU32(ImGuiCol_Header) : 0);
    if (button(context, Parameter{name}.label().c_str(), "brush." + name, help)) brush.tool = tool;
    ImGui::PopStyleColor();
    ImGui::SameLine(0, em(0.15F));
  };
  offer("look", "",
        "Use the mouse to move the view (Esc). While a tool is active, the right button moves the "
        "view.");
  for (const pipeline::BrushTool& each : tools) offer(each.name, each.name, each.help);
  if (layout.has_escaped && !brush.last) brush.tool.clear();
  if (const pipeline::BrushTool* tool = tool_in_hand(context.scene, brush)) {
    ImGui::SetNextItemWidth(em(5));
    if (slider(brush.radius, radii, "size %.3g"))
      brush.radius = std::clamp(brush.radius, radii.low, radii.high);
    name_control(context, "brush.radius",
                 "The brush's radius, in cell widths (Ctrl+wheel). The cell under the pointer is "
                 "always included.");
    if (tool->takes_type) {
      const auto types = static_cast<int>(item.settings.integer("types"));
      brush.type = std::min(brush.type, types - 1);
      draw_types(context, brush, types);
    }
  }
  const std::string refusal = brush.tool.empty() ? "" : item.run->log().refusal;
  ImGui::SameLine();
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(tint::warning), "%s", refusal.c_str());
  if (!refusal.empty()) name_control(context, "brush.refusal", refusal);
  return true;
}

bool use_brush(PanelContext& context, BrushState& brush, const Box& view) {
  const pipeline::BrushTool* tool = tool_in_hand(context.scene, brush);
  if (tool == nullptr) {
    brush.last.reset();
    return false;
  }
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && io.KeyCtrl)
    brush.radius = std::clamp(brush.radius * std::pow(1.2, io.MouseWheel), radii.low, radii.high);
  const double spacing = simulation_of(context.scene).source->units().typical_spacing;
  const double radius = brush.radius * spacing;
  const auto act = [&](pipeline::Stroke::Phase phase, dvec3 at) {
    context.requests.edits.push_back(
        pipeline::stroke_edit(*context.scene.simulation(),
                              {tool->name, phase, at, radius, tool->takes_type ? brush.type : 0}));
  };
  const bool carries = tool->gesture == pipeline::BrushTool::Gesture::carries;
  if (brush.last && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (carries) act(pipeline::Stroke::Phase::release, dvec3(0));
    brush.last.reset();
  }
  const scene::Camera camera = scene::camera_of(context.scene.camera());
  const std::optional<dvec3> at = camera.on_floor(view.heights_from_middle(io.MousePos));
  if (!at || !(ImGui::IsItemHovered() || brush.last)) return true;
  draw_outline(camera, *at, radius, view);

  if (ImGui::IsItemClicked(ImGuiMouseButton_Left) && !io.KeyShift) {
    act(pipeline::Stroke::Phase::press, *(brush.last = at));
  } else if (brush.last && carries && *at != *brush.last) {
    act(pipeline::Stroke::Phase::move, *at - *std::exchange(brush.last, at));
  } else if (brush.last) {
    // A quick hand leaves no gaps.
    constexpr int most = 64;
    const double pace = tool->gesture == pipeline::BrushTool::Gesture::dabs
                            ? std::max(2 * radius, spacing)
                            : radius / 2;
    for (int k = 0; k < most && glm::distance(*at, *brush.last) >= pace; ++k) {
      act(pipeline::Stroke::Phase::press, *brush.last += pace * glm::normalize(*at - *brush.last));
    }
  }
  return true;
}

}  // namespace corpuscle::app
