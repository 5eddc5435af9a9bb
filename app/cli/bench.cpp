#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/bench/benchmark.hpp"
#include "app/cli/command.hpp"
#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"

namespace corpuscle::app {
namespace {

std::vector<Benchmark> all_benchmarks() {
  std::vector<Benchmark> all;
  for (const auto group :
       {surface_benchmarks, trajectory_benchmarks, serve_benchmarks, ils_benchmarks,
        gravity_benchmarks, gas_benchmarks, projection_benchmarks, tissue_benchmarks, md_benchmarks,
        analysis_benchmarks})
    std::ranges::move(group(), std::back_inserter(all));
  return all;
}

std::vector<std::string> benchmark_names() {
  return mapped(all_benchmarks(), &Benchmark::name);
}

/// Without names, all but the sizes on a GPU, and on the CPU those that take seconds.
std::vector<Benchmark> chosen_benchmarks(const std::vector<std::string>& names, bool on_cpu) {
  const std::vector<Benchmark> all = all_benchmarks();
  std::vector<Benchmark> chosen;
  if (names.empty()) {
    std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Benchmark& each) {
      return on_cpu ? each.suits_cpu : !each.name.starts_with("sizes-");
    });
  }
  for (const std::string& name : names) {
    const size_t before = chosen.size();
    for (const Benchmark& each : all) {
      if (each.name == name || each.name.starts_with(name + "-")) chosen.push_back(each);
    }
    if (chosen.size() == before) {
      throw UsageError(text("There is no benchmark {}. They are {}.", excerpt(name),
                            join(benchmark_names(), ", ")));
    }
  }
  return chosen;
}

Json run_bench(const Invocation& invocation) {
  const auto backend = invocation.leading_backend();
  Device& device = backend->device();
  const auto benchmarks = chosen_benchmarks(invocation.names, device.is_host());
  scene::Scene scene(*backend, say);
  run_watched("Opening", [&](Progress& progress) {
    scene::open_inputs(scene,
                       {{invocation.word("input").value_or(std::string(scene::default_demo))}},
                       false, progress);
  });
  if (scene.sources().empty()) fail("The input has no source.");

  Json results = Json::array();
  for (const Benchmark& benchmark : benchmarks) {
    device.reset_peak();
    BenchmarkResult measured;
    run_watched(benchmark.name, [&](Progress& progress) {
      measured =
          benchmark.run({*backend, *scene.sources()[0].source->first(), benchmark.size, progress});
    });
    Json result{
        {"name", benchmark.name},
        {"ms", measured.ms},
        {"backend", backend->name()},
        {"device", device.name()},
        {"peak_device_mib",
         static_cast<double>(measured.peak_bytes > 0 ? measured.peak_bytes : device.peak()) /
             (1 << 20)},
        {"accuracy", measured.accuracy},
        {"accuracy_measure", measured.accuracy_measure}};
    for (const auto& [key, value] : measured.details) {
      result[key] = value_to_json(value);
    }
    results.push_back(result);
  }
  return results;
}

std::string describe_bench(const Json& results) {
  std::string table = text("On {}:\n{:14}{:>10}{:>10}  accuracy\n",
                           results[0]["device"].get<std::string>(), "", "ms", "MiB");
  for (const Json& each : results) {
    table += text("{:14}{:10.4f}{:10.0f}  {:.2g} ({})\n", each["name"].get<std::string>(),
                  each["ms"].get<double>(), each["peak_device_mib"].get<double>(),
                  each["accuracy"].get<double>(), each["accuracy_measure"].get<std::string>());
    if (each.contains("summary"))
      table += text("{:14}{}\n", "", each["summary"].get<std::string>());
  }
  return table;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .help =
              "Run benchmarks of the viewer's own code: a group, such as surface or gravity, or a "
              "single one, such as surface-1m.",
          .example = "bench md-32k",
          .arguments = Command::Arguments::names,
          .names = benchmark_names(),
          .flags = {declare::text("input", std::string(scene::default_demo),
                                  "The structure that the molecular benchmarks use. They replicate "
                                  "it to reach each size.")},
          .run = run_bench,
          .describe = describe_bench};
}

}  // namespace corpuscle::app
