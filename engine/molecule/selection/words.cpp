#include <algorithm>

#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/selection/conditions.hpp"
#include "molecule/selection/parser.hpp"

namespace corpuscle::molecule::selection {
namespace {

using Meaning = std::pair<std::string_view, std::string_view>;

constexpr Meaning definitions[] = {
    {"helix", "structure H G I"},
    {"sheet", "structure E B"},
    {"turn", "structure T"},
    {"coil", "structure C"},
    {"alpha_helix", "structure H"},
    {"helix_3_10", "structure G"},
    {"pi_helix", "structure I"},
    {"betasheet", "structure E B"},
    {"beta_sheet", "structure E B"},
    {"extended_beta", "structure E"},
    {"bridge_beta", "structure B"},
    {"ligand", "not (protein or nucleic or water or ion or lipid)"},
    {"hetero", "not (protein or nucleic)"},
    {"solvent", "not (protein or nucleic or lipid or sugar)"},
    {"heavy", "noh and radius > 0"},
    {"carbon", "element C"},
    {"nitrogen", "element N"},
    {"oxygen", "element O"},
    {"sulfur", "element S"},
    {"alpha", "protein and name CA"},
    {"amino", "protein"},
    {"acyclic", "protein and not cyclic"},
    {"charged", "acidic or basic"},
    {"large", "protein and not (small or medium)"},
    {"polar", "protein and not hydrophobic"},
    {"surface", "protein and not buried"},
    {"bonded", "numbonds > 0"},
    {"heme", "resname HEM HEME"},
    {"sugar", "glycan or resname AGLC BGLC GLC BGC AGAL BGAL GAL GLA"},
    {"glycan", "resname NAG BGLN FUC AFUC MAN AMAN BMA BMAN"},
    {"drude", "type eq 'DRUD' or type eq 'LP'"},
    {"conformationall", "altloc ''"},
    {"conformationa", "altloc '' A"},
    {"conformationb", "altloc '' B"},
    {"conformationc", "altloc '' C"},
    {"conformationd", "altloc '' D"},
    {"conformatione", "altloc '' E"},
    {"conformationf", "altloc '' F"}};

/// VMD's lists. A force field's name for one of these counts too.
constexpr Meaning amino_acid_classes[] = {
    {"acidic", "ASP GLU"},
    {"basic", "ARG HIS LYS"},
    {"hydrophobic", "ALA ILE LEU MET PHE PRO TRP VAL"},
    {"aromatic", "HIS PHE TRP TYR"},
    {"aliphatic", "ALA GLY ILE LEU VAL"},
    {"buried", "ALA CYS ILE LEU MET PHE TRP VAL"},
    {"cyclic", "HIS PHE PRO TRP TYR"},
    {"small", "ALA GLY SER"},
    {"medium", "ASN ASP ASX CYS HYP PCA PRO THR VAL"},
    {"neutral", "ASX CYS GLN GLX HIS HYP MET PCA PHE TRP TYR VAL"}};

/// Classes of nucleotides, by the letters of their bases.
constexpr Meaning nucleotide_classes[] = {
    {"purine", "AG"}, {"pyrimidine", "CTU"}, {"at", "AT"}, {"cg", "CG"}};

std::string_view look_up(std::span<const Meaning> table, std::string_view word) {
  const auto* found = find_by(table, &Meaning::first, word);
  return found == nullptr ? "" : found->second;
}

Mask class_members(const Frame& frame, const std::string& name) {
  const Topology& topology = *frame.topology;
  if (name == "all" || name == "none") return Mask(frame.count(), name == "all" ? 1 : 0);
  if (name == "hydrogen" || name == "noh") {
    const bool wanted = name == "hydrogen";
    return where(frame, [&](size_t i) { return (topology.atomic_number[i] == 1) == wanted; });
  }
  const std::vector<ResidueKind> kinds = kinds_of_atoms(topology);
  const TextColumn& names = topology.labels("name");
  if (name == "backbone") {
    return where(frame, [&](size_t i) { return is_backbone_atom(kinds[i], names[i]); });
  }
  if (name == "sidechain") {
    return where(frame, [&](size_t i) {
      return kinds[i] == ResidueKind::protein && !is_backbone_atom(kinds[i], names[i]);
    });
  }
  const ResidueKind kind = name == "protein"           ? ResidueKind::protein
                           : name == "nucleic"         ? ResidueKind::nucleic
                           : name.starts_with("water") ? ResidueKind::water
                           : name.starts_with("ion")   ? ResidueKind::ion
                                                       : ResidueKind::lipid;
  return where(frame, [&](size_t i) { return kinds[i] == kind; });
}

}  // namespace

const std::vector<std::string>& single_words() {
  static const std::vector<std::string> words = [] {
    std::vector<std::string> all = split(reserved_words, ' ');
    for (const auto table :
         {std::span<const Meaning>(definitions), {amino_acid_classes}, {nucleotide_classes}}) {
      for (const Meaning& each : table) all.emplace_back(each.first);
    }
    return all;
  }();
  return words;
}

std::string_view definition_of(std::string_view word) {
  return look_up(definitions, word);
}

Condition in_class(const std::string& word) {
  if (const std::string_view members = look_up(amino_acid_classes, word); !members.empty()) {
    return label_matches(
        "resname", [members, by_charge = is_one_of(word, "acidic basic")](const std::string& name) {
          return (is_one_of(name, members) || is_one_of(standard_amino_acid(name), members)) &&
                 !(by_charge && is_uncharged_form(name));
        });
  }
  if (const std::string_view bases = look_up(nucleotide_classes, word); !bases.empty()) {
    return label_matches("resname", [bases](const std::string& name) {
      return residue_kind(name) == ResidueKind::nucleic &&
             bases.find(residue_letter(name)) != std::string_view::npos;
    });
  }
  return {[word](const Frame& frame) { return class_members(frame, word); }};
}

}  // namespace corpuscle::molecule::selection
