#include "app/cli/run/sweep.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::app {
namespace {

constexpr size_t most_runs = 10'000;

/// One parameter of a sweep, with its values as a flag would give them.
struct SweptParameter {
  std::string name;
  std::vector<std::string> values;
};

[[noreturn]] void refuse_long_sweep() {
  throw UsageError(text("--sweep would take over {} runs. Give fewer values, or a longer step.",
                        with_commas(most_runs)));
}

/// The values of A:B:STEP, with B if a step lands on it.
std::vector<std::string> values_in_range(const std::string& range, double first, double last,
                                         double step) {
  const double steps = (last - first) / step;
  if (step == 0 || steps < 0) {
    throw UsageError(
        text("--sweep: the step of {} does not lead from {} to {}. Write A:B:STEP, "
             "such as 3.6:3.9:0.1.",
             range, first, last));
  }
  if (!(steps < most_runs)) refuse_long_sweep();
  // Rounding to 14 digits of the ends makes 0.3 of 0.1 + 0.2, and 0 of -0.3 + 3 * 0.1.
  const double size = std::max({std::abs(first), std::abs(last), 1e-200});
  const double grain = std::pow(10, std::floor(std::log10(size)) - 13);
  if (std::abs(step) < 10 * grain)
    throw UsageError(text("--sweep: the step of {} is too fine. List the values instead.", range));
  return mapped(indices_below(static_cast<size_t>(steps + 1e-6) + 1), [&](uint32_t k) {
    return text("{:.14g}", std::round((first + k * step) / grain) * grain + 0.0);
  });
}

SweptParameter swept_parameter(const std::string& word) {
  const auto refusal = [] {
    return UsageError(
        "--sweep needs a parameter and its numbers, such as p0=3.6,3.8,3.9, or a range, such as "
        "p0=3.6:3.9:0.1. Give --sweep again for a second parameter.");
  };
  const std::vector<std::string> sides = split(word, '=');
  if (sides.size() != 2) throw refusal();
  SweptParameter swept{sides[0]};
  std::ranges::replace(swept.name, '-', '_');
  if (is_one_of(swept.name, "steps sweep") || is_one_of(swept.name, output_flag_names)) {
    throw UsageError(
        text("--sweep needs a parameter of the simulation, which {} is not.", swept.name));
  }
  for (const std::string& item : split(sides[1], ',')) {
    const std::vector<double> numbers = mapped(split(item, ':'), [&](const std::string& each) {
      const std::optional<double> number = parse_number(each);
      if (!number) throw refusal();
      return *number;
    });
    if (numbers.size() != 1 && numbers.size() != 3) throw refusal();
    std::ranges::copy(numbers.size() == 1
                          ? std::vector{item}
                          : values_in_range(item, numbers[0], numbers[1], numbers[2]),
                      std::back_inserter(swept.values));
  }
  if (swept.values.empty()) throw refusal();
  return swept;
}

/// Every combination of the values. The last parameter changes fastest.
std::vector<std::vector<Assignment>> points_of(const Invocation& invocation) {
  std::vector<std::vector<Assignment>> points(1);
  for (const Assignment& flag : invocation.given) {
    if (flag.name != "sweep") continue;
    const SweptParameter swept = swept_parameter(to_text(flag.value));
    if (invocation.flag(swept.name) != nullptr)
      throw UsageError(text("{} cannot be used with this sweep.", Parameter{swept.name}.flag()));
    if (contains(points[0], swept.name, &Assignment::name))
      throw UsageError(text("--sweep names {} twice. Give all its values in one.", swept.name));
    if (points.size() * swept.values.size() > most_runs) refuse_long_sweep();
    for (const std::vector<Assignment>& earlier : std::exchange(points, {})) {
      for (const std::string& value : swept.values)
        points.emplace_back(earlier).push_back({swept.name, value});
    }
  }
  return points;
}

/// For log.csv, a name such as log_p0_3.6_v0_0.1.csv.
std::string log_of_point(const std::string& log, const std::vector<Assignment>& point) {
  std::filesystem::path path = log;
  std::string name = path.stem();
  for (const Assignment& each : point) name += text("_{}_{}", each.name, to_text(each.value));
  return path.replace_filename(name + path.extension().string());
}

Invocation run_at(const Invocation& sweep, const std::vector<Assignment>& point) {
  Invocation one = sweep;
  one.output.clear();
  for (Assignment& each : one.given) {
    if (each.name == "log" && !to_text(each.value).empty())
      each.value = log_of_point(to_text(each.value), point);
  }
  one.given.insert(one.given.end(), point.begin(), point.end());
  return one;
}

/// The keys that hold one number in any run. The swept parameters come first.
std::vector<std::string> numeric_keys(const Json& results) {
  std::vector<std::string> keys;
  for (const Json& result : results) {
    for (const auto& [key, value] : result.items()) {
      if (value.is_number() && !contains(keys, key)) keys.push_back(key);
    }
  }
  return keys;
}

/// A cell of the sweep's table. It is empty if this run lacks that number.
std::string cell_of(const Json& result, const std::string& key, int digits) {
  const auto found = result.find(key);
  return found != result.end() && found->is_number() ? text("{:.{}g}", found->get<double>(), digits)
                                                     : "";
}

void save_table(const std::string& path, const Json& results) {
  const std::vector<std::string> keys = numeric_keys(results);
  io::OutputFile file(path);
  file.write(join(keys, ",") + "\n");
  for (const Json& result : results) {
    const auto cells =
        mapped(keys, [&](const std::string& key) { return cell_of(result, key, 12); });
    file.write(join(cells, ",") + "\n");
  }
  file.commit();
}

}  // namespace

