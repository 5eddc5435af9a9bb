"""The methods that need no OpenGL.

Each takes `data` as `show` does: an array of positions, a stack of those, an object of MDAnalysis,
MDTraj, ASE or OpenMM, a file's name, or a list with a topology and its trajectories. With arrays
and objects, the keywords `cell`, `periodic`, `radii`, `elements` and `columns` describe the
particles further. Keywords such as `whole`, `centre` and `align` move them first, as in a view.
`backend` is "auto", "cuda" or "cpu".
"""

import inspect
from collections.abc import Callable
from typing import Any

from corpuscle._engine import core
from corpuscle._frames import Extras
from corpuscle._inputs import (
    Frames,
    frame_range,
    is_address,
    open_paths,
    open_supplied,
    paths_in,
    supply_of,
)
from corpuscle._parameters import GROUPS, Group, PathLike, checked_text, kinds, whole_path
from corpuscle.arrays import give_numbers, give_positions
from corpuscle.results import (
    Analysis,
    Array,
    Forces,
    Grid,
    IlsMap,
    Mesh,
    Series,
    Site,
    series_by_name,
)

# Parameters that matter only to a view, or for which these functions have arguments of their own.
FOR_VIEWS = (
    "source",
    "visible",
    "enabled",
    "name",
    "clipped",
    "opacity",
    "plot",
    "frames",
    "over_frames",
)


class _Job:
    """A private scene with one source. `values` are the keywords that belong to `group`."""

    def __init__(
        self,
        data: Any,
        keywords: dict[str, Any],
        group: Group | None,
        backend: str,
        is_exact: bool = False,
    ) -> None:
        mine = {
            name: keywords.pop(name)
            for name in list(keywords)
            if group and _is_own(name, keywords[name], group)
        }
        self.values = group.to_engine(mine) if group else {}
        self.scene = core.Scene(checked_text(backend, "backend"))
        self.is_placed = bool(keywords.keys() & {"whole", "wrap_molecules", "centre", "periodic"})
        self.is_aligned = "align" in keywords
        paths = paths_in(data)
        self.is_scene = bool(paths and (paths[0].startswith("demo:") or paths[0].endswith(".toml")))
        of_source = GROUPS["sources.python"].parameters.keys() | Extras.__dataclass_fields__.keys()
        if group and not paths:
            group.to_engine(
                {name: value for name, value in keywords.items() if name not in of_source}
            )
        if paths and is_address(paths[-1]):
            keywords.setdefault("keep", "unread")
        if paths:
            open_paths(self.scene, paths, keywords, False)
            self.destination = core.host_destination(backend)
        else:
            supply = supply_of(data, keywords, backend, False, is_exact)
            open_supplied(self.scene, supply.source(False), keywords, False)
            self.destination = core.destination_of(supply.first)

    def steady(self, fits: bool) -> None:
        """Keeps a macromolecule whole and, with `fits`, aligned, as the commands do."""
        if not self.is_scene and not self.is_placed:
            self.scene.steady()
        if (
            fits
            and not self.is_aligned
            and not self.scene.get(self.scene.items("sources")[0][0], "align")
        ):
            self.scene.set("sources.0", {"align": "auto"})


def _is_own(name: str, value: Any, group: Group) -> bool:
    """Whether a keyword is the group's. A layer's `radii` are by label, and not by particle."""
    return name in group.parameters and (name != "radii" or isinstance(value, str | dict))


def surface(
    data: Any, radii: Any = None, *, frame: int = 0, backend: str = "auto", **parameters: Any
) -> Mesh:
    """Computes a QuickSurf, solvent-excluded or solvent-accessible surface around particles.

    `data` is anything that `show` takes, and `frame` is the index of the frame to use. `radii` is
    one number, or one for each particle. By default, atoms have their van der Waals radii. The
    default lengths suit atoms in ångströms, so give `spacing` if your units are different.
    """
    group = GROUPS["layers.surface"]
    if radii is not None:
        parameters["radii"] = radii
    is_plain = parameters.keys() <= group.parameters.keys() | Extras.__dataclass_fields__.keys()
    if is_plain and frame == 0 and hasattr(data, "shape"):  # which needs no scene
        values = {
            name: parameters.pop(name)
            for name in list(parameters)
            if _is_own(name, parameters[name], group)
        }
        return Mesh(
            core.surface(supply_of(data, parameters, backend, False).first, group.to_engine(values))
        )
    job = _Job(data, parameters, group, backend)
    job.steady(False)
    job.scene.add("layers", "surface", job.values)
    held = core.frame_in(job.scene, frame_range(frame), job.destination)
    # The scene has scaled the defaults of lengths to the source.
    target = job.scene.items("layers")[-1][0]
    keys = [each.key for each in group.parameters.values()]
    return Mesh(core.surface(held, {key: job.scene.get(target, key) for key in keys}))


