// What an analysis adds to a frame: columns, and the numbers and tables that sum them up.
#pragma once

#include "analysis/workspace.hpp"

namespace corpuscle::analysis {

/// A column that a kernel is to write at the chosen particles. The others have 0.
class NewColumn {
 public:
  NewColumn(Workspace& workspace, const Frame& frame, const Array<uint32_t>& chosen,
            size_t width = 1);

  template <class Row = float>
  Row* rows() const {
    return reinterpret_cast<Row*>(values_.data());
  }

  // Each hands the values over, once they have been written.
  NumberColumn measures(Dimension dimension = Dimension::none);
  NumberColumn counts();
  NumberColumn categories(std::span<const Category> names);

 private:
  Workspace& workspace_;
  Buffer<float> values_;
  size_t width_;
};

/// The sum, minimum and maximum of a column, over the chosen particles.
ValueSummary summarise(Workspace& workspace, const Frame& frame, const Array<uint32_t>& chosen,
                       const std::string& column);
/// Adds the scalar `mean_COLUMN`, which is 0 for no particles.
ValueSummary add_mean(Workspace& workspace, Frame& frame, const Array<uint32_t>& chosen,
                      const std::string& column);
/// Adds that mean, makes the column the frame's result, and gives its histogram.
DataTable distribution(Workspace& workspace, Frame& frame, const Array<uint32_t>& chosen,
                       const std::string& column);
/// Adds a scalar for each category, makes the column the frame's result, and gives their counts.
DataTable census(Workspace& workspace, Frame& frame, const Array<uint32_t>& chosen,
                 const std::string& column);
/// The names of some categories, for a table's column.
std::shared_ptr<const std::vector<std::string>> labels_of(std::span<const Category> categories);

/// The residues of a topology, for tables that have a row for each.
class Residues {
 public:
  /// Reads a topology's residues, unless it is the same topology as before.
  void take(const std::shared_ptr<const Topology>& topology);

  size_t count() const { return names_->size(); }
  const Array<uint32_t>& of_particles() const { return of_particles_; }
  /// Names such as LYS 13, for a column of residues.
  DataTable::Column names(std::string heading, const Array<double>& residues) const {
    return {std::move(heading), residues, Dimension::none, names_};
  }
  /// The columns `residue`, `heading` and `name`, for the residues that have chosen particles.
  /// `value_of` takes a residue, and its number of chosen particles.
  DataTable table(const Array<uint32_t>& chosen, const std::string& heading, Dimension dimension,
                  const std::function<double(uint32_t, uint32_t)>& value_of);

 private:
  std::shared_ptr<const Topology> topology_;
  Array<uint32_t> of_particles_;
  std::shared_ptr<const std::vector<std::string>> names_;
  Array<uint32_t> chosen_;        ///< those that were last counted
  std::vector<uint32_t> counts_;  ///< by residue
};

}  // namespace corpuscle::analysis
