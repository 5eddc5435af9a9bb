#include <implot.h>

#include "app/panels/maps/map_panel.hpp"
#include "app/panels/theme.hpp"

namespace corpuscle::app {
namespace {

struct Curve {
  const char* name;
  ImU32 colour;
  std::vector<double> x;
  std::vector<double> y;

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
};

void plot(const char* x_label, const std::string& y_label, std::span<const Curve> curves) {
  const ImPlotFlags flags = ImPlotFlags_NoTitle | ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect |
                            ImPlotFlags_NoFrame | (curves.size() > 1 ? 0 : ImPlotFlags_NoLegend);
  ImGui::PushFont(nullptr, 0.87F * ImGui::GetStyle().FontSizeBase);
  if (ImPlot::BeginPlot(x_label, {-1, -1}, flags)) {
    ImPlot::SetupAxes(x_label, y_label.c_str(), ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
    ImPlot::SetupLegend(ImPlotLocation_East);
    for (const Curve& curve : curves) {
      if (curve.x.size() <= 32) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.15F));
      plot_line(curve.name, curve.x, curve.y, curve.colour);
    }
    ImPlot::EndPlot();
  }
  ImGui::PopFont();
}

void plot_convergence(PanelContext& context, const pipeline::MapReport& report) {
  if (report.convergence.size() < 2)
    return paragraph("This needs an average of two frames or more.", tint::muted);
  Curve curves[] = {{"Region", tint::accent}, {"Site 1", tint::warning}};
  for (const auto& [frames, region, voxel] : report.convergence) {
    curves[0].add(static_cast<double>(frames), region * report.unit.per_kt);
    if (voxel) curves[1].add(static_cast<double>(frames), *voxel * report.unit.per_kt);
  }
  plot("Frames averaged", report.unit.name, std::span(curves).first(curves[1].x.empty() ? 1 : 2));
  name_control(context, "map.convergence.plot", "");
}

void plot_profile(PanelContext& context, const pipeline::MapReport& report) {
  if (!report.path_problem.empty()) return paragraph(report.path_problem, tint::warning);
  if (report.path.empty())
    return paragraph("Press 'out' or 'to' beside a site to find a path.", tint::muted);
  Curve curve{"Path", IM_COL32(255, 122, 89, 255)};
  for (const pipeline::PathPoint& point : report.path)
    curve.add(point.distance, point.energy * report.unit.per_kt);
  const double barrier = (report.saddle().energy - report.path[0].energy) * report.unit.per_kt;
  plot(text("{} along the path. Barrier: {:.1f} {}", report.length_unit, barrier, report.unit.name)
           .c_str(),
       report.unit.name, {&curve, 1});
  name_control(context, "map.profile.plot", "");
}

}  // namespace

void draw_map_plots(PanelContext& context, Layout& layout, const ShownMap& map) {
  if (!ImGui::BeginTabBar("plots")) return;
  if (map.report->map.frames > 0) {
    const bool is_open = ImGui::BeginTabItem("Convergence");
    name_control(context, "map.convergence",
                 "The free energy of the whole region and of the deepest site, against the number "
                 "of frames averaged. Both level off when the average has converged.");
    if (is_open) {
      plot_convergence(context, *map.report);
      ImGui::EndTabItem();
    }
  }
  const bool is_open = ImGui::BeginTabItem(
      "Path", nullptr,
      std::exchange(layout.wants_profile, false) ? ImGuiTabItemFlags_SetSelected : 0);
  name_control(context, "map.profile", "The free energy along the lowest-barrier path.");
  if (is_open) {
    plot_profile(context, *map.report);
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace corpuscle::app
