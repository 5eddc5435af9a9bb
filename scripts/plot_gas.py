#!/usr/bin/env python3
"""Runs Sod's tube, Sedov's blast and Evrard's collapse, and compares them with the exact answers.

    scripts/plot_gas.py build/corpuscle docs/images/gas.png 16000 128000 1024000

It prints the errors for each number of particles, and plots the last. It needs Matplotlib.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Values = NDArray[np.float64]
Table = dict[str, Values]

GAMMA = 5 / 3
# Sod's tube at t = 0.2
SOD_PRESSURE, SOD_SPEED, SOD_DENSITIES = 0.293945, 0.841195, (0.479689, 0.229806)
SOD_CONTACT, SOD_SHOCK = 0.168239, 0.368895
SOD_HEAD = -0.2 * GAMMA**0.5
SOD_TAIL = SOD_HEAD + 0.2 * SOD_SPEED * (GAMMA + 1) / 2
# Sedov's blast at t = 0.05
SEDOV_RADIUS = 0.347468


def read(path: Path, names: str) -> Table:
    with path.open() as file:
        header = file.readline().strip().split(",")
        places = [header.index(name) for name in names.split()]
        columns = np.loadtxt(file, delimiter=",", usecols=places, unpack=True)
    return dict(zip(names.split(), columns, strict=True))


def run(program: str, model: str, count: str, dt: float, steps: int) -> tuple[Table, Table]:
    """Gives the last state and the log."""
    with tempfile.TemporaryDirectory() as folder:
        state, log = Path(folder, "state.csv"), Path(folder, "log.csv")
        flags = f"--model {model} --bodies {count} --integrator blocks --dt {dt} --steps {steps}"
        command = [program, "run", "gravity", *flags.split(), "-o", str(state), "--log", str(log)]
        subprocess.run(command, check=True, capture_output=True)
        return (
            read(state, "x y z vx density pressure"),
            read(log, "time energy kinetic_energy potential_energy thermal_energy energy_error"),
        )


def exact_sod() -> Table:
    fan = np.linspace(SOD_HEAD, SOD_TAIL, 50)
    speed = 2 / (GAMMA + 1) * (fan - SOD_HEAD) / 0.2
    density = (1 - (GAMMA - 1) / 2 * speed / GAMMA**0.5) ** (2 / (GAMMA - 1))
    left, right = SOD_DENSITIES
    return {
        "x": np.r_[-0.5, fan, SOD_CONTACT, SOD_CONTACT, SOD_SHOCK, SOD_SHOCK, 0.5],
        "density": np.r_[1, density, left, right, right, 0.125, 0.125],
        "pressure": np.r_[1, density**GAMMA, [SOD_PRESSURE] * 3, 0.1, 0.1],
        "vx": np.r_[0, speed, [SOD_SPEED] * 3, 0, 0],
    }


def exact_sedov() -> tuple[Values, Values]:
    """Radii and densities, from Landau and Lifshitz's Fluid Mechanics, section 106."""
    g = GAMMA
    v = 1 / g + (2 / (g + 1) - 1 / g) * np.linspace(0, 1, 400) ** 6
    jump = (g + 1) / (g - 1)
    a, b = (g + 1) / (7 - g) * (5 - (3 * g - 1) * v), jump * np.maximum(g * v - 1, 0)
    power = -(13 * g * g - 7 * g + 12) / ((3 * g - 1) * (2 * g + 1))
    radius = (((g + 1) * v / 2) ** -2 * a**power * b ** (5 * (g - 1) / (2 * g + 1))) ** 0.2
    density = jump * b ** (3 / (2 * g + 1)) * (a**power * (jump * (1 - v)) ** 2) ** (-1 / (2 - g))
    return np.r_[SEDOV_RADIUS * radius, SEDOV_RADIUS, 0.5], np.r_[density, 1, 1]


