// A public header, which names only standard types. Failures throw std::runtime_error.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "corpuscle/particles.hpp"

namespace corpuscle::engine {

enum class Backend { automatic, cuda, cpu };

/// QuickSurf: the surface is a level of a sum of Gaussians, one for each particle.
struct SurfaceOptions {
  double radius_scale = 1;  ///< a Gaussian's standard deviation, in radii of its particle
  double isovalue = 0.5;    ///< the level, where a lone particle's density is 1 at its centre
  double spacing = 1;       ///< between grid points
};

/// A closed mesh. It is empty if the density reaches the isovalue at no grid point.
struct Surface {
  std::vector<Vector> vertices;
  std::vector<Vector> normals;                          ///< outward, one for each vertex
  std::vector<std::array<std::uint32_t, 3>> triangles;  ///< anticlockwise from outside
  double area = 0;                                      ///< with the walls of cavities
  double volume = 0;                                    ///< without cavities
};

/// Keeps its device and its scratch memory from one build to the next. Only one thread may use it
/// at a time.
class SurfaceBuilder {
 public:
  /// Where there is no GPU to use, `cuda` throws, and `automatic` takes the CPU and says why.
  explicit SurfaceBuilder(Backend backend = Backend::automatic, const Warn& warn = {});
  SurfaceBuilder(SurfaceBuilder&&) noexcept;
  SurfaceBuilder& operator=(SurfaceBuilder&&) noexcept;
  ~SurfaceBuilder();

  /// The back end in use: `cuda` or `cpu`.
  Backend backend() const;
  Surface build(const Particles& particles, const SurfaceOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Saves the mesh as .obj, .ply, .stl or .glb, by the extension. The file appears whole or not at
/// all.
void save(const Surface& surface, const std::string& path);

}  // namespace corpuscle::engine
