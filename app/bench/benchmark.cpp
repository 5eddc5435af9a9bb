#include "app/bench/benchmark.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/stopwatch.hpp"

namespace corpuscle::app {

std::vector<Benchmark> with_sizes(std::vector<Benchmark> all, std::string_view method,
                                  std::initializer_list<int64_t> sizes) {
  for (const int64_t size : sizes)
    all.push_back({text("sizes-{}-{}", method, size), false, all[0].run, size});
  return all;
}

double median_ms(const std::function<void()>& work, Progress& progress) {
  constexpr double warm_up_ms = 300;  // an idle GPU takes a moment to raise its clock
  constexpr double measuring_ms = 1000;
  constexpr size_t fewest_repetitions = 5;
  work();
  for (const Stopwatch warming; warming.ms() < warm_up_ms;) work();

  std::vector<double> times;
  for (const Stopwatch whole; times.size() < fewest_repetitions || whole.ms() < measuring_ms;) {
    progress.report(std::min(whole.ms() / measuring_ms, 1.0));
    const Stopwatch one;
    work();
    times.push_back(one.ms());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace corpuscle::app
