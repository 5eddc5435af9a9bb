#include "support/window_report.hpp"

#include <thread>

#include "base/stopwatch.hpp"

namespace corpuscle::test {

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch watch; watch.ms() < 300'000;
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (condition()) return true;
  }
  return false;
}

Report ReportingWindow::report() const {
  return Report::parse(own_.read("report.json"), nullptr, false);
}

Report ReportingWindow::until(const std::string& what,
                              const std::function<bool(Report&)>& condition) const {
  Report latest;
  std::string parsed;
  bool is_met = false;
  eventually([&] {
    if (std::string now = own_.read("report.json"); now != parsed)
      latest = Report::parse(parsed = std::move(now), nullptr, false);
    is_met = latest.is_object() && condition(latest);
    return is_met || program_->has_ended();
  });
  if (is_met) return latest;
  if (latest.is_object()) latest.erase("controls");
  FAIL("The window " << (program_->has_ended() ? "ended before it" : "never") << " showed that "
                     << what << ".\n"
                     << latest.dump() << "\n"
                     << program_->err());
  return latest;
}

Report ReportingWindow::settle() const {
  return until("it has settled", [](Report& now) { return now["settled"] == true; });
}

glm::ivec2 ReportingWindow::place(const std::string& control, glm::vec2 fraction) const {
  const auto box = until("it has the control " + control,
                         [&](Report& now) {
                           return now["controls"].contains(control);
                         })["controls"][control]["box"]
                       .get<std::array<float, 4>>();
  return glm::mix(glm::vec2(box[0], box[1]), glm::vec2(box[2], box[3]), fraction);
}

double difference(const Image& a, const Image& b) {
  REQUIRE((a.width == b.width && a.height == b.height));
  size_t differing = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    differing +=
        glm::distance(unpack_colour(a.pixels[i]), unpack_colour(b.pixels[i])) > 0.05 ? 1 : 0;
  }
  return static_cast<double>(differing) / static_cast<double>(a.pixels.size());
}

}  // namespace corpuscle::test
