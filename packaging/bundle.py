"""Copies the compiled module into its package, with private copies of the libraries that it needs.

A process has one library of each name, and one definition of each symbol that any library has made
global. NumPy, h5py and PyTorch bring other versions of ours, and may be imported before or after.
So the copies get names of their own, and those with shared state get symbols of their own too.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PREFIX = Path(os.environ["CONDA_PREFIX"])
TOOLS = f"{platform.machine()}-conda-linux-gnu-"
# Every system has this one, and a process must not have two.
FROM_SYSTEM = ("libgcc_s",)
# The graphics driver and GLFW load these by name, and must find the same copies.
KEEP_NAMES = (
    "libEGL",
    "libGL",
    "libGLX",
    "libGLdispatch",
    "libOpenGL",
    "libX11",
    "libxcb",
    "libXau",
    "libXdmcp",
)
OWN_SYMBOLS = ("libstdc++", "libgomp", "libhdf5")
# ImGui's package holds back ends that are never called, for which it links these.
UNUSED = ("libSDL2-2", "libvulkan")


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def stem(name: str) -> str:
    return name.split(".")[0]


def needed_by(file: Path) -> list[str]:
    """The libraries of the environment that it names."""
    names = run("patchelf", "--print-needed", file).split()
    return [
        each for each in names if (PREFIX / "lib" / each).exists() and stem(each) not in FROM_SYSTEM
    ]


def all_needed_by(module: Path) -> list[str]:
    found: list[str] = []
    waiting = needed_by(module)
    while waiting:
        if (name := waiting.pop()) not in found and stem(name) not in UNUSED:
            found.append(name)
            waiting += needed_by(PREFIX / "lib" / name)
    return sorted(found)


def private_name(name: str) -> str:
    return name if stem(name) in KEEP_NAMES else name.replace("lib", "libcorpuscle-", 1)


def symbols_of(file: Path, which: str) -> set[str]:
    rows = (line.split() for line in run(f"{TOOLS}nm", "--dynamic", which, file).splitlines())
    return {row[-1].split("@")[0] for row in rows if row[-2] != "A"}  # which name versions


def copy_privately(source: Path, target: Path, renamed: dict[str, str], rpath: str) -> None:
    run(f"{TOOLS}strip", "--strip-unneeded", "-o", target, source)
    # Libraries look for drivers and settings under the folder that they were installed in, which
    # another user could later make. They get the system's folder, in as many bytes.
    prefix = os.fsencode(PREFIX)
    target.write_bytes(target.read_bytes().replace(prefix, b"/usr".ljust(len(prefix), b"/")))
    own = dict(renamed)
    for name in needed_by(source):
        if stem(name) in UNUSED:
            own |= dict.fromkeys(symbols_of(PREFIX / "lib" / name, "--defined-only"), "abort")
            run("patchelf", "--remove-needed", name, target)
        elif private_name(name) != name:
            run("patchelf", "--replace-needed", name, private_name(name), target)
    used = symbols_of(target, "--defined-only") | symbols_of(target, "--undefined-only")
    if used & own.keys():
        with tempfile.NamedTemporaryFile("w") as table:
            table.writelines(f"{name} {own[name]}\n" for name in sorted(used & own.keys()))
            table.flush()
            run("patchelf", "--rename-dynamic-symbols", table.name, target)
    run("patchelf", "--force-rpath", "--set-rpath", rpath, target)


def describe_packages(names: list[str]) -> str:
    """The package, version and licence of each library."""
    lines = [
        "These libraries come from the packages of conda-forge, whose recipes name their sources.\n"
    ]
    for record in sorted(PREFIX.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if held := [name for name in names if f"lib/{name}" in package["files"]]:
            lines.append(
                f"{package['name']} {package['version']} ({package['license']}): {', '.join(held)}"
            )
    return "\n".join(lines) + "\n"


def main(module: Path, package: Path) -> None:
    names = all_needed_by(module)
    renamed = {
        symbol: f"corpuscle_{symbol}"
        for name in names
        if stem(name) in OWN_SYMBOLS
        for symbol in symbols_of(PREFIX / "lib" / name, "--defined-only")
    }
    folder = package / "libs"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in names:
        target = folder / private_name(name)
        copy_privately(PREFIX / "lib" / name, target, renamed, "$ORIGIN")
        run("patchelf", "--set-soname", target.name, target)
    (folder / "LICENCES.txt").write_text(describe_packages(names))
    for earlier in package.glob("_core*.so"):
        earlier.unlink()
    copy_privately(module, package / module.name, renamed, "$ORIGIN/libs")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
