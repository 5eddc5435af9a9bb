#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::app {
namespace {

/// Repeats the words around a mistake with the mistake underlined, and says what is wrong.
void point_at(const std::string& typed, const molecule::SelectionError& mistake) {
  constexpr size_t context = 24;
  const size_t first = mistake.start() - std::min(mistake.start(), context);
  const std::string before =
      (first > 0 ? "..." : "") + typed.substr(first, mistake.start() - first);
  const std::string wrong =
      mistake.length() == 0 ? "  " : typed.substr(mistake.start(), mistake.length());
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", before.c_str());
  ImGui::SameLine(0, 0);
  ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(tint::error), "%s", wrong.c_str());
  const ImVec2 end = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddLine({ImGui::GetItemRectMin().x, end.y + 1}, {end.x, end.y + 1},
                                      tint::error, em(0.12F));
  ImGui::SameLine(0, 0);
  ImGui::TextDisabled("%s", typed.substr(mistake.start() + mistake.length(), context).c_str());
  paragraph(mistake.cause(), tint::error);
  ImGui::EndGroup();
}

int complete_word(ImGuiInputTextCallbackData* box) {
  const auto* frame = static_cast<const Frame*>(box->UserData);
  const molecule::Completion completion =
      frame == nullptr
          ? molecule::Completion()
          : molecule::complete_selection({box->Buf, static_cast<size_t>(box->CursorPos)}, *frame);
  if (completion.words.empty()) return 0;
  const auto start = static_cast<int>(completion.start);
  box->DeleteChars(start, box->CursorPos - start);
  box->InsertChars(start, (completion.words[0] + " ").c_str());
  return 0;
}

/// In a box of its own, so that the controls below do not move.
void suggest(PanelContext& context, const std::string& path, const std::string& words) {
  context.controls[path + ".completion"].help = words;
  ImGui::SetNextWindowPos(
      {ImGui::GetItemRectMax().x + em(1.2F), ImGui::GetItemRectMin().y - em(0.3F)});
  ImGui::BeginTooltip();
  ImGui::TextDisabled("Tab:");
  ImGui::SameLine();
  ImGui::TextUnformatted(words.c_str());
  ImGui::EndTooltip();
}

}  // namespace

void SelectionEditor::draw(PanelContext& context, const Subject& subject,
                           const Parameter& parameter, const std::string& help) {
  const std::string path = text("{}.{}", subject.target, parameter.name);
  const std::string& in_scene = subject.settings.word(parameter.name);
  Draft& draft = drafts_[path];
  if (draft.in_scene != in_scene) draft = {in_scene, in_scene};
  ImGui::InputTextWithHint(
      "##value", parameter.name == "selection" ? "Selection, such as: protein" : "a selection",
      &draft.typed, ImGuiInputTextFlags_CallbackCompletion, complete_word,
      const_cast<Frame*>(subject.frame));

  const bool is_left = ImGui::IsItemDeactivated();
  name_control(context, path, help + "\nIt takes effect with Enter, or when the box is left.");
  if (subject.frame == nullptr) return;
  const bool is_typing = ImGui::IsItemActive();
  if (const auto words = is_typing ? molecule::complete_selection(draft.typed, *subject.frame).words
                                   : std::vector<std::string>();
      !words.empty())
    suggest(context, path, join(words, "  "));
  if (draft.typed == in_scene) return;
  try {
    if (!trim(draft.typed).empty() || parameter.initial != Value(""))
      const molecule::Selection valid(draft.typed, *subject.frame);
    if (is_left) {
      context.set(path, draft.in_scene = draft.typed);
    } else if (!is_typing) {
      draft.typed = in_scene;  // it was typed for a layer that has since gone
    }
  } catch (const molecule::SelectionError& mistake) {
    point_at(draft.typed, mistake);
    name_control(context, path + ".mistake", mistake.cause());
  }
}

}  // namespace corpuscle::app
