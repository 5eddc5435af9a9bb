#include "base/error.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::pipeline {
namespace {

std::string_view label_of(std::string_view entry) {
  return trim(entry.substr(0, entry.rfind('=')));
}

}  // namespace

LabelledValues labelled_values(const Settings& settings, std::string_view name, Control control) {
  LabelledValues values;
  if (!settings.has(name)) return values;
  for (const std::string& entry : settings.words(name)) {
    const size_t equals = entry.rfind('=');
    if (equals == std::string::npos)
      fail("Write each of the {} as LABEL=VALUE, and not as {}.", name, excerpt(entry));
    const Parameter each{.name = text("In {}, {}", name, excerpt(label_of(entry))),
                         .control = control,
                         .allowed = {0, 1e9}};
    values[std::string(label_of(entry))] = each.checked(entry.substr(equals + 1));
  }
  return values;
}

Value with_labelled_value(const Settings& settings, std::string_view name, const std::string& label,
                          const std::string& value) {
  std::vector<std::string> entries = settings.words(name);
  std::erase_if(entries, [&](const std::string& entry) { return label_of(entry) == label; });
  entries.push_back(text("{}={}", label, value));
  return entries;
}

TextColumn type_labels(const Frame& frame) {
  if (const TextColumn* types = molecule::find_text(frame, "type")) return *types;
  TextColumn types;
  for (const double number : molecule::find_numbers(frame, "type"))
    types.push_back(text("{}", number));
  return types;
}

std::vector<float> radii_by_type(const Frame& frame, const LabelledValues& radii) {
  const std::span<const float> own = frame.column("radius")->values.host();
  std::vector<float> result(own.begin(), own.end());
  for (const TextColumn& column : {frame.topology->labels("element"), type_labels(frame)}) {
    std::vector<const Value*> given;
    for (const std::string& label : column.labels())
      given.push_back(radii.contains(label) ? &radii.at(label) : nullptr);
    for (size_t i = 0; i < result.size(); ++i) {
      if (const Value* radius = given[column.codes()[i]])
        result[i] = static_cast<float>(std::get<double>(*radius));
    }
  }
  return result;
}

}  // namespace corpuscle::pipeline
