#include "app/panels/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>

#include "app/panels/controls.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "io/checkpoint.hpp"
#include "io/export/array_files.hpp"
#include "io/export/pictures.hpp"
#include "io/formats.hpp"
#include "io/imd/address.hpp"
#include "pipeline/sources/imd/recorder.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::app {

namespace fs = std::filesystem;

void FileDialog::show(Purpose purpose) {
  purpose_ = purpose;
  opening_ = true;
  if (purpose == Purpose::save_scene || option_rows() > 0) {
    subject_ = purpose == Purpose::save_scene   ? "scene"
               : purpose == Purpose::save_image ? "image"
                                                : "movie";
    extensions_ = split(purpose == Purpose::save_scene   ? "toml"
                        : purpose == Purpose::save_image ? text("png {}", io::array_extensions)
                                                         : std::string(io::movie_extensions),
                        ' ');
  }
  typed_ = reads() ? "" : text("{}.{}", subject_, extensions_[0]);
  std::error_code ignored;
  enter(folder_.empty() ? fs::current_path(ignored) : folder_);
}

void FileDialog::show_export(std::string subject, std::string_view extensions,
                             io::FileWriter write) {
  subject_ = std::move(subject);
  extensions_ = split(extensions, ' ');
  write_ = std::move(write);
  show(Purpose::save_data);
}

void FileDialog::show_address() {
  show(Purpose::open);
  typed_ = io::imd::Address{"localhost"}.name();
}

void FileDialog::show_recording(std::string target) {
  recorded_ = std::move(target);
  subject_ = "recording";
  extensions_ = split(pipeline::recording_extensions, ' ');
  show(Purpose::record);
}

int FileDialog::option_rows() const {
  return purpose_ == Purpose::save_image || purpose_ == Purpose::save_movie
             ? OutputOptions::rows(purpose_ == Purpose::save_movie)
             : 0;
}

bool FileDialog::draw_recent(PanelContext& context) {
  for (const std::vector<std::string>& paths : context.preferences.recent) {
    auto names = mapped(paths, [](const fs::path& path) { return path.filename().string(); });
    ImGui::PushID(paths[0].c_str());
    ImGui::PushID(paths.back().c_str());
    if (list_row(join(names, ", "), "recent, in " + fs::path(paths[0]).parent_path().string(),
                 false, 0, ImGuiSelectableFlags_NoAutoClosePopups))
      context.requests.open = paths;
    name_control(context, "dialog.recent." + names[0], "");
    ImGui::PopID();
    ImGui::PopID();
  }
  return !context.requests.open.empty();
}

bool FileDialog::has_extension(const std::string& name) const {
  return std::ranges::any_of(
      extensions_, [&](const std::string& each) { return lower_case(name).ends_with("." + each); });
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_.clear();
  for (fs::directory_iterator each(folder_, error); !error && each != fs::directory_iterator();
       each.increment(error)) {
    const std::string name = each->path().filename();
    std::error_code ignored;
    const bool is_folder = each->is_directory(ignored);
    const bool suits = purpose_ == Purpose::open
                           ? io::format_by_extension(name) != nullptr ||
                                 scene::Input{name}.is_scene() ||
                                 io::extension_of(name) == io::checkpoint_extension ||
                                 scene::Input{name}.is_force_field()
                           : reads() || has_extension(name);
    if (!name.starts_with('.') && (is_folder || suits)) entries_.push_back({name, is_folder});
  }
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::pair(!entry.is_folder, lower_case(entry.name));
  });
  if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {"..", true});
  problem_ = error ? text("This folder cannot be read: {}.", error.message()) : "";
  to_replace_.clear();
  wants_keyboard_ = true;
}

