// Saves chosen atoms of any frames. Each format has a file of its own here.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "data/frame.hpp"
#include "io/export/csv_writer.hpp"
#include "io/export/pdb_writer.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

constexpr std::string_view frame_extensions = "pdb gro extxyz xyz csv xtc dcd";

/// Writes in the format of its file's extension.
class FrameWriter {
 public:
  /// PDB, GRO, XTC and DCD lay a cell's a along x and its b in the xy plane. So atoms are turned
  /// with a cell that lies otherwise. Frames that `are_fitted` must not turn, and lose their cell.
  FrameWriter(OutputFile& file, size_t frames, Warn warn, bool are_fitted = false);

  static bool keeps_turned_cell(const std::string& path);

  void add(const Frame& frame, std::span<const uint32_t> atoms);
  void finish();

 private:
  void write(const Frame& frame, std::span<const uint32_t> atoms);
  void check_names(const Topology& topology, std::span<const uint32_t> atoms) const;

  OutputFile& file_;
  std::string extension_;

  Warn warn_;
  bool are_fitted_;
  size_t added_ = 0;
  std::vector<uint32_t> first_atoms_;
  std::vector<double> times_;
  double xtc_steps_ = 0;
  std::optional<PdbWriter> pdb_;
  std::optional<CsvWriter> csv_;
};

/// All that a trajectory without names holds of a frame.
struct Coordinates {
  int64_t step = 0;
  std::optional<double> time;
  std::optional<Cell> cell;
  double steps_a_unit = 100;  ///< the precision of XTC, which is GROMACS's usual one
  std::vector<dvec3> positions;
};

/// Frames are a picosecond apart, until time_dcd() says otherwise.
void write_dcd_frame(OutputFile& file, const Coordinates& frame);
/// An interval of 0 says that there are no times.
void time_dcd(OutputFile& file, double start, double interval);
/// Corrects the header of a DCD that was truncated.
void count_dcd_frames(OutputFile& file, size_t frames);
void write_xtc_frame(OutputFile& file, const Coordinates& frame);

void write_extxyz_frame(OutputFile& file, const Frame& frame, std::span<const uint32_t> atoms);
void write_gro_frame(OutputFile& file, const Frame& frame, std::span<const uint32_t> atoms);

}  // namespace corpuscle::io
