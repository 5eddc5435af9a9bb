// Snapshots of gravitating bodies, in full precision. Each format has a file of its own here.
#pragma once

#include <string>
#include <string_view>

#include "data/states/bodies.hpp"
#include "data/topology.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

struct BodyRequest {
  Part part;
  /// Bodies that are only shown bring their file's other columns, and need no masses or velocities.
  bool is_shown = false;
  /// The ranks that read the other parts. A snapshot's box and softening depend on all its bodies.
  Communicator* ranks = &alone();
};

/// Reads and checks any format that holds bodies. Of several frames, it takes the last.
/// Each rank holds no more than its part, and all get the same box and softening.
Bodies read_bodies(const std::string& path, std::string_view format, const Warn& warn,
                   const Progress& progress, Communicator& ranks);
/// Reads one part by itself, whose own bodies then decide the box and the softening.
Bodies read_bodies(const std::string& path, std::string_view format, const Warn& warn,
                   const Progress& progress, Part part = {});

/// Reads bodies that are only shown: every frame of a table if `takes_all`, and else the file's
/// last or only one.
std::vector<Bodies> read_shown_bodies(const std::string& path, std::string_view format,
                                      bool takes_all, const Warn& warn, const Progress& progress);

Bodies read_extxyz_bodies(const InputFile& file, const Warn& warn, BodyRequest request);
/// Gadget's binary formats 1 and 2. A snapshot in several files is read whole, from any of them.
Bodies read_gadget_bodies(const InputFile& file, const Warn& warn, BodyRequest request);
/// The HDF5 of Gadget, SWIFT, AREPO, GIZMO, EAGLE or milupHPC, also in several files.
Bodies read_hdf5_bodies(const InputFile& input, const Warn& warn, BodyRequest request);
Bodies read_table_bodies(const InputFile& file, const Warn& warn, BodyRequest request);
std::vector<Bodies> read_table_frames(const InputFile& file, const Warn& warn);
Bodies read_tipsy_bodies(const InputFile& file, const Warn& warn, BodyRequest request);

/// The bodies' G and units, as far as they are known.
Metadata metadata_of(const Bodies& bodies);
/// Gadget stores a cosmological run's peculiar velocities over the root of the scale factor, which
/// is then its time. This gives that root, or 1 if the time and the redshift are of no such run.
double comoving_velocity_factor(double time, double redshift);

/// Whether a header without a comoving flag is of a cosmological run, which may have reached the
/// present.
bool seems_comoving(double time, double redshift, double omega_matter);

/// These recognise a format by a file's first bytes, since such files may have any name.
bool starts_as_gadget(const std::string& start);
bool starts_as_tipsy(const std::string& start);
/// The number of files of a binary snapshot that starts so.
int gadget_file_count(const std::string& start);
/// Whether a file is the second or a later part of a snapshot.
bool is_later_part(const std::string& path);

/// A value of gas that text files hold.
struct GasColumn {
  std::string_view name;
  std::span<const double> values;  ///< One for each body, or empty if none is known.

  double value(size_t body) const { return values.empty() ? 0 : values[body]; }
};
/// The same columns on every rank, and none if the system has no gas.
std::vector<GasColumn> saved_gas_columns(const Bodies& bodies, Communicator& ranks);

/// Both writers take each rank's part, and the first rank's file gets them all. Extended XYZ gains
/// one frame.
void write_extxyz_bodies(OutputFile& file, const Bodies& bodies, int64_t step,
                         Communicator& ranks = alone());
void write_gadget_bodies(OutputFile& output, const Bodies& bodies, Communicator& ranks = alone());

/// Writes all of a Gadget file but its bodies, of which there are `counts` of each type. Gives the
/// offset of each column of each type that has any. With `has_gas`, type 0 has the columns of gas.
std::vector<uint64_t> lay_out_gadget_file(OutputFile& output, const Bodies& bodies,
                                          const std::vector<uint64_t>& counts,
                                          bool has_gas = false);

}  // namespace corpuscle::io
