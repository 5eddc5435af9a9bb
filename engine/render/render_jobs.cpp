#include "render/render_jobs.hpp"

#include "io/export/pictures.hpp"
#include "render/offscreen_renderer.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::render {

void save_images(scene::Scene& scene, const std::vector<ImageRequest>& requests, glm::ivec2 size,
                 const Warn& warn, Communicator& ranks, Progress& progress) {
  for (const ImageRequest& request : requests) scene::spare_inputs(scene, request.path);
  OffscreenRenderer offscreen(scene, mapped(requests, &ImageRequest::frame), size, ranks.size(),
                              warn);
  ranks.deal(requests.size(), progress, [&](size_t place) {
    io::OutputFile file(requests[place].path);
    offscreen.go_to(place, progress);
    io::write_png(file, offscreen.draw(scene::camera_of(scene.camera()), file.path(), progress));
    progress.check();
    file.commit();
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
    for (size_t first = 0; first < count; first += ranks.size()) {
      progress.report(first, count);
      Image image;
      if (const size_t own = first + ranks.rank(); own < count) {
        offscreen.go_to(own, progress);
        image = offscreen.draw(scene::movie_camera(scene, own, count), path, progress);
      }
      ranks.funnel(bytes_of<Rgba>(image.pixels),
                   [&](std::string_view pixels) { movie.value().write(pixels); });
    }
    if (movie) movie->commit();
  });
  return count;
}

}  // namespace corpuscle::render
