#include "render/render_jobs.hpp"

#include <deque>
#include <future>

#include "io/export/pictures.hpp"
#include "render/offscreen_renderer.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::render {
namespace {

/// Work on finished pictures, which goes on while the next are drawn.
class Backlog {
 public:
  explicit Backlog(size_t most) : most_(most) {}

  /// Waits while the backlog is full. This and finish() throw what earlier work has thrown.
  template <class Work>
  void add(Work work) {
    wait_until(most_ - 1);
    running_.push_back(std::async(std::launch::async, std::move(work)));
  }
  void finish() { wait_until(0); }

 private:
  void wait_until(size_t left) {
    for (; running_.size() > left; running_.pop_front()) running_.front().get();
  }

  size_t most_;
  std::deque<std::future<void>> running_;
};

}  // namespace

void save_images(scene::Scene& scene, const std::vector<ImageRequest>& requests, glm::ivec2 size,
                 const Warn& warn, Communicator& ranks, Progress& progress) {
  for (const ImageRequest& request : requests) scene::spare_inputs(scene, request.path);
  OffscreenRenderer offscreen(scene, mapped(requests, &ImageRequest::frame), size, ranks.size(),
                              warn);
  constexpr size_t most_waiting_pixels = 1 << 25;
  Backlog encoding(std::clamp<size_t>(most_waiting_pixels / size.x / size.y, 1, 16));
  ranks.deal(requests.size(), progress, [&](size_t place) {
    auto file = std::make_unique<io::OutputFile>(requests[place].path);
    offscreen.go_to(place, progress);
    const scene::Camera camera = scene::camera_of(scene.camera());
    io::FileWriter write;
    if (io::names_an_array(file->path())) {
      write = [array = offscreen.project(camera)](io::OutputFile& to) {
        io::write_array(to, array);
      };
    } else {
      write = [image = offscreen.draw(camera, file->path(), progress)](io::OutputFile& to) {
        io::write_png(to, image);
      };
    }
    encoding.add([file = std::move(file), write = std::move(write), &progress] {
      write(*file);
      progress.check();
      file->commit();
    });
    if (place + ranks.size() >= requests.size()) encoding.finish();
  });
}

size_t save_movie(scene::Scene& scene, const std::string& path, glm::ivec2 size, const Warn& warn,
                  Communicator& ranks, Progress& progress) {
  size_t count = 0;
  ranks.together(progress, [&] {
    std::optional<io::MovieFile> movie;
    if (ranks.is_first())
      movie.emplace(path, size, scene.output().number("frame_rate"),
                    scene.output().toggle("transparent"));
    const std::vector<size_t> frames = scene::movie_frames(scene, progress);
    count = frames.size();
    OffscreenRenderer offscreen(scene, frames, size, ranks.size(), warn);
    Backlog encoding(1);
    for (size_t first = 0; first < count; first += ranks.size()) {
      progress.report(first, count);
      Image image;
      if (const size_t own = first + ranks.rank(); own < count) {
        offscreen.go_to(own, progress);
        image = offscreen.draw(scene::movie_camera(scene, own, count), path, progress);
      }
      ranks.funnel(bytes_of<Rgba>(image.pixels), [&](std::string_view pixels) {
        encoding.add([&movie, kept = std::string(pixels)] { movie.value().write(kept); });
      });
    }
    encoding.finish();
    if (movie) movie->commit();
  });
  return count;
}

}  // namespace corpuscle::render