def plateau_error(tube: Table) -> float:
    """The largest relative error of a mean over the middle half of a plateau."""
    errors = []
    ends = [(SOD_TAIL, SOD_CONTACT), (SOD_CONTACT, SOD_SHOCK)]
    for (low, high), density in zip(ends, SOD_DENSITIES, strict=True):
        within = abs(tube["x"] - (low + high) / 2) < (high - low) / 4
        wanted = {"density": density, "pressure": SOD_PRESSURE, "vx": SOD_SPEED}
        errors += [abs(tube[name][within].mean() / wanted[name] - 1) for name in wanted]
    return float(max(errors))


def profile_error(tube: Table) -> float:
    """The mean relative error of the particles' densities."""
    exact = exact_sod()
    within = abs(tube["x"]) < 0.5
    wanted = np.interp(tube["x"][within], exact["x"], exact["density"])
    return float(abs(tube["density"][within] / wanted - 1).mean())


def radii(state: Table) -> Values:
    return np.asarray(np.linalg.norm([state[axis] for axis in "xyz"], axis=0))


def shock_radii(blast: Table) -> Values:
    """Where the density in shells of 200 particles peaks, and where it has fallen halfway to 1."""
    order = np.argsort(radii(blast))[: len(blast["x"]) // 200 * 200]
    radius = radii(blast)[order].reshape(-1, 200).mean(axis=1)
    density = blast["density"][order].reshape(-1, 200).mean(axis=1)
    half = (density.max() + 1) / 2
    last = np.flatnonzero(density > half)[-1]
    front = np.interp(half, density[[last + 1, last]], radius[[last + 1, last]])
    return np.array([radius[density.argmax()], front])


def draw(tube: Table, blast: Table, collapse: Table) -> Figure:
    figure = Figure(figsize=(11, 6.4), layout="constrained")
    top, (sedov, energies, error) = figure.subplots(2, 3)
    exact = exact_sod()
    labels = {"density": "Density", "pressure": "Pressure", "vx": "Velocity"}
    for axes, (name, label) in zip(top, labels.items(), strict=True):
        axes.plot(tube["x"], tube[name], ".", markersize=2, label="Particles")
        axes.plot(exact["x"], exact[name], "k", linewidth=1, label="Exact")
        axes.set(xlim=(-0.5, 0.5), ylim=(-0.05, 1.05), xlabel="x", ylabel=label)
        axes.set_title("Sod's tube at t = 0.2")
    top[0].legend(frameon=False, markerscale=4)
    sedov.plot(radii(blast), blast["density"], ".", markersize=1)
    sedov.plot(*exact_sedov(), "k", linewidth=1)
    sedov.set(xlim=(0, 0.5), xlabel="Radius", ylabel="Density", title="Sedov's blast at t = 0.05")
    for name in ("thermal_energy", "kinetic_energy", "energy", "potential_energy"):
        label = "Total" if name == "energy" else name.split("_")[0].capitalize()
        energies.plot(collapse["time"], collapse[name], label=label)
    energies.axhline(-2 / 3 + 0.05, color="k", linewidth=1, linestyle="--", label="Exact total")
    energies.set(xlabel="Time", ylabel="Energy", title="Evrard's collapse", ylim=(-2.7, 3.3))
    energies.legend(frameon=False, fontsize=8, loc="upper right", ncols=2)
    error.plot(collapse["time"], 100 * collapse["energy_error"])
    error.axhline(0, color="k", linewidth=1)
    error.set(xlabel="Time", ylabel="Change of the energy, %", title="Evrard's collapse")
    return figure


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    program, picture, *counts = sys.argv[1:]
    titles = ["Sod's plateaus", "Sod's profile", "Sedov's peak", "Sedov's front", "Evrard's energy"]
    print("Particles" + "".join(f"{title:>17}" for title in titles))
    for count in counts:
        tube, _ = run(program, "sod", count, 0.01, 20)
        blast, _ = run(program, "sedov", count, 0.005, 10)
        _, collapse = run(program, "evrard", count, 0.02, 150)
        errors = [plateau_error(tube), profile_error(tube), *shock_radii(blast) / SEDOV_RADIUS - 1]
        errors.append(abs(collapse["energy_error"]).max())
        print(f"{count:>9}" + "".join(f"{error:17.2%}" for error in errors))
    draw(tube, blast, collapse).savefig(picture, dpi=100)


if __name__ == "__main__":
    main()
