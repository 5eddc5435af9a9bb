// GROMACS's run inputs, from version 4.0 on: big-endian, in nanometres. Kinds of molecule come
// first, then blocks of copies of them, and then the coordinates.
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"
#include "io/molecular/topologies/tpr_interactions.hpp"
#include "io/stream/byte_reader.hpp"
#include "io/units.hpp"
#include "molecule/chemistry/elements.hpp"

namespace corpuscle::io {
namespace {

struct MoleculeKind {
  struct Atom {
    float mass;
    float charge;
    uint32_t residue;
    uint8_t atomic_number;
    std::string_view name;
    std::string_view type;
  };
  struct Residue {
    std::string_view name;
    int32_t number;
    std::string insertion;
  };

  std::string_view name;
  std::vector<Atom> atoms;
  std::vector<Residue> residues;
  std::vector<Bond> bonds;
};

class TprReader {
 public:
  explicit TprReader(const InputFile& file)
      : file_(file), bytes_(file, 0, file.size(), std::endian::big) {}

  Frame read() {
    read_header();
    for (size_t i = count(4); i > 0; --i) symbols_.push_back(string());
    symbol();
    skip_parameters();
    std::vector<MoleculeKind> kinds;
    for (size_t i = count(4); i > 0; --i) kinds.push_back(read_kind());
    for (size_t i = count(4); i > 0; --i) add_block(kinds[index(kinds.size())]);
    if (count(0) != atoms_ || model_.atoms.count != atoms_) damaged();
    if (version_ >= 103 && small<uint8_t>() != 0) read_bonds(atoms_, model_.atoms.bonds);
    skip_to_coordinates();

    std::vector<dvec3> positions(atoms_);
    for (dvec3& each : positions) each = vector();
    model_.set_positions(positions);
    std::vector<float> velocities(has_velocities_ ? 3 * atoms_ : 0);
    for (float& each : velocities) each = angstroms_per_nanometre * real();
    if (has_velocities_) model_.frame.columns["velo"] = number_column(std::move(velocities), 3);
    model_.atoms.numbers["mass"] = number_column(std::move(masses_));
    model_.atoms.numbers["charge"] = number_column(std::move(charges_));
    model_.bonds_by_distance = false;
    return std::move(model_).named();
  }

 private:
  [[noreturn]] void damaged() const {
    fail(
        "{}: the file cannot be read from byte {} on. It is damaged, or its version, {}, is too "
        "new. "
        "Convert it to GRO with 'gmx editconf'.",
        file_.name(), bytes_.position(), version_);
  }

  int32_t integer() { return bytes_.get<int32_t>(); }
  double real() { return real_bytes_ == 4 ? bytes_.get<float>() : bytes_.get<double>(); }
  dvec3 vector() { return angstroms_per_nanometre * dvec3{real(), real(), real()}; }
  void skip(size_t reals, size_t integers = 0) { bytes_.take(reals * real_bytes_ + 4 * integers); }

  /// XDR gives four bytes to anything smaller.
  template <class T>
  T small() {
    return is_xdr_ ? static_cast<T>(integer()) : bytes_.get<T>();
  }

  size_t count(size_t bytes_each) {
    const int64_t value = integer();
    if (value < 0 || value * bytes_each > file_.size() - bytes_.position()) damaged();
    return value;
  }

  uint32_t index(size_t size) {
    const auto value = bytes_.get<uint32_t>();
    if (value >= size) damaged();
    return value;
  }

  std::string_view symbol() { return symbols_[index(symbols_.size())]; }

  std::string_view string() {
    integer();  // the length with its terminator, or the upper half of the length
    const size_t length = count(1);
    return bytes_.take(is_xdr_ ? (length + 3) / 4 * 4 : length).substr(0, length);
  }

