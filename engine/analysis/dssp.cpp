#include "analysis/analysis.hpp"
#include "molecule/measures/secondary_structure.hpp"

namespace corpuscle::analysis {
namespace {

constexpr std::string_view dssp_codes = "CHGIEBT";
constexpr std::array<Category, 7> dssp_categories{{{"coil", 0xc4cad0},
                                                   {"helix", 0xe07a8c},
                                                   {"helix_310", 0xb478d0},
                                                   {"helix_pi", 0xb04058},
                                                   {"strand", 0xe6c45c},
                                                   {"bridge", 0xa89040},
                                                   {"turn", 0x70b8c4}}};

DataTable::Column structure_column(std::vector<double> codes) {
  return {"dssp", Array(std::move(codes)), Dimension::none, labels_of(dssp_categories),
          dssp_categories};
}

class DsspModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& /*progress*/) override {
    const Topology& topology = *frame.topology;
    if (frame.topology != topology_) monomers_ = molecule::find_monomers(topology);
    topology_ = frame.topology;
    residues_.take(topology_);
    const Array<char> letters = dssp_->letters(frame);
    constexpr int no_peptide = -1;
    std::vector<int> by_residue(residues_.count(), no_peptide);
    for (size_t k = 0; const char letter : letters.host()) {
      if (const molecule::Monomer& each = monomers_[k++]; each.has_peptide())
        by_residue[topology.residue[each.trace]] = static_cast<int>(dssp_codes.find(letter));
    }
    if (std::ranges::count(by_residue, no_peptide) == std::ssize(by_residue))
      fail("This input has no protein with the atoms N, CA, C and O.");

    std::vector<int32_t> codes(frame.count());
    std::vector<bool> is_listed(by_residue.size());
    for (const uint32_t i : chosen.host()) {
      codes[i] = std::max(by_residue[topology.residue[i]], 0);
      is_listed[topology.residue[i]] = by_residue[topology.residue[i]] != no_peptide;
    }
    NumberColumn& column = frame.columns["dssp"] = exact_column(std::move(codes));
    column.kind = ColumnKind::category;
    column.categories = dssp_categories;
    frame.result_column = "dssp";

    std::vector<double> residues;
    std::vector<double> structures;
    std::array<double, 3> counts{};
    for (uint32_t residue = 0; residue < by_residue.size(); ++residue) {
      if (!is_listed[residue]) continue;
      residues.push_back(residue);
      structures.push_back(by_residue[residue]);
      ++counts[static_cast<size_t>(molecule::structure_of(dssp_codes[by_residue[residue]]))];
    }
    for (size_t k = 0; const char* name : {"coil", "helix", "strand"})
      frame.scalars[name] = counts[k++];
    DataTable& table = frame.tables["dssp"] = {};
    table.add("residue", std::move(residues));
    table.columns.push_back(structure_column(std::move(structures)));
    table.columns.push_back(residues_.names("name", table.columns[0].values));
  }

  std::unique_ptr<molecule::Dssp> dssp_ = workspace.backend().make<molecule::Dssp>();
  std::shared_ptr<const Topology> topology_;
  std::vector<molecule::Monomer> monomers_;
  Residues residues_;
};

/// A row for each frame and residue. A timeline in the window thins out its frames as it grows.
class StructureTimeline final : public pipeline::FrameSum {
 public:
  explicit StructureTimeline(const pipeline::SumStart& start)
      : is_thinned_(start.is_shown), names_(start.first->tables.at("dssp").columns[2]) {}

  void add(const FramePointer& frame, Progress& /*progress*/) override {
    constexpr size_t most_rows_shown = 1 << 20;
    if (seen_++ % stride_ != 0) return;
    const DataTable& table = frame->tables.at("dssp");
    const std::span<const double> residues = table.columns[0].values.host();
    const std::span<const double> codes = table.columns[1].values.host();
    for (size_t row = 0; row < table.rows(); ++row)
      rows_.push_back({static_cast<uint32_t>(frame->index), static_cast<uint32_t>(residues[row]),
                       static_cast<uint32_t>(codes[row]), seen_ - 1});
    if (!is_thinned_ || rows_.size() < std::max(most_rows_shown, 8 * table.rows())) return;
    stride_ *= 2;
    std::erase_if(rows_, [&](const Row& row) { return row.place % stride_ != 0; });
  }

  void join(Communicator& ranks) override {
    if (ranks.is_alone()) return;
    rows_ = pipeline::joined_on_first(ranks, rows_);
    std::ranges::stable_sort(rows_, {}, &Row::frame);
  }

  void write(Frame& frame, Progress& /*progress*/) override {
    const auto column_of = [&](uint32_t Row::* member) {
      return mapped(rows_, [&](const Row& row) -> double { return row.*member; });
    };
    DataTable& table = frame.tables["dssp"] = {.chart = {DataTable::Chart::Shape::heat_map}};
    table.add("frame", column_of(&Row::frame));
    table.add("residue", column_of(&Row::residue));
    table.columns.push_back(structure_column(column_of(&Row::code)));
    names_.values = table.columns[1].values;
    table.columns.push_back(names_);
  }

 private:
  struct Row {
    uint32_t frame;
    uint32_t residue;
    uint32_t code;
    uint32_t place;  ///< of its frame among those that were seen
  };

  bool is_thinned_;
  DataTable::Column names_;
  std::vector<Row> rows_;
  uint32_t seen_ = 0;
  uint32_t stride_ = 1;
};

}  // namespace

const pipeline::ModifierKind& dssp_modifier_kind() {
  static const pipeline::Plottables plottables{{{"helix", "Residues in helices"},
                                                {"strand", "Residues in strands"},
                                                {"coil", "Other residues"}}};
  static const pipeline::ModifierKind kind{
      "dssp",
      "Secondary structure",
      "Finds each residue's secondary structure by DSSP, in the column dssp, and charts it over "
      "the frames.",
      analysis_parameters(
          over_frames_parameters(true,
                                 "Chart the secondary structure of every residue against the "
                                 "frames, instead of listing it for the current frame."),
          plottables),
      make_analysis<DsspModifier>,
      plottables,
      start_sum<StructureTimeline>,
      {"protein or nucleic"}};
  return kind;
}

}  // namespace corpuscle::analysis
