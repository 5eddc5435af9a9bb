// The wwPDB's mmCIF, with the authors' names and numbers where it has them, as in PDB files.
#include <array>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/cif.hpp"

namespace corpuscle::io {
namespace {

/// The atoms of one model.
class AtomSites {
 public:
  AtomSites(const LineReader& lines, const CifRow& row)
      : lines_(lines),
        names_(row.names),
        axes_{row.place_of("cartn_x"), row.place_of("cartn_y"), row.place_of("cartn_z")},
        resid_(row.place_of("auth_seq_id label_seq_id")),
        unit_(row.place_of("label_asym_id")),
        occupancy_(row.place_of("occupancy")),
        beta_(row.place_of("b_iso_or_equiv")),
        model_place_(row.place_of("pdbx_pdb_model_num")),
        number_(row.at(model_place_)) {
    for (const auto& [column, items] :
         {std::pair("name", "auth_atom_id label_atom_id"), std::pair("altloc", "label_alt_id"),
          std::pair("resname", "auth_comp_id label_comp_id"), std::pair("element", "type_symbol"),
          std::pair("chain", "auth_asym_id label_asym_id"),
          std::pair("insertion", "pdbx_pdb_ins_code")}) {
      if (const auto place = row.place_of(items))
        texts_.emplace_back(&model_.atoms.texts[column], *place);
    }
  }

  bool takes(const CifRow& row) const {
    return row.names == names_ && row.at(model_place_) == number_;
  }

  void add(const CifRow& row) {
    positions_.push_back(lines_.position(row.at(axes_[0]), row.at(axes_[1]), row.at(axes_[2])));
    for (const auto& [column, place] : texts_) column->push_back(row.values[place]);
    const std::string_view resid = row.at(resid_);
    model_.atoms.resid.push_back(resid.empty() ? 0 : lines_.integer(resid, "the residue's number"));
    units_.push_back(row.at(unit_));
    // Copies of a ligand may have no numbers, and differ only in their label_asym_id.
    if (const size_t i = units_.size() - 1; i > 0 && resid.empty() && units_[i] != units_[i - 1])
      model_.atoms.residue_starts.push_back(i);
    occupancies_.push_back(parse_number(row.at(occupancy_)).value_or(1));
    betas_.push_back(parse_number(row.at(beta_)).value_or(0));
  }

  std::pair<StructureModel, TextColumn> finish() {
    model_.set_positions(positions_);
    model_.frame.columns["occupancy"] = number_column(std::move(occupancies_));
    model_.frame.columns["beta"] = number_column(std::move(betas_));
    return {std::move(model_), std::move(units_)};
  }

 private:
  using Column = std::optional<size_t>;

  const LineReader& lines_;
  std::vector<std::string> names_;
  std::array<Column, 3> axes_;
  Column resid_, unit_, occupancy_, beta_, model_place_;
  std::string number_;
  StructureModel model_;
  std::vector<std::pair<TextColumn*, size_t>> texts_;
  std::vector<dvec3> positions_;
  std::vector<float> occupancies_;
  std::vector<float> betas_;
  TextColumn units_;
};

class Mmcif final : public Trajectory {
 public:
  explicit Mmcif(const Opening& opening) : Trajectory(opening), assembly_(opening.assembly) {
    LineReader lines(file());
    std::optional<AtomSites> sites;
    bool is_crystal = false;
    Metadata metadata;
    BondOrders orders;
    read_cif(lines, [&](const CifRow& row) {
      if (row.category == "atom_site") {
        const bool starts = !sites || !sites->takes(row);
        if (sites && starts) models_.push_back(sites->finish());
        if (starts) sites.emplace(lines, row);
        return sites->add(row);
      }
      assemblies_.add(lines, row);
      if (row.category == "cell") read_cell(row);
      if (row.category == "chem_comp_bond") read_order(row, orders);
      const std::string_view group = row.category == "symmetry"      ? row["space_group_name_h-m"]
                                     : row.category == "space_group" ? row["name_h-m_alt"]
                                                                     : "";
      if (!group.empty() && group != "P 1") metadata[space_group_key] = group;
      is_crystal = is_crystal || row.category == "exptl" || !metadata.empty();
    });
    if (!sites) {
      fail(
          "{}: it has no _atom_site.Cartn_x, so it is not the mmCIF of a structure. The CIF of a "
          "small molecule's crystal cannot be read.",
          name());
    }
    models_.push_back(sites->finish());
    stated_frames_ = models_.size();
    if (cell_) cell_->periodic = glm::bvec3(!is_crystal);
    for (auto& [model, units] : models_) {
      model.frame.cell = cell_;
      model.atoms.metadata = metadata;
      model.atoms.bond_orders = orders;
    }
  }

 private:
  static void read_order(const CifRow& row, BondOrders& orders) {
    const BondOrder order = bond_order_named(row["value_order"]);
    std::array names{std::string(row["comp_id"]), std::string(row["atom_id_1"]),
                     std::string(row["atom_id_2"])};
    if (names[2] < names[1]) std::swap(names[1], names[2]);
    if (order != BondOrder::single) orders.by_names[names] = order;
  }

  void read_cell(const CifRow& row) {
    const auto value = [&](const char* item) { return parse_number(row[item]).value_or(0); };
    cell_ = Cell::from_lengths({value("length_a"), value("length_b"), value("length_c")},
                               {value("angle_alpha"), value("angle_beta"), value("angle_gamma")});
  }

  Frame decode(Place /*place*/, size_t index) const override {
    const auto& [model, units] = models_[index];
    Frame frame =
        namer_.named(assembly_.empty() ? model : assemblies_.assemble(assembly_, model, units));
    frame.step = static_cast<int64_t>(index);
    return frame;
  }

  std::string assembly_;
  CifAssemblies assemblies_{name()};
  std::vector<std::pair<StructureModel, TextColumn>> models_;
  std::optional<Cell> cell_;

  AtomNamer namer_;
};

}  // namespace

std::unique_ptr<Trajectory> open_mmcif(const Opening& opening) {
  return std::make_unique<Mmcif>(opening);
}

}  // namespace corpuscle::io
