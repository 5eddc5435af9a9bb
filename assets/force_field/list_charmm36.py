"""Makes charmm36.str. README.md beside this script says how to run it."""

import argparse
from pathlib import Path
from xml.etree import ElementTree

KJ_PER_KCAL = 4.184
RESIDUES = (
    "ALA ARG ASN ASP CYS GLN GLU GLY HSD HSE HSP ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL "
    "ADE CYT GUA THY URA HEME"
)


def stream(roots: list[ElementTree.Element]) -> list[str]:
    lines = ["* CHARMM36: atom types of standard residues, and Lennard-Jones values", "*"]
    lines.append("read rtf card")
    residues = {each.attrib["name"]: each for each in roots[0].iterfind("Residues/Residue")}
    for name in RESIDUES.split():
        lines.append(f"RESI {name}")
        for atom in residues[name].iterfind("Atom"):
            lines.append(f"ATOM {atom.attrib['name']} {atom.attrib['type']}")
    lines += ["END", "read para card", "NONBONDED"]
    for root in roots:
        for atom in root.iterfind("LennardJonesForce/Atom"):
            epsilon = float(atom.attrib["epsilon"]) / KJ_PER_KCAL
            rmin_half = 10 * float(atom.attrib["sigma"]) * 2 ** (1 / 6) / 2
            lines.append(f"{atom.attrib['type']} 0 -{epsilon:.6g} {rmin_half:.6g}")
    return [*lines, "END"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder openmm/app/data")
    data = parser.parse_args().data
    files = (data / "charmm36.xml", data / "charmm36" / "water.xml")
    lines = stream([ElementTree.parse(file).getroot() for file in files])
    Path(__file__).with_name("charmm36.str").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