def analyse(
    kind: str,
    data: Any,
    *,
    frames: Frames = None,
    output: PathLike | None = None,
    backend: str = "auto",
    **parameters: Any,
) -> Analysis:
    """Runs one kind of analysis, with that kind's parameters as keywords.

    `data` is anything that `show` takes. `frames` is one index, a slice or a range. By default, an
    analysis that averages over frames uses all of them, and any other uses the first frame.
    `output` names a file in which to save the resulting table, particles or map.
    """
    kind = core.kind_of_modifier(checked_text(kind, "kind"))
    group = GROUPS[f"modifiers.{kind}"]
    job = _Job(data, parameters, group, backend)
    if group.traits["is_fitted"]:
        job.steady(True)
    job.scene.add("modifiers", kind, job.values)
    if frames is None and not group.traits["sums_frames"]:
        frames = 0
    path = "" if output is None else whole_path(output)
    held, rows = core.analyse(job.scene, frame_range(frames), path, job.destination)
    return Analysis(held, {name: each.values for name, each in series_by_name(rows).items()})


def ils(data: Any, *, frames: Frames = None, backend: str = "auto", **parameters: Any) -> IlsMap:
    """Computes a map of a gas probe's free energy, by implicit ligand sampling.

    `data` is anything that `show` takes. `frames` is one index, a slice or a range, and by default
    all frames. A macromolecule is fitted on its backbone first, unless `align` is given.
    """
    job = _Job(data, parameters, GROUPS["layers.ils"], backend)
    job.steady(
        not isinstance(frames, int)
        and job.values.get("around") != "cell"
        and job.scene.frame_count() > 1
    )
    job.scene.add("layers", "ils", job.values)
    held = core.average_ils(job.scene, frame_range(frames), job.destination)
    parts = held.describe()
    parts["energies"] = Grid(parts["energies"], *parts.pop("lattice"))
    parts["sites"] = [Site(*each) for each in parts["sites"]]
    return IlsMap(**parts, _held=held)


def measure(
    quantity: str,
    data: Any,
    *selections: str,
    frames: Frames = None,
    backend: str = "auto",
    **parameters: Any,
) -> Series:
    """Measures a distance, angle, dihedral, RMSD or radius of gyration in each frame.

    `quantity` is "distance", "angle", "dihedral", "rmsd" or "gyration". The first three take two,
    three and four selections, and use their centres of mass. The last two take one selection.
    `data` is anything that `show` takes. `frames` is one index, a slice or a range, and by default
    all frames.
    """
    names = ("first", "second", "third", "fourth")
    parameters |= dict(zip(names, selections, strict=False), quantity=quantity)
    job = _Job(data, parameters, GROUPS["layers.measure"], backend)
    needed = core.selections_measured(job.values["quantity"])
    if len(selections) != needed:
        raise TypeError(f"{quantity} takes {needed} selections, and {len(selections)} were given.")
    job.steady(False)
    job.scene.add("layers", "measure", job.values)
    return list(series_by_name(core.measure(job.scene, frame_range(frames))).values())[-1]


def select(
    data: Any, selection: str, *, frame: int = 0, backend: str = "auto", **keywords: Any
) -> Array:
    """Returns the indices, from 0, of the particles that a selection in VMD's language chooses."""
    job = _Job(data, keywords, None, backend)
    held = core.frame_in(job.scene, frame_range(frame), job.destination)
    return core.select(held, checked_text(selection, "selection"))


def convert(
    data: Any,
    output: PathLike,
    *,
    selection: str = "all",
    frames: Frames = None,
    backend: str = "auto",
    **keywords: Any,
) -> None:
    """Saves the selected particles as .pdb, .gro, .extxyz, .csv, .xtc or .dcd.

    `data` is anything that `show` takes. `frames` is one index, a slice or a range, and by default
    all frames.
    """
    job = _Job(data, keywords, None, backend, is_exact=True)
    core.convert(
        job.scene, frame_range(frames), whole_path(output), checked_text(selection, "selection")
    )


def gravity(
    positions: Any,
    masses: Any,
    *,
    softening: float = 0.0,
    theta: float = core.default_theta,
    g: float = 1.0,
    backend: str = "auto",
) -> Forces:
    """Computes each body's gravitational acceleration and potential with a tree code.

    `masses` is one number, or one for each body. `softening` is the Plummer softening length, and
    `g` the gravitational constant. A lower opening angle `theta` is more accurate, and 0 gives the
    direct sum. With the default, 99% of accelerations have a relative error under about 4e-4. Sums
    are in single precision, and the results are float64 only if `positions` is.
    """
    given = give_positions(positions), give_numbers(masses, "masses")
    return Forces(
        *core.gravity(
            checked_text(backend, "backend"), *given, float(softening), float(theta), float(g)
        )
    )


def release_memory(backend: str = "auto") -> None:
    """Frees the memory that is kept to make the next call fast, for another library to use."""
    core.forget_surfaces()
    core.forget_topology()
    core.free_recycled(checked_text(backend, "backend"))


def _append_help(function: Callable[..., Any], heading: str, body: str) -> None:
    function.__doc__ = (
        f"{inspect.cleandoc(function.__doc__ or '')}\n\n{heading}\n{'-' * len(heading)}\n{body}"
    )


_append_help(surface, "Parameters", GROUPS["layers.surface"].describe([*FOR_VIEWS, "radii"]))
_append_help(ils, "Parameters", GROUPS["layers.ils"].describe(FOR_VIEWS))
for _kind, _group in kinds("modifiers").items():
    _append_help(analyse, _kind, f"{_group.help}\n\n{_group.describe(FOR_VIEWS)}")
