// The files that a map's report can become. The window and the command offer the same ones.
#pragma once

#include <span>
#include <string_view>

#include "io/stream/output_file.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {

struct MapExport {
  std::string_view name;
  std::string_view help;
  std::string_view extensions;
  /// Why the report cannot give this file, or nothing if it can.
  std::string (*obstacle)(const MapReport&);
  void (*write)(io::OutputFile&, const MapReport&);
};

/// The first is the map itself.
std::span<const MapExport> map_exports();

}  // namespace corpuscle::pipeline
