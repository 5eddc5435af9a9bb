#include "app/cli/command.hpp"

#include <algorithm>

#include "core/strings.hpp"

namespace corpuscle {

const Value* Invocation::flag(std::string_view name) const {
  const auto found = std::ranges::find(given, name, &Assignment::name);
  return found == given.end() ? nullptr : &found->value;
}

std::optional<std::string> Invocation::word(std::string_view name) const {
  const Value* value = flag(name);
  return value == nullptr ? std::nullopt : std::optional(to_text(*value));
}

void Invocation::expect_extension(std::string_view extensions) const {
  const size_t dot = output.rfind('.');
  if (dot != std::string::npos && is_one_of(lower_case(output.substr(dot + 1)), extensions)) return;
  throw UsageError(text("{}: the output's name must end in .{}.", output,
                        join(split(extensions, ' '), " or .")));
}

}  // namespace corpuscle