Parameter sweep_flag() {
  return declare::text(
      "sweep", "",
      "Run once for each value of a parameter, as in p0=3.6,3.8,3.9 or p0=3.6:3.9:0.1, and "
      "tabulate the final observables. Give it twice to run every combination of two parameters. "
      "-o saves the table (.csv), and --log saves a log for each run.");
}

Json run_sweep(const Invocation& invocation, const std::function<void(const Invocation&)>& check,
               const std::function<Json(const Invocation&)>& run) {
  const std::vector<std::vector<Assignment>> points = points_of(invocation);
  for (const Assignment& each : invocation.given) {
    if (is_one_of(each.name, output_flag_names) && !is_one_of(each.name, "log log_every"))
      throw UsageError(text("{} cannot be used with this sweep.", Parameter{each.name}.flag()));
  }
  if (!invocation.output.empty()) {
    io::expect_extension(invocation.output, "csv");
    const io::OutputFile can_be_written(invocation.output);
  }
  if (const std::string log = invocation.word("log").value_or(""); !log.empty())
    io::expect_extension(log, "csv");
  std::set<std::string> logs;
  for (const std::vector<Assignment>& point : points) {
    const Invocation one = run_at(invocation, point);
    check(one);
    const std::string log = one.word("log").value_or("");
    if (log.empty()) continue;
    if (io::is_same_path(log, invocation.output))
      throw UsageError(text("-o and --log need different files, and both would write {}.", log));
    if (!logs.insert(log).second)
      throw UsageError(text("Two runs would write {}. Give each value of --sweep once.", log));
  }

  Json results = Json::array();
  for (const std::vector<Assignment>& point : points) {
    Json swept;
    std::vector<std::string> said;
    for (const auto& [name, value] : point) {
      swept[name] = parse_number(to_text(value)).value();
      said.push_back(text("{} {}", name, to_text(value)));
    }
    say(text("Running with {}.", join(said, " and ")));
    // The swept values stand first, and as they were given.
    Json result = swept;
    result.update(run(run_at(invocation, point)));
    result.update(swept);
    results.push_back(result);
    if (!invocation.output.empty()) save_table(invocation.output, results);
  }
  return results;
}

std::string describe_sweep(const Json& results) {
  constexpr size_t runs_across = 8;
  const std::vector<std::string> keys = numeric_keys(results);
  std::string lines;
  for (size_t first = 0; first < results.size(); first += runs_across) {
    if (first > 0) lines += '\n';
    for (const std::string& key : keys) {
      lines += text("{:21} ", key);
      for (size_t k = first; k < std::min(first + runs_across, results.size()); ++k)
        lines += text("{:>12}", cell_of(results[k], key, 5));
      lines += '\n';
    }
  }
  return lines;
}

}  // namespace corpuscle::app
