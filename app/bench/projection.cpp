#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "app/bench/benchmark.hpp"
#include "compute/random.hpp"
#include "render/projection/kernel_profile.hpp"
#include "render/projection/projector.hpp"

namespace corpuscle::app {
namespace {

/// Of mass 1 and scale length 1, in no order, with the smoothing lengths of SPH with η = 1.2.
Projection smoothed_plummer_sphere(size_t count) {
  std::vector<vec3> positions(count);
  std::vector<float> lengths(count);
  const double mass = 1 / static_cast<double>(count);
#pragma omp parallel for
  for (size_t i = 0; i < count; ++i) {
    Random random(1, 0, i);
    const double radius = 1 / std::sqrt(std::pow(random.uniform(), -2.0 / 3) - 1);
    const double density = 3 / (4 * std::numbers::pi) * std::pow(1 + radius * radius, -2.5);
    positions[i] = radius * random.direction();
    lengths[i] = static_cast<float>(1.2 * std::cbrt(mass / density));
  }
  const Array<float> smoothing_lengths(std::move(lengths));
  return {.chosen = Array(indices_below(count)),
          .positions = Array(std::move(positions)),
          .masses = Array(std::vector(count, static_cast<float>(mass))),
          .other_lengths = smoothing_lengths,
          .palette = palette_named("magma")};
}

/// Within a centred rectangle that reaches so far each way.
double plummer_mass_within(dvec2 half) {
  const dvec2 root = glm::sqrt(1.0 + half * half);
  return 2 / std::numbers::pi *
         (half.x / root.x * std::atan(half.y / root.x) +
          half.y / root.y * std::atan(half.x / root.y));
}

/// The root mean square of the pixels' relative errors against a direct sum over the particles, at
/// the middles of some pixels along the picture's diagonal.
double pixel_error(const Projection& sphere, const std::vector<float>& values, glm::ivec2 image,
                   double pixel) {
  constexpr int samples = 60;
  const std::span<const vec3> positions = sphere.positions.host();
  const std::span<const float> lengths = sphere.other_lengths.host();
  double squares = 0;
#pragma omp parallel for reduction(+ : squares)
  for (int k = 0; k < samples; ++k) {
    const glm::ivec2 place = image * (2 * k + 1) / (2 * samples);
    const vec2 point = (dvec2(place) + 0.5 - dvec2(image) / 2.0) * pixel;
    double sum = 0;
    for (size_t i = 0; i < positions.size(); ++i) {
      const vec2 offset = vec2(positions[i]) - point;
      const float reach_squared = 4 * lengths[i] * lengths[i];
      if (const float squared = glm::dot(offset, offset); squared < reach_squared)
        sum += render::KernelProfile().at(squared / reach_squared) / reach_squared;
    }
    const double found = values[size_t{1} * place.y * image.x + place.x];
    squares += std::pow(found * static_cast<double>(positions.size()) / sum - 1, 2);
  }
  return std::sqrt(squares / samples);
}

BenchmarkResult measure_projection(const Trial& trial) {
  const Projection sphere = smoothed_plummer_sphere(trial.size);
  scene::View view{{.orthographic = true}, {}, {1920, 1080}};
  const auto projector = trial.backend.make<render::Projector>();
  const auto ms_at = [&](double height) {
    view.camera.distance *= height / (2 * view.camera.half_height());
    return median_ms([&] { projector->project(sphere, view); }, trial.progress);
  };
  const double near_ms = ms_at(0.6);
  const double far_ms = ms_at(60);
  const double height = 6;  // scale lengths, which show over nine tenths of the mass
  const double ms = ms_at(height);
  std::vector<Rgba> colours;
  const double colouring_ms =
      median_ms([&] { projector->colour(render::scale_for(sphere, *projector).value(), colours); },
                trial.progress);

  const std::vector<float> values = projector->values();
  const double pixel = height / view.image.y;
  const double mass = std::accumulate(values.begin(), values.end(), 0.0) * pixel * pixel;
  return {ms,
          std::abs(mass / plummer_mass_within(dvec2(view.image) * (pixel / 2)) - 1),
          "relative error of the mass in view, against Plummer's closed form",
          {{"particles", trial.size},
           {"rms_pixel_error", pixel_error(sphere, values, view.image, pixel)},
           {"colouring_ms", colouring_ms},
           {"ten_times_nearer_ms", near_ms},
           {"ten_times_farther_ms", far_ms}}};
}

}  // namespace

std::vector<Benchmark> projection_benchmarks() {
  return with_sizes({{"projection-16m", false, measure_projection, 1 << 24}}, "projection",
                    {1 << 16, 1 << 20});
}

}  // namespace corpuscle::app
