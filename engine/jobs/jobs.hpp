// The jobs that need no OpenGL, each of which has a file of its own here. A command parses its
// flags and calls one.
#pragma once

#include "compute/distributed/communicator.hpp"
#include "molecule/forcefield/lennard_jones.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/frame_list.hpp"
#include "pipeline/maps/map_report.hpp"
#include "scene/scene.hpp"

namespace corpuscle::jobs {

/// What every job is told: which frames to take, and who shares and watches the work.
struct Job {
  const pipeline::FrameList& frames;
  Progress& progress;
  Warn warn = ignore_warning;
  Communicator& ranks = alone();
};

/// One of a job's frames, as any chain of its source gives it.
struct JobStep {
  size_t place;  ///< among the job's frames
  size_t index;  ///< among the source's
  Progress& progress;
  pipeline::ChainCursor& cursor;

  FramePointer frame(const pipeline::ModifierChain& chain) const {
    return cursor.frame(chain, index, progress);
  }
};

/// Deals the frames out to the ranks, and reads ahead of `work`.
void for_each_frame(const Job& job, const std::function<void(const JobStep&)>& work);

struct AnalysisSummary {
  std::vector<pipeline::TimeSeries> by_frame;  ///< the scalars that each frame has
  std::vector<Assignment> overall;             ///< those that are found once
  /// With its columns and tables: the last frame, or the first if the results are of all together.
  Frame results;
};

/// Runs one of a scene's modifiers. A CSV file gets its table, an extended XYZ file the particles
/// with their columns, a map file its map, and one without a name nothing. Only the first rank gets
/// the summary.
AnalysisSummary analyse_frames(const Job& job, const scene::Scene& scene,
                               const scene::ModifierItem& modifier, const std::string& path);

/// Edits the scene's first source, so that a file of that name loses as little as it can.
void prepare_to_convert(scene::Scene& scene, const std::string& path, const Warn& warn);
/// Saves the atoms of a selection in the format of the file's extension. Gives the most in any
/// frame.
size_t convert_frames(const Job& job, const pipeline::ModifierChain& chain,
                      const std::string& selection, io::OutputFile& file);

/// The numbers that a scene plots, which must all be of one source.
std::vector<pipeline::TimeSeries> measure_frames(const Job& job,
                                                 std::span<const pipeline::Plotted> plotted,
                                                 Backend& backend);

struct SurfaceSummary {
  size_t frame = 0;
  std::optional<double> time;
  double area = 0;
  double volume = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  size_t particles = 0;
};

/// Saves the mesh of a surface layer in the job's one frame.
SurfaceSummary save_surface(const Job& job, const scene::Scene& scene,
                            const scene::LayerItem& layer, io::OutputFile& file);
/// Saves a table of its area and volume by frame, and gives their means on the first rank.
SurfaceSummary save_surface_table(const Job& job, const scene::Scene& scene,
                                  const scene::LayerItem& layer, io::OutputFile& file);

struct AveragedIls {
  pipeline::MapReport report;
  molecule::AtomValues::Account account;
  /// Why the average is of only some of the frames. It is empty if it is of all.
  std::string failure;
};

/// Averages the map of an ILS layer. Only the first rank gets a result. Throws if no frame was
/// done.
std::optional<AveragedIls> average_ils(const Job& job, const scene::Scene& scene,
                                       const scene::LayerItem& layer);

}  // namespace corpuscle::jobs
