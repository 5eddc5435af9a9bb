// Streams the whole window to a page, through the real server, while a large trajectory plays.
#include <algorithm>
#include <future>

#include "app/bench/remote_user.hpp"
#include "app/bench/tiled_trajectory.hpp"
#include "app/serve/browser_window.hpp"
#include "app/serve/server.hpp"
#include "app/window/viewer.hpp"

namespace corpuscle::app {
namespace {

constexpr double playing_speed = 30;
constexpr double settling_ms = 2000;
constexpr double phase_ms = 5000;

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<size_t>(share * static_cast<double>(values.size() - 1)));
}

/// Of the colours, as a share of their range.
double rms_difference(const Image& a, const Image& b) {
  if (a.pixels.size() != b.pixels.size()) fail("The page's picture has the wrong size.");
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    const vec3 difference = unpack_colour(a.pixels[i]) - unpack_colour(b.pixels[i]);
    sum += glm::dot(difference, difference) / 3;
  }
  return std::sqrt(sum / static_cast<double>(a.pixels.size()));
}

double covered_share(const Image& picture) {
  const Rgba background = picture.at(picture.width - 1, picture.height / 2);
  size_t covered = 0;
  for (int x = picture.width / 4; x < picture.width; ++x)
    covered += picture.at(x, picture.height / 2) != background ? 1 : 0;
  return static_cast<double>(covered) / picture.width;
}

/// The window's side, which runs on the calling thread while the user acts on another.
class ServedScene {
 public:
  ServedScene(scene::Scene& scene, Progress& progress) : scene_(scene), progress_(progress) {}

  RemoteUser new_user(LinkModel link) const { return {server_->port(), server_->token(), link}; }
  /// With `draws` false, the window only sends what the page lacks of its last frame.
  template <class Act>
  auto run_beside(bool draws, const Act& act) {
    auto done = std::async(std::launch::async, act);
    try {
      while (done.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        progress_.check();
        draws ? viewer_.tick() : window_.wait_for_events(1);
      }
    } catch (...) {
      server_.reset();  // which ends the user's wait
      throw;
    }
    return done.get();
  }
  double frame() const { return static_cast<double>(scene_.current_frame()); }
  Image last_frame() const {
    if (const auto all = notices_.current(); contains(all, Notice::Kind::error, &Notice::kind))
      fail("{}", find_by(all, &Notice::kind, Notice::Kind::error)->message);
    Image image;
    window_.read_frame(image);
    return image;
  }

 private:
  scene::Scene& scene_;
  Progress& progress_;
  serve::Inbox inbox_;
  serve::SavedFiles saved_files_;
  std::optional<serve::Server> server_{std::in_place, inbox_, saved_files_,
                                       serve::ServerOptions{0}};
  serve::BrowserWindow window_{inbox_, saved_files_, {}};
  mutable Notices notices_;
  Viewer viewer_{window_, scene_, notices_, {.state_folder = ""}};
};

BenchmarkResult measure_stream(LinkModel link, const Trial& trial) {
  const TiledTrajectory stored(tiles_of_a_million, trial.backend, trial.progress);
  scene::Scene scene(trial.backend, ignore_warning);
  stored.add_to(scene, "surface", 640, trial.progress);
  scene.apply(Edit::set("timeline.speed", playing_speed));
  scene.apply(Edit::set("camera.rotation", std::vector<double>{20, 30, 0}));
  ServedScene served(scene, trial.progress);
  RemoteUser user = served.new_user(link);
  const auto watch = [&](double ms, bool drags) {
    return served.run_beside(true, [&] { return user.watch(ms, drags); });
  };
  while (served.frame() < 10) watch(settling_ms, false);

  const double first_frame = served.frame();
  const Stopwatch playing;
  const RemoteUser::Measured played = watch(phase_ms, false);
  const double frames_per_second = 1000 * (served.frame() - first_frame) / playing.ms();
  const double resting_ms = served.run_beside(false, [&] { return user.await_exact(); });
  if (rms_difference(user.canvas(), served.last_frame()) != 0)
    fail("The page's picture at rest is not the window's.");
  const double moving_error = rms_difference(user.moving_canvas(), user.canvas());
  if (covered_share(user.canvas()) < 0.2) fail("The page shows no surface.");

  const Value rotation = scene.camera()["rotation"];
  const RemoteUser::Measured dragged = watch(2 * phase_ms, true);
  if (scene.camera()["rotation"] == rotation) fail("The page's drag did not turn the scene.");
  const std::vector<double>& lags = dragged.lags_ms;
  const auto middle = lags.begin() + std::ssize(lags) / 2;
  return {
      percentile(lags, 0.5),
      moving_error,
      "RMS error of a moving picture, which is 0 at rest",
      {{"frames_per_second", frames_per_second},
       {"pictures_per_second", played.pictures_per_second},
       {"mbit_per_second", played.mbit_per_second},
       {"dragging_pictures_per_second", dragged.pictures_per_second},
       {"dragging_mbit_per_second", dragged.mbit_per_second},
       {"p99_lag_ms", percentile(lags, 0.99)},
       {"longest_lag_ms", percentile(lags, 1)},
       {"first_half_lag_ms", percentile({lags.begin(), middle}, 0.5)},
       {"second_half_lag_ms", percentile({middle, lags.end()}, 0.5)},
       {"resting_ms", resting_ms},
       {"summary", text("That is the median lag, and the longest is {:.0f} ms. Playback gives "
                        "{:.1f} pictures a second in {:.1f} Mbit/s.",
                        percentile(lags, 1), played.pictures_per_second, played.mbit_per_second)}}};
}

}  // namespace

std::vector<Benchmark> serve_benchmarks() {
  return {{"serve", false, std::bind_front(measure_stream, LinkModel())},
          {"serve-slow", false, std::bind_front(measure_stream, LinkModel{5, 100})}};
}

}  // namespace corpuscle::app
