// A tissue in a back end's memory. No result depends on how the cells happen to be sorted there.
#pragma once

#include <memory>
#include <numbers>
#include <span>
#include <vector>

#include "base/progress.hpp"
#include "compute/fire.hpp"
#include "data/frame.hpp"
#include "tissue/mechanics.hpp"
#include "tissue/tissue_box.hpp"

namespace corpuscle::tissue {

/// What a checkpoint keeps of a cell. In three dimensions, a volume takes the place of each area,
/// and a surface that of each perimeter.
struct CellState {
  int64_t id = 0;
  glm::vec<2, int64_t> travel{0};  ///< unwrapped and without shear, in the parts that a Spot counts
  Spot spot{};
  vec2 velocity{0};  ///< The velocity of the FIRE minimiser.
  float heading = 0;
  /// The cell's own targets, which count where the parameters give none.
  float area0 = 1;
  float perimeter0 = 0;
  float v0 = 0;
  uint16_t type = 0;
  bool is_pinned = false;
  bool is_held = false;  ///< by the brush
  /// The z components of the spot, the travel and the velocity, and the sine of the elevation.
  uint32_t spot_z = 0;
  int64_t travel_z = 0;
  float velocity_z = 0;
  float rise = 0;
  vec3 origin{0};         ///< How far it had travelled at the latest origin of time.
  uint32_t is_dying = 0;  ///< It shrinks until it can be removed from a mesh of vertices.

  CORPUSCLE_HD Site site() const { return {spot.x, spot.y, spot_z}; }
  CORPUSCLE_HD void place_at(Site site) {
    spot = {site.x, site.y};
    spot_z = site.z;
  }
  /// It counts the way there as travel.
  CORPUSCLE_HD void move_to(Site next, const ShearedTorus& torus) {
    const ivec3 moved = torus.offset(site(), next);
    travel += glm::vec<2, int64_t>(moved.x, moved.y);
    travel_z += moved.z;
    place_at(next);
  }
  CORPUSCLE_HD Parts whole_travel() const { return {travel, travel_z}; }
  CORPUSCLE_HD vec3 polarity() const {
    return {sqrtf(fmaxf(1 - rise * rise, 0)) * vec2(cosf(heading), sinf(heading)), rise};
  }
  CORPUSCLE_HD void point_along(vec3 way) {
    heading = atan2f(way.y, way.x);
    rise = way.z / glm::length(way);
  }
};

/// The corners of the vertex model's cells. Three half-edges leave each vertex, anticlockwise, and
/// those of vertex v are 3v, 3v + 1 and 3v + 2.
struct VertexMesh {
  std::vector<Spot> spots;
  std::vector<vec2> velocities;       ///< of the FIRE minimiser
  std::vector<uint32_t> twins;        ///< For each half-edge, the one that comes back.
  std::vector<uint32_t> owners;       ///< For each half-edge, the cell on its left.
  std::vector<uint32_t> first_edges;  ///< For each cell, a half-edge that it owns.
};

struct Tissue {
  std::vector<CellState> cells;
  TissueBox box;
  VertexMesh mesh;  ///< It is empty in the Voronoi model.
};

enum class Dynamics { active, brownian, fire };

/// The radius of cells with free edges, in their spacings. It leaves few gaps within a tissue.
constexpr double usual_cell_radius = 0.8;

struct Params {
  double ka = 1;
  double kp = 1;
  size_t types = 1;
  std::vector<double> tensions{0};  ///< for each pair of types
  /// For each type, or empty for each cell's own.
  std::vector<double> area0;
  std::vector<double> p0;
  std::vector<double> v0;
  /// During a ramp, each target shape index is (1 - ramp) p0 + ramp ramp_p0.
  double ramp_p0 = 0;
  double ramp = 0;

  Dynamics dynamics = Dynamics::active;
  double dt = 0.01;
  double mobility = 1;
  double dr = 1;
  double temperature = 0;
  double tolerance = 0;  ///< the force under which FIRE rests
  uint64_t seed = 1;

  /// The rates at which a heading turns toward its cell's velocity, and toward its neighbours'.
  double self_alignment = 0;
  double vicsek_alignment = 0;
  double radius = 0;        ///< Each cell ends this far from its point, or 0 for no limit.
  double edge_tension = 0;  ///< The line tension of free edges.
  double t1_length = 0.01;
  bool records_exchanges = false;

  /// The strain is the sum of a step, a steady flow and an oscillation.
  double strain = 0;
  double shear_rate = 0;
  double strain_amplitude = 0;
  double strain_period = 1;

  bool is_flowing() const { return shear_rate != 0 || strain_amplitude != 0; }

  bool operator==(const Params&) const = default;
};

/// What goes on from step to step beside the cells.
struct TissueClock {
  int64_t step = 0;
  int64_t next_id = 0;
  int64_t gained_neighbours = 0;  ///< two for each exchange
  int64_t limited_moves = 0;
  Fire fire;
  double flow = 0;    ///< The strain that the shear rate has added up to.
  double cycles = 0;  ///< of the oscillation

