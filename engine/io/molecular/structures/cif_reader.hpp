#pragma once

#include <functional>

#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

/// A row of a category of a CIF file.
struct CifRow {
  std::string category;  ///< in lower case, as the names are, and without its underscore
  std::vector<std::string> names;
  std::vector<std::string> values;  ///< empty for those that are unknown or do not apply

  /// Of the first of these names, with spaces between, that it has.
  std::optional<size_t> place_of(std::string_view wanted) const;
  std::string_view at(std::optional<size_t> place) const {
    return place ? values[*place] : std::string_view();
  }
  std::string_view operator[](std::string_view name) const { return at(place_of(name)); }
};

/// Visits each row of the first data block, be it in a loop or a run of single items.
void read_cif(LineReader& lines, const std::function<void(const CifRow&)>& visit);

}  // namespace corpuscle::io
