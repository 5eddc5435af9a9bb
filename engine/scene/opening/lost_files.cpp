#include "scene/opening/lost_files.hpp"

#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "io/stream/input_file.hpp"
#include "scene/registry.hpp"

namespace corpuscle::scene {
namespace {

namespace fs = std::filesystem;

struct Mention {
  Edit* edit;
  Assignment* setting;
  std::string* path;
};

bool exists(const std::string& path) {
  std::error_code unknown;  // then opening it says why
  return path.starts_with(io::built_in_prefix) || fs::exists(path, unknown) || unknown;
}

std::vector<Mention> lost_files(Edits& edits) {
  std::vector<Mention> mentions;
  for (Edit& edit : edits) {
    if (edit.action != Edit::Action::add) continue;
    const Settings declared(parameters_of(edit.target, edit.kind));
    for (Assignment& setting : edit.values) {
      for (std::string* path : declared.parameter(setting.name).paths_in(setting.value)) {
        if (!exists(*path)) mentions.push_back({&edit, &setting, path});
      }
    }
  }
  return mentions;
}

void drop_source(Edits& edits, const Edit* dropped) {
  const auto place = std::count_if<const Edit*>(
      edits.data(), dropped, [](const Edit& edit) { return edit.target == "sources"; });
  edits.erase(edits.begin() + (dropped - edits.data()));
  const auto source_of = [](const Edit& layer) {
    const auto* found = find_by(layer.values, &Assignment::name, "source");
    return found == nullptr ? 0 : std::get<int64_t>(found->value);
  };
  std::erase_if(edits, [&](const Edit& edit) {
    return is_one_of(edit.target, "modifiers layers") && source_of(edit) == place;
  });
  for (Edit& edit : edits) {
    if (is_one_of(edit.target, "modifiers layers") && source_of(edit) > place)
      --std::get<int64_t>(std::ranges::find(edit.values, "source", &Assignment::name)->value);
  }
}

}  // namespace

std::optional<std::string> first_lost_file(Edits edits) {
  const std::vector<Mention> mentions = lost_files(edits);
  return mentions.empty() ? std::nullopt : std::optional(*mentions[0].path);
}

void relocate(Edits& edits, const std::string& lost, const std::string& found) {
  for (const Mention& each : lost_files(edits)) {
    const std::string moved =
        (fs::path(found).parent_path() /
         fs::path(*each.path).lexically_relative(fs::path(lost).parent_path()))
            .lexically_normal();
    if (*each.path == lost || exists(moved)) *each.path = *each.path == lost ? found : moved;
  }
}

void do_without(Edits& edits, const std::string& lost) {
  const std::vector<Mention> mentions = lost_files(edits);
  const auto found =
      std::ranges::find(mentions, lost, [](const Mention& each) { return *each.path; });
  if (found == mentions.end()) return;
  if (is_one_of(found->setting->name, "files input resume")) return drop_source(edits, found->edit);
  std::vector<Assignment>& values = found->edit->values;
  values.erase(values.begin() + (found->setting - values.data()));
}

}  // namespace corpuscle::scene
