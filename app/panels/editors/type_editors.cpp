#include <algorithm>

#include "app/panels/controls.hpp"
#include "app/panels/editors/parameter_editor.hpp"
#include "base/strings.hpp"

namespace corpuscle::app {
namespace {

std::string help_of(const Parameter& parameter, const std::string& path) {
  return text("{}\n\nCtrl+click to type any value.\n{}", parameter.help, path);
}

bool slide(double& number, const Subject& subject, const Parameter& parameter,
           const char* format = "%.3f") {
  if (!slider(number, subject.usual(parameter), format)) return false;
  number = std::clamp(number, parameter.allowed.low, parameter.allowed.high);
  return true;
}

/// Leaves room for the button that follows.
void fill_row() {
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - em(0.2F));
}

/// A menu of ways to give the value, at the end of the line. Gives the way that was chosen.
std::optional<size_t> choose_way(PanelContext& context, const std::string& path,
                                 std::span<const std::pair<const char*, bool>> ways,
                                 size_t current) {
  ImGui::SameLine(0, em(0.2F));
  std::optional<size_t> chosen;
  if (ImGui::BeginCombo("##way", "", ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
    for (size_t i = 0; i < ways.size(); ++i) {
      if (ImGui::Selectable(ways[i].first, i == current,
                            ways[i].second ? 0 : ImGuiSelectableFlags_Disabled) &&
          i != current)
        chosen = i;
      name_control(context, text("{}.way.{}", path, i), "");
    }
    ImGui::EndCombo();
  }
  name_control(context, path + ".way",
               "Choose between one value for all types and separate values.");
  return chosen;
}

/// Dragging either of two mirrored entries changes both.
bool draw_grid(PanelContext& context, const Subject& subject, const std::string& path,
               const Parameter& parameter, Matrix& matrix) {
  constexpr size_t most_at_once = 5;
  const auto types = static_cast<int>(matrix.size());
  const float gap = em(0.2F);
  const bool scrolls = matrix.size() > most_at_once;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
  ImGui::BeginChild(
      "grid",
      {0, static_cast<float>(std::min(matrix.size(), most_at_once) + (scrolls ? 2 : 1)) *
              (ImGui::GetFrameHeight() + gap)},
      0, ImGuiWindowFlags_HorizontalScrollbar);
  const float left = ImGui::GetFrameHeight() + gap;
  const float pitch = (ImGui::GetContentRegionAvail().x - left) /
                      static_cast<float>(std::min(matrix.size(), most_at_once));
  ImGui::PushID("columns");
  for (int b = 0; b < types; ++b) {
    if (b > 0) ImGui::SameLine();
    ImGui::SetCursorPosX(left + pitch * static_cast<float>(b) + (pitch - left) / 2);
    type_swatch(b, false, parameter.first_type);
  }
  ImGui::PopID();
  bool changed = false;
  for (int a = 0; a < types; ++a) {
    type_swatch(a, false, parameter.first_type);
    for (int b = 0; b < types; ++b) {
      ImGui::SameLine();
      ImGui::SetNextItemWidth(pitch - gap);
      ImGui::PushID(a * types + b);
      if (slide(matrix[a][b], subject, parameter)) {
        matrix[b][a] = matrix[a][b];
        changed = true;
      }
      name_control(context, text("{}.{}.{}", path, a, b),
                   text("Between types {} and {}. Ctrl+click to type any value.",
                        parameter.first_type + a, parameter.first_type + b));
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  return changed;
}

}  // namespace

bool type_swatch(int type, bool is_chosen, int first) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(part, category_colour(type));
  ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(20, 24, 30, 255));
  ImGui::PushStyleColor(ImGuiCol_Border, IM_COL32_WHITE);
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, is_chosen ? em(0.16F) : 0);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  const bool pressed = ImGui::Button(std::to_string(first + type).c_str(),
                                     {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor(5);
  return pressed;
}

std::optional<Value> edit_per_type(PanelContext& context, const Subject& subject,
                                   const Parameter& parameter) {
  std::vector<double> values = subject.settings.numbers(parameter.name);
  const auto types = static_cast<size_t>(subject.settings.integer(parameter.type_count));
  const std::string path = text("{}.{}", subject.target, parameter.name);
  const size_t way = std::min<size_t>(values.size(), 2);
  const std::pair<const char*, bool> ways[] = {
      {"As the input has it", true}, {"The same for all", true}, {"One for each type", types > 1}};
  std::optional<size_t> chosen;
  bool changed = false;
  ImGui::BeginGroup();
  if (values.empty()) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("from the input");
    name_control(context, path, parameter.help);
    chosen = choose_way(context, path, ways, way);
  }
  for (int type = 0; type < std::ssize(values); ++type) {
    ImGui::PushID(type);
    if (values.size() > 1) {
      type_swatch(type, false, parameter.first_type);
      ImGui::SameLine(0, em(0.2F));
    }
    fill_row();
    changed = slide(values[type], subject, parameter) || changed;
    name_control(context, values.size() > 1 ? text("{}.{}", path, type) : path,
                 help_of(parameter, path));
    ImGui::PopID();
    if (type == 0) chosen = choose_way(context, path, ways, way);
  }
  ImGui::EndGroup();
  if (chosen)
    return std::vector(*chosen == 2 ? types : *chosen,
                       values.empty()
                           ? (subject.usual(parameter).low + subject.usual(parameter).high) / 2
                           : values[0]);
  return changed ? std::optional<Value>(values) : std::nullopt;
}

std::optional<Value> edit_matrix(PanelContext& context, const Subject& subject,
                                 const Parameter& parameter) {
  Matrix matrix = subject.settings.matrix(parameter.name);
  const auto types = static_cast<size_t>(subject.settings.integer(parameter.type_count));
  const std::string path = text("{}.{}", subject.target, parameter.name);
  const bool is_grid = matrix.size() > 1;
  bool changed = false;
  if (is_grid) {
    ImGui::TextDisabled("for each pair");
  } else {
    fill_row();
    changed = slide(matrix[0][0], subject, parameter);
  }
  name_control(context, path, help_of(parameter, path));
  const std::pair<const char*, bool> ways[] = {{"One between all unlike types", true},
                                               {"One for each pair of types", types > 1}};
  if (choose_way(context, path, ways, is_grid ? 1 : 0)) {
    if (is_grid) return matrix_to_text({{matrix[0][1]}});
    Matrix grid(types, std::vector(types, matrix[0][0]));
    for (size_t type = 0; type < types; ++type)
      grid[type][type] = parse_number(to_text(parameter.initial)).value();
    return matrix_to_text(grid);
  }
  if (is_grid) changed = draw_grid(context, subject, path, parameter, matrix);
  return changed ? std::optional<Value>(matrix_to_text(matrix)) : std::nullopt;
}

}  // namespace corpuscle::app