  void flow_on(const Params& params) {
    flow += params.shear_rate * params.dt;
    if (params.strain_amplitude != 0) cycles += params.dt / params.strain_period;
  }
  double strain(const Params& params) const {
    return params.strain + flow + params.strain_amplitude * std::sin(2 * std::numbers::pi * cycles);
  }
};

/// What a cell's edges add to the measures of its shape.
struct CellLoad {
  Virial virial;
  float edge_energy = 0;  ///< with half of that of the edges which it shares
  float border = 0;       ///< Half of the length that it shares with other types.
  float free_length = 0;
};

struct CellReport {
  CellTraits traits;  ///< first, so that there is no padding
  CellShape shape;
  CellLoad load;
  vec3 force;     ///< even if it is pinned
  vec3 velocity;  ///< without noise
  float pressure;
  float padding[3] = {};
};

struct TissueSums {
  double energy = 0;
  double area = 0;
  double shape_index = 0;
  double p0 = 0;
  double border = 0;
  double free_length = 0;
  dvec2 psi6{0};
  double local_psi6 = 0;
  dvec3 normal_virial{0};
  double shear_virial = 0;
  /// These are of the cells that are free to move.
  double free_cells = 0;
  dvec3 travel{0};
  double travel_squared = 0;
  dvec3 polarity{0};
  double v0_squared = 0;
  double largest_force = 0;       ///< in the vertex model, on a vertex
  double mean_squared_force = 0;  ///< Only the vertex model gives this, of its free vertices.

  CORPUSCLE_HD TissueSums operator+(const TissueSums& b) const {
    return {energy + b.energy,
            area + b.area,
            shape_index + b.shape_index,
            p0 + b.p0,
            border + b.border,
            free_length + b.free_length,
            psi6 + b.psi6,
            local_psi6 + b.local_psi6,
            normal_virial + b.normal_virial,
            shear_virial + b.shear_virial,
            free_cells + b.free_cells,
            travel + b.travel,
            travel_squared + b.travel_squared,
            polarity + b.polarity,
            v0_squared + b.v0_squared,
            fmax(largest_force, b.largest_force)};
  }
};

/// Two cells became neighbours. In a plane that usually parts two others, whose ids are else -1.
struct Exchange {
  int64_t step;  ///< the first step after which they were neighbours
  int64_t joined[2];
  int64_t parted[2];
  dvec3 place;      ///< A System measures it from the box's corner.
  double time = 0;  ///< Set by the simulation, not by a System.
};

/// A tissue at one of the steps that it has passed.
struct PassedStep {
  TissueSums sums;
  TissueClock clock;
  double strain = 0;
  size_t cells = 0;
};

/// Acts on the cells whose points lie under the brush, and always on the nearest.
struct Brush {
  /// `drag` moves the cells that `grab` took, until `release`.
  enum Tool { paint, pin, free, divide, remove, grab, drag, release };

  Tool tool = paint;
  dvec3 at{0};  ///< From the box's corner. For `drag` it is the displacement.
  double radius = 0;
  uint16_t type = 0;
};

/// Whatever changes the cells may throw BadCells or StepTooLarge, after which only load() and
/// restore() may be called.
class System {
 public:
  virtual ~System() = default;

  /// The parameters must have been set, for all the cells' types.
  virtual void load(const Tissue& tissue) = 0;
  virtual void set_params(const Params& params) = 0;
  virtual void remember() = 0;
  virtual void restore() = 0;

  /// Gives the sums at each multiple of `interval` after the first step and before the last. An
  /// `interval` of 0 gives none, and is required in a minimisation.
  virtual std::vector<PassedStep> advance(int64_t steps, int64_t interval, TissueClock& clock,
                                          Progress& progress) = 0;
  /// Each cell divides or dies with these chances. Daughters are added after all others.
  virtual void turn_over(double division, double death, TissueClock& clock) = 0;
  virtual void apply(const Brush& brush, TissueClock& clock) = 0;
  /// Shears the tissue affinely, so that its box has this strain.
  virtual void shear_to(double strain) = 0;
  virtual void forget_travel() = 0;
  /// Makes the present the origin of time for relaxation().
  virtual void mark_origin() = 0;

  virtual size_t size() const = 0;
  virtual const TissueBox& box() const = 0;
  virtual TissueSums sums() = 0;
  /// From the free cells' displacements since mark_origin(), less their mean: the self-intermediate
  /// scattering function at `wave_number`, the fraction that are shorter than `distance`, and the
  /// number of free cells.
  virtual dvec3 relaxation(double wave_number, double distance) = 0;
  /// The neighbour exchanges since the last call, in no order. Empty unless `records_exchanges`.
  virtual std::vector<Exchange> take_exchanges() = 0;
  /// The corners, or else the edges or faces, that the neighbouring cells do not share.
  virtual size_t unshared_corners() = 0;
  virtual Tissue contents() = 0;
  virtual std::vector<CellReport> reports() = 0;
  /// The cells' polygons. Only a flat tissue has them.
  virtual Rings rings() = 0;
  /// Positions from the box's corner, ids, columns, and in a plane rings.
  virtual Frame frame() = 0;
};

/// Voronoi cells that fill a flat rectangle, without alignment or a record of exchanges. It keeps
/// and repairs their tessellation, which is several times as fast as cutting them out anew.
class DelaunaySystem : public System {};
/// Voronoi cells under any parameters and in any box, which are cut out anew in each step.
class VoronoiSystem : public System {};
class VertexSystem : public System {};

}  // namespace corpuscle::tissue
