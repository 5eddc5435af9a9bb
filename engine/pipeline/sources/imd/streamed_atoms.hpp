#pragma once

#include "io/imd/protocol.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// The atoms that an engine sends, as a topology's files name them. IMD itself sends no names.
class StreamedAtoms {
 public:
  /// It reads the settings `files`, `formats` and `atoms`.
  StreamedAtoms(const Settings& settings, Backend& backend, const Warn& warn, Progress& progress);

  /// The atoms as the files give them, which may be without positions.
  const Frame& structure() const { return structure_; }
  const Units& units() const { return units_; }
  /// The name of the first file's format.
  std::string_view format() const { return format_; }

  /// A snapshot without a box gets the structure's cell.
  Frame frame_of(const std::shared_ptr<const io::imd::Snapshot>& snapshot, size_t index) const;
  std::optional<Cell> cell_of(const io::imd::Snapshot& snapshot) const;
  /// A clause with the cause and the cure, for an engine that sends so many atoms.
  std::string explain_count(size_t sent) const;

 private:
  std::string file_;
  std::string selection_;
  std::string_view format_;
  FramePointer whole_;
  Frame structure_;
  Units units_;
};

}  // namespace corpuscle::pipeline