  void read_header() {
    if (file_.read(8, 7) != "VERSION") fail("{}: this is not a TPR file of GROMACS.", file_.name());
    const std::string_view program = string();
    real_bytes_ = integer();
    version_ = integer();
    if (real_bytes_ != 4 && real_bytes_ != 8) damaged();
    if (version_ < 58)
      fail("{}: it was written by GROMACS {}, and files from before 4.0 cannot be read.",
           file_.name(), excerpt(program));
    if (version_ >= 77 && version_ <= 79) string();
    const int32_t generation = integer();
    if (version_ >= 81) string();
    atoms_ = count(3 * real_bytes_);
    const size_t thermostats = count(real_bytes_);
    skip(version_ < 62 ? 2 : 1, (version_ < 62 ? 1 : 0) + (version_ >= 79 ? 1 : 0));
    enum { run, topology, positions, velocities, forces, box, parts };
    bool has[parts];
    for (bool& each : has) each = integer() != 0;
    if (!has[topology] || !has[positions] || atoms_ == 0 || atoms_ > max_particles)
      fail("{}: it lacks atoms or their coordinates.", file_.name());
    has_velocities_ = has[velocities];
    if (version_ >= 119 && generation >= 27) {
      is_xdr_ = false;
      const auto body = bytes_.get<uint64_t>();
      if (4 * body == file_.size() - bytes_.position())
        fail(
            "{}: it was written by a beta of GROMACS 2020, whose layout cannot be read. Make it "
            "again with a released version.",
            file_.name());
    }
    if (has[box]) {
      model_.frame.cell = Cell::from_edges({vector(), vector(), vector()});
      skip(18);
    }
    skip(thermostats * (version_ < 69 ? 2 : 1));
    for (const TprInteraction& each : tpr_interactions) {
      if (each.since <= version_) interactions_.push_back(each);
    }
  }

  void skip_parameters() {
    integer();
    std::vector<uint32_t> kinds(count(4));
    for (uint32_t& each : kinds) each = index(interactions_.size());
    skip(1, version_ >= 66 ? 2 : 0);
    for (const uint32_t kind : kinds) {
      const TprInteraction& each = interactions_[kind];
      const TprInteraction::Size size = version_ < each.resized_in ? each.old_size : each.size;
      skip(size.reals, size.integers);
    }
  }

  void read_bonds(size_t atoms, std::vector<Bond>& bonds) {
    using Joins = TprInteraction::Joins;
    const bool lists_hydrogens = version_ >= 78;
    for (const TprInteraction& each : interactions_) {
      const size_t entries = count(4);
      if (each.joins == Joins::nothing) {
        skip(0, entries);
        continue;
      }
      const size_t width = each.joins == Joins::pair ? 3 : lists_hydrogens ? 4 : 2;
      if (entries % width != 0) damaged();
      for (size_t i = 0; i < entries; i += width) {
        integer();
        const uint32_t first = index(atoms);
        if (width == 2 && first + 2 >= atoms) damaged();
        for (uint32_t k = 1; k <= (each.joins == Joins::pair ? 1U : 2U); ++k)
          bonds.push_back({first, width == 2 ? first + k : index(atoms)});
      }
    }
  }

  MoleculeKind read_kind() {
    MoleculeKind kind{symbol()};
    kind.atoms.resize(count(40));
    kind.residues.resize(count(4));
    if (kind.residues.size() > kind.atoms.size()) damaged();
    for (MoleculeKind::Atom& atom : kind.atoms) {
      atom.mass = static_cast<float>(real());
      atom.charge = static_cast<float>(real());
      skip(2, is_xdr_ ? 3 : 2);
      atom.residue = index(kind.residues.size());
      atom.atomic_number = std::clamp(integer(), 0, 255);
    }
    for (MoleculeKind::Atom& atom : kind.atoms) atom.name = symbol();
    for (MoleculeKind::Atom& atom : kind.atoms) atom.type = symbol();
    skip(0, kind.atoms.size());
    int32_t number = 0;
    for (MoleculeKind::Residue& residue : kind.residues) {
      residue = {symbol(), ++number};
      if (version_ < 63) continue;
      residue.number = integer();
      if (const char code = small<char>(); code > ' ') residue.insertion = code;
    }
    read_bonds(kind.atoms.size(), kind.bonds);
    if (kind.bonds.size() > 64 * kind.atoms.size()) damaged();
    skip(0, count(4) + 1);  // charge groups, and then exclusions
    const size_t excluding = count(4);
    skip(0, excluding + 1 + count(4));
    return kind;
  }

