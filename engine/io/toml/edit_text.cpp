#include "io/toml/edit_text.hpp"

#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "io/toml/toml_values.hpp"

namespace corpuscle::io {
namespace {

constexpr std::array<std::string_view, 6> action_names{"set",   "add",    "remove",
                                                       "clear", "stroke", "move"};

}  // namespace

std::string edit_to_text(const Edit& edit) {
  std::vector<std::string> values;
  values.reserve(edit.values.size());
  for (const auto& [name, value] : edit.values) {
    values.push_back(text("{} = {}", value_to_toml(name), value_to_toml(value)));
  }
  return text("{} = {{ target = {}, kind = {}, values = {{ {} }} }}",
              action_names[static_cast<size_t>(edit.action)], value_to_toml(edit.target),
              value_to_toml(edit.kind), join(values, ", "));
}

Edit edit_from_text(std::string_view line) {
  const toml::table root = parse_toml(line, "an edit");
  for (size_t action = 0; action < action_names.size(); ++action) {
    const auto body = root[action_names[action]];
    if (!body["values"].is_table()) continue;
    Edit edit{static_cast<Edit::Action>(action), body["target"].value_or(""),
              body["kind"].value_or("")};
    for (const auto& [key, node] : *body["values"].as_table()) {
      edit.values.push_back({std::string(key.str()), from_toml(node, key.str())});
    }
    return edit;
  }
  fail("{} is not an edit.", excerpt(line));
}

}  // namespace corpuscle::io