void FileDialog::draw(PanelContext& context, float shape) {
  if (context.requests.browse_for || (!context.lost_file.empty() && !ImGui::IsPopupOpen("files"))) {
    subject_ = context.requests.browse_for.value_or(context.lost_file);
    show(context.requests.browse_for ? Purpose::choose : Purpose::find);
  }
  if (std::exchange(opening_, false)) ImGui::OpenPopup("files");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(em(42), screen.x), std::min(em(32), screen.y)});
  if (!ImGui::BeginPopupModal("files", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
    return;
  }
  const bool opens = reads();
  heading(purpose_ == Purpose::find
              ? text("Where is {} now?", fs::path(subject_).filename().string())
          : opens ? "Open"
                  : text("Save {} (.{})", subject_, join(extensions_, ", .")));
  if (purpose_ == Purpose::find)
    paragraph(text("The scene needs {}, which was not found. Cancel opens the scene without it.",
                   subject_),
              tint::warning);
  const bool is_recent = purpose_ == Purpose::open && draw_recent(context);
  paragraph(folder_.string(), tint::muted);
  bool accepted = draw_entries(context);
  if (option_rows() > 0) options_.draw(context, purpose_ == Purpose::save_movie, shape);
  if (std::exchange(wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  accepted |= ImGui::InputTextWithHint("##name", "A file's name or path", &typed_,
                                       ImGuiInputTextFlags_EnterReturnsTrue);
  name_control(
      context, "dialog.name",
      "Type a file's name in this folder, or any path. Typing a folder's path opens that folder.");
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, problem_.empty() ? tint::muted : tint::warning);
  ImGui::TextUnformatted(
      !problem_.empty()                   ? problem_.c_str()
      : scene::Input{typed_}.is_address() ? "The job's atoms must be those of the latest source."
      : purpose_ == Purpose::open         ? "Ctrl+click to choose a topology and its trajectories."
                                          : "");
  ImGui::PopStyleColor();
  align_right(em(10) + ImGui::GetStyle().ItemSpacing.x);
  const bool cancelled =
      ImGui::Button("Cancel", {em(5), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape);
  name_control(context, "dialog.cancel", "Close this, and change nothing (Esc).");
  ImGui::SameLine();
  accepted |= ImGui::Button(opens                 ? "Open###accept"
                            : to_replace_.empty() ? "Save###accept"
                                                  : "Replace###accept",
                            {em(5), 0});
  name_control(context, "dialog.accept",
               opens ? "Open what is chosen (Enter)." : "Save under this name (Enter).");
  if (cancelled && purpose_ == Purpose::find) context.requests.found_file = "";
  if (cancelled) write_ = nullptr;  // which may keep a simulation alive
  if (cancelled || is_recent || (accepted && accept(context))) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

bool FileDialog::draw_entries(PanelContext& context) {
  std::optional<fs::path> next_folder;
  bool double_clicked = false;
  ImGui::BeginChild(
      "entries", {0, -static_cast<float>(2 + option_rows()) * ImGui::GetFrameHeightWithSpacing()},
      ImGuiChildFlags_Borders);
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      Entry& entry = entries_[i];
      ImGui::PushID(i);
      ImGui::PushStyleColor(ImGuiCol_Text,
                            entry.is_folder ? tint::accent : ImGui::GetColorU32(ImGuiCol_Text));
      const bool clicked =
          list_row(entry.name + (entry.is_folder ? "/" : ""), "", entry.chosen, 0,
                   ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups);
      ImGui::PopStyleColor();
      name_control(context, "dialog.entries." + entry.name, "");
      ImGui::PopID();
      if (!clicked) continue;
      const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
      if (entry.is_folder) {
        if (!twice) next_folder = folder_ / entry.name;
        continue;
      }
      const bool adds = purpose_ == Purpose::open && ImGui::GetIO().KeyCtrl;
      for (Entry& other : entries_) {
        other.chosen = &other == &entry ? !adds || !other.chosen : adds && other.chosen;
      }
      typed_ = purpose_ == Purpose::open ? "" : entry.name;
      wants_keyboard_ = true;
      double_clicked = twice && !adds;
    }
  }
  ImGui::EndChild();
  if (next_folder) enter(*next_folder);
  return double_clicked;
}

bool FileDialog::accept(PanelContext& context) {
  wants_keyboard_ = true;
  const std::string name(trim(typed_));
  const char* home = std::getenv("HOME");
  fs::path path =
      name.starts_with("~/") && home != nullptr ? fs::path(home) / name.substr(2) : folder_ / name;
  std::error_code ignored;
  if (!name.empty() && fs::is_directory(path, ignored)) {
    typed_.clear();
    enter(path);
    return false;
  }
  if (purpose_ == Purpose::open) {
    if (!name.empty())
      context.requests.open = {scene::Input{name}.is_address() ? name : path.string()};
    for (const Entry& entry : entries_) {
      if (name.empty() && entry.chosen) context.requests.open.push_back(folder_ / entry.name);
    }
    return !context.requests.open.empty();
  }
  if (name.empty()) return false;
  if (purpose_ == Purpose::choose)
    context.requests.slow_edits.push_back(Edit::set(subject_, std::vector{path.string()}));
  if (purpose_ == Purpose::find) context.requests.found_file = path;
  if (reads()) return true;
  if (!has_extension(name)) path += "." + extensions_[0];
  if (purpose_ == Purpose::record) {
    problem_ = fs::exists(path, ignored)
                   ? "This file exists, and a recording never replaces a file. Choose a new name."
                   : "";
    if (problem_.empty()) context.set(recorded_ + ".record", path.string());
    return problem_.empty();
  }
  if (fs::exists(path, ignored) && path != to_replace_) {
    to_replace_ = path;
    problem_ = "A file of this name exists. Replace it?";
    return false;
  }
  if (purpose_ == Purpose::save_scene) context.requests.save_scene = path;
  if (option_rows() > 0) context.requests.export_to = path;
  if (purpose_ == Purpose::save_data)
    context.requests.save_data = {path, std::exchange(write_, {})};
  return true;
}

}  // namespace corpuscle::app
