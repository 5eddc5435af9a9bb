#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "pipeline/measurement.hpp"

namespace corpuscle::pipeline {

void TimeSeries::add(const Frame& frame, double value) {
  frames.push_back(static_cast<double>(frame.index));
  times.push_back(frame.time.value_or(NAN));
  values.push_back(value);
}

std::vector<std::string> column_names(std::span<const TimeSeries> all_series) {
  std::vector<std::string> names;
  for (size_t i = 0; i < all_series.size(); ++i) {
    const auto before =
        std::ranges::count(all_series.first(i), all_series[i].name, &TimeSeries::name);
    names.push_back(before == 0 ? all_series[i].name
                                : text("{}_{}", all_series[i].name, before + 1));
  }
  return names;
}

void write_time_series(io::OutputFile& file, std::span<const TimeSeries> all_series) {
  file.write(text("frame,time,{}\n", join(column_names(all_series), ",")));
  std::vector<size_t> rows(all_series.size());
  const auto next_frame = [&](size_t i) {
    return rows[i] < all_series[i].frames.size() ? all_series[i].frames[rows[i]] : HUGE_VAL;
  };
  const auto cell = [](double value) { return std::isfinite(value) ? text("{:.9g}", value) : ""; };
  while (true) {
    double frame = HUGE_VAL;
    for (size_t i = 0; i < all_series.size(); ++i) frame = std::min(frame, next_frame(i));
    if (frame == HUGE_VAL) return;
    double time = NAN;
    std::string cells;
    for (size_t i = 0; i < all_series.size(); ++i) {
      cells += ',';
      if (next_frame(i) != frame) continue;
      time = all_series[i].times[rows[i]];
      cells += cell(all_series[i].values[rows[i]++]);
    }
    file.write(text("{:.0f},{}{}\n", frame, cell(time), cells));
  }
}

}  // namespace corpuscle::pipeline
