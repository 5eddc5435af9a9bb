#include "app/cli/command.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/backends.hpp"
#include "app/cli/terminal.hpp"

namespace corpuscle::app {

Json value_to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

const Value* Invocation::flag(std::string_view name) const {
  const auto* found = find_by(given, &Assignment::name, name);
  return found == nullptr ? nullptr : &found->value;
}

std::optional<std::string> Invocation::word(std::string_view name) const {
  const Value* value = flag(name);
  return value == nullptr ? std::nullopt : std::optional(to_text(*value));
}

std::unique_ptr<Backend> Invocation::leading_backend() const {
  auto opened = start_backend(backend, say);
  opened->spread_over(*ranks);
  return opened;
}

std::unique_ptr<Backend> Invocation::agreed_backend() const {
  auto opened = start_backend(backend, say);
  if (ranks->size() > 1 &&
      std::ranges::count(ranks->gather_bytes(opened->name()), opened->name()) < ranks->size())
    fail("Only some ranks have a GPU. Give --backend cuda to see why, or --backend cpu.");
  return opened;
}

}  // namespace corpuscle::app
