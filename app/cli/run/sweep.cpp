#include "app/cli/run/sweep.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::app {
namespace {

/// The keys that hold one number, of which the first is the parameter.
std::vector<std::string> numeric_keys(const Json& results) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : results[0].items()) {
    if (value.is_number()) keys.push_back(key);
  }
  return keys;
}

void save_table(const std::string& path, const Json& results) {
  const std::vector<std::string> keys = numeric_keys(results);
  io::OutputFile file(path);
  file.write(join(keys, ",") + "\n");
  for (const Json& result : results) {
    for (const std::string& key : keys)
      file.write(text("{:.12g}{}", result[key].get<double>(), key == keys.back() ? '\n' : ','));
  }
  file.commit();
}

}  // namespace

Parameter sweep_flag() {
  return declare::text("sweep", "",
                       "Run from the start for each value of a parameter, as in p0=3.6,3.8,3.9, "
                       "and tabulate how the runs end. -o saves that table (.csv).");
}

Json run_sweep(const Invocation& invocation, const std::function<void(const Invocation&)>& check,
               const std::function<Json(const Invocation&)>& run) {
  std::vector<std::string> sides = split(*invocation.word("sweep"), '=');
  const std::vector<std::string> values = split(sides.back(), ',');
  if (sides.size() != 2 || !std::ranges::all_of(values, [](const std::string& each) {
        return parse_number(each).has_value();
      })) {
    throw UsageError("--sweep needs a parameter and its numbers, such as p0=3.6,3.8,3.9.");
  }
  std::string& name = sides[0];
  std::ranges::replace(name, '-', '_');
  if (is_one_of(name, "steps sweep") || is_one_of(name, output_flag_names))
    throw UsageError(text("--sweep needs a parameter of the simulation, which {} is not.", name));
  for (const Assignment& each : invocation.given) {
    if (each.name == name || is_one_of(each.name, output_flag_names))
      throw UsageError(text("{} cannot be used with this sweep.", Parameter{each.name}.flag()));
  }
  if (!invocation.output.empty()) {
    io::expect_extension(invocation.output, "csv");
    const io::OutputFile can_be_written(invocation.output);
  }

  std::vector<Invocation> runs(values.size(), invocation);
  for (size_t i = 0; i < runs.size(); ++i) {
    runs[i].output.clear();
    runs[i].given.push_back({name, values[i]});
    check(runs[i]);
  }
  Json results = Json::array();
  for (size_t i = 0; i < runs.size(); ++i) {
    say(text("Running with {} {}.", name, values[i]));
    Json result{{name, 0}};
    result.update(run(runs[i]));
    result[name] = *parse_number(values[i]);
    results.push_back(result);
    if (!invocation.output.empty()) save_table(invocation.output, results);
  }
  return results;
}

std::string describe_sweep(const Json& results) {
  std::string lines;
  for (const std::string& key : numeric_keys(results)) {
    lines += text("{:21} ", key);
    for (const Json& result : results) lines += text("{:>12.5g}", result[key].get<double>());
    lines += '\n';
  }
  return lines;
}

}  // namespace corpuscle::app