  /// As GROMACS does, it numbers molecules of one residue on from those before.
  void add_block(const MoleculeKind& kind) {
    const size_t copies = count(0);
    molecule::AtomTable& table = model_.atoms;
    if (count(0) != kind.atoms.size() || copies * kind.atoms.size() > atoms_ - table.count)
      damaged();
    for (int state = 0; state < 2; ++state) skip(3 * count(4));  // restrained positions
    const size_t mark = kind.name.find("_chain_");
    const std::string_view chain = mark == std::string_view::npos ? "" : kind.name.substr(mark + 7);
    for (size_t copy = 0; copy < copies && !kind.atoms.empty(); ++copy) {
      const auto first = static_cast<uint32_t>(table.count);
      for (const Bond& bond : kind.bonds)
        table.bonds.push_back({first + bond.first, first + bond.second});
      const auto running = static_cast<int32_t>(highest_resid_ + 1);
      for (const MoleculeKind::Atom& atom : kind.atoms) {
        const MoleculeKind::Residue& residue = kind.residues[atom.residue];
        table.resid.push_back(kind.residues.size() == 1 ? running : residue.number);
        highest_resid_ = std::max<int64_t>(highest_resid_, table.resid.back());
        table.texts["name"].push_back(atom.name);
        table.texts["type"].push_back(atom.type);
        table.texts["element"].push_back(molecule::element(atom.atomic_number).symbol);
        table.texts["resname"].push_back(residue.name);
        table.texts["insertion"].push_back(residue.insertion);
        table.texts["segname"].push_back(kind.name);
        table.texts["chain"].push_back(chain);
        masses_.push_back(atom.mass);
        charges_.push_back(atom.charge);
      }
      table.count += kind.atoms.size();
    }
  }

  void skip_to_coordinates() {
    constexpr int kinds_of_group = 10;
    if (version_ < 128) {
      const size_t types = count(4);
      skip(types * (version_ >= 113 ? 0 : version_ >= 60 ? 5 : 3), types);
    }
    if (version_ >= 65) {  // CMAP
      const size_t grids = count(0);
      const size_t side = count(0);
      if (grids > 0 && (grids > 1 << 16 || side > 1 << 16)) damaged();
      skip(4 * grids * side * side);
    }
    for (int i = 0; i <= kinds_of_group; ++i) skip(0, count(4));  // their members, and their names
    for (int i = 0; i < kinds_of_group; ++i) bytes_.take(count(1) * (is_xdr_ ? 4 : 1));
    if (version_ < 120) return;
    integer();  // the upper half of the number of atoms that exclude each other
    skip(0, count(4));
  }

  const InputFile& file_;
  ByteReader bytes_;
  size_t real_bytes_ = 4;
  int32_t version_ = 0;
  bool is_xdr_ = true;
  bool has_velocities_ = false;
  size_t atoms_ = 0;
  int64_t highest_resid_ = 0;
  std::vector<TprInteraction> interactions_;
  std::vector<std::string_view> symbols_;
  std::vector<float> masses_;
  std::vector<float> charges_;
  StructureModel model_;
};

}  // namespace

std::unique_ptr<Trajectory> open_tpr(const Opening& opening) {
  Frame frame;
  try {
    frame = TprReader(*opening.file).read();
  } catch (const CutShort&) {
    fail("{}: the file ends before its coordinates do.", opening.file->name());
  }
  return single_frame(opening, std::move(frame));
}

}  // namespace corpuscle::io
