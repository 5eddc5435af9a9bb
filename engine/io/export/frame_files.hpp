// Saves chosen atoms of any frames. Each format has a file of its own here.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "data/columns.hpp"
#include "data/frame.hpp"
#include "data/states/bodies.hpp"
#include "data/states/fluid.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// Writes a table with one row of headings, and a row for each particle of each frame.
class CsvWriter {
 public:
  CsvWriter(OutputFile& file, bool numbers_frames) : file_(file), numbers_frames_(numbers_frames) {}

  /// Throws if its columns are not those of the first frame.
  void add(const Frame& frame, std::span<const uint32_t> atoms);

 private:
  OutputFile& file_;
  bool numbers_frames_;
  size_t frames_ = 0;
  std::string headings_;
};

/// Each rank gives its part, and the first rank's file gets them all.
void write_csv_bodies(OutputFile& file, const Bodies& bodies, Communicator& ranks = alone());
void write_csv_fluid(OutputFile& file, const Fluid& fluid);
/// All particles of one frame.
void write_csv_frame(OutputFile& file, const Frame& frame);

/// A table as CSV. With a frame's number, that is the first column, so that the tables of several
/// frames can follow each other under the headings of the first.
std::string data_table_text(const DataTable& table, std::optional<size_t> frame = std::nullopt,
                            bool with_headings = true);

// A frame's values as text, for the formats that hold every column and digit.

struct WrittenColumn {
  std::string name;
  char type;  ///< as in extended XYZ: R for reals, I for integers and S for text
  size_t width;
  /// One of a particle's values. It reads the frame, which must outlive it.
  std::function<std::string(uint32_t particle, size_t component)> value;
};

/// The elements and positions first, as "species" and "pos". Text that a reader would fill in is
/// left out.
std::vector<WrittenColumn> written_columns(const Frame& frame);

/// Writes frames as the models of a PDB file. The first frame's bonds follow the last model.
class PdbWriter {
 public:
  PdbWriter(OutputFile& file, bool has_models) : file_(file), has_models_(has_models) {}

  /// Whether these atoms' chains have two letters, and their residues' names leave room for that.
  static bool keeps_long_chains(const Topology& topology, std::span<const uint32_t> atoms);

  /// The frame's cell must lie as its lengths and angles imply.
  void add(const Frame& frame, std::span<const uint32_t> atoms);
  void finish();

 private:
  void choose_bonds(const Frame& frame, std::span<const uint32_t> atoms);
  void write_cell(const Frame& frame);
  void write_atoms(const Frame& frame, std::span<const uint32_t> atoms, bool wraps_numbers,
                   bool has_long_chains);

  OutputFile& file_;
  bool has_models_;
  size_t models_ = 0;
  std::vector<uint32_t> first_atoms_;
  std::vector<Bond> bonds_;  ///< by places among the first model's atoms, in both directions
};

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
