"""Whatever Python passes is handled, or named in an exception."""

import gc

import numpy as np
import pytest
from conftest import run_python

import corpuscle

POINTS = np.array([[0, 0, 0], [1, 2, 0], [0, 3, 4], [7, 7, 7]], float)


def positions_taken(array):
    return corpuscle.show(array, radii=1).sources[0].snapshot().positions


def test_every_type_and_layout_gives_the_same():
    read_only = POINTS.copy()
    read_only.flags.writeable = False
    records = np.zeros(4, [("flag", "u1"), ("place", "f8", 3)])
    records["place"] = POINTS
    forms = [
        POINTS.astype(each)
        for each in ("f2", "f4", ">f4", "g", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")
    ]
    forms += [
        POINTS.tolist(), np.asfortranarray(POINTS), read_only, records["place"],
        np.repeat(POINTS, 2, axis=0)[::2], POINTS[::-1, ::-1].copy()[::-1, ::-1],
    ]  # fmt: skip
    for form in forms:
        assert positions_taken(form).tolist() == POINTS.tolist()
    assert positions_taken(np.broadcast_to(POINTS[2], (2, 3))).tolist() == [[0, 3, 4]] * 2
    assert positions_taken(POINTS[:, :2]).tolist() == (POINTS * [1, 1, 0]).tolist()


def test_every_half_float_is_read_exactly():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    view = corpuscle.show(np.zeros((1 << 16, 3)), radii=1, columns={"half": halves}, layers=False)
    np.testing.assert_array_equal(view.sources[0].snapshot().columns["half"], halves.astype("f4"))


def test_arrays_may_be_changed_or_freed_on_either_side(backend):
    given = POINTS.copy()
    view = corpuscle.show(given, radii=1, backend=backend)
    given[:] = np.nan
    del given
    taken = view.sources[0].snapshot().positions
    taken += 1
    assert view.sources[0].snapshot().positions.tolist() == POINTS.tolist()
    mesh = corpuscle.surface(POINTS, 1, backend=backend)
    triangles = mesh.triangles
    triangles[:] = 2**30
    assert 0 < mesh.area < 1000
    del view, mesh
    gc.collect()
    assert (taken.tolist(), triangles.min()) == ((POINTS + 1).tolist(), 2**30)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"data": np.zeros(3)}, ValueError, r"shape \(N, 3\)"),
        ({"data": np.zeros((3, 4))}, ValueError, r"not \(3, 4\)"),
        ({"data": POINTS.astype(complex)}, TypeError, "complex"),
        ({"data": None}, TypeError, "NoneType"),
        ({"data": {"a": 1}}, TypeError, "dict"),
        (
            {"data": np.where(POINTS == 4, np.nan, POINTS)},
            ValueError,
            "NaN or an infinity, in row 2",
        ),
        ({"data": np.ma.masked_equal(POINTS, 4)}, ValueError, "masked"),
        ({"data": POINTS * 1e300}, ValueError, "beyond"),
        ({"data": np.broadcast_to(0.0, (10**12, 3))}, ValueError, "the limit is"),
        ({"data": np.zeros((0, 4, 3))}, ValueError, "no frames"),
        ({"radii": [1, 2]}, ValueError, "2 rows, and there are 4"),
        ({"radii": -1}, ValueError, "negative"),
        ({"radii": [1, 1, np.inf, 1]}, ValueError, "row 2"),
        ({"radii": POINTS}, ValueError, "3 numbers in each row"),
        ({"cell": np.ones((3, 3))}, ValueError, "enclose a volume"),
        ({"cell": [1, 1, np.nan]}, ValueError, "finite"),
        ({"cell": [5, 5, 5, 10, 10, 170]}, ValueError, "finite"),
        ({"cell": [1, 2, 3, 4]}, ValueError, "cell must be"),
        ({"elements": ["C"]}, ValueError, "1 of element, and 4"),
        ({"columns": [1]}, TypeError, "dict"),
        ({"columns": {"a": np.zeros((4, 2, 2))}}, ValueError, "a row for each"),
        ({"selection": "a\0"}, ValueError, "null"),
        ({"spacing": None}, TypeError, "spacing must be float"),
        ({"spacing": float("nan")}, ValueError, "spacing must be a number"),
        ({"backend": "opencl"}, ValueError, "auto, cuda or cpu"),
    ],
)
def test_bad_input_is_named(change, error, words):
    with pytest.raises(error, match=words):
        corpuscle.surface(**{"data": POINTS, "radii": 1} | change)


def test_nothing_ends_the_interpreter(backend):
    calls = run_python(
        f"""
        import random, warnings
        import numpy as np
        import corpuscle
        from corpuscle._parameters import GROUPS, kinds

        warnings.simplefilter("ignore")
        dice, numbers = random.Random(1), np.random.default_rng(1)
        odd = [None, True, -1, 0, 1, 2**70, 1e-300, 1e300, float("nan"), "", "all", "\\udc80",
               b"a", [], [[]], [1, "a"], {{}}, (1, 2, 3), np.zeros(3), np.ones((2, 2)), object(),
               range(3), slice(None, None, -1)]

        def points():
            count = dice.choice([0, 1, 2, 30])
            scale = dice.choice([0, 1e-30, 1, 3, 3, 3, 1e6, 1e17])
            return scale * numbers.normal(size=dice.choice([(count, 3), (count, 2), (2, count, 3)]))

        def keywords(group):
            extras = ["radii", "cell", "periodic", "columns", "elements", "align", "frames"]
            names = dice.sample([*group.parameters, *extras], dice.choice([0, 0, 1]))
            radii = dice.choice([0, 1e-20, 1, 1e17])
            usual = dice.choice([{{}}, {{"cell": 8}}, {{"radii": radii}}])
            return usual | {{name: dice.choice(odd) for name in names}} | {{"backend": "{backend}"}}

        def analyse():
            kind, group = dice.choice(list(kinds("modifiers").items()))
            result = corpuscle.analyse(kind, points(), **keywords(group))
            return dict(result.columns), result.tables, result.grid

        def draw():
            view = corpuscle.show(points(), **keywords(GROUPS["sources.python"]))
            view.add_layer(dice.choice(list(kinds("layers"))))
            if dice.random() < 0.5:
                view.update(points())
            view.png((16, 16))

        def simulate():
            kind, size = dice.choice([("gravity", "bodies"), ("tissue", "cells"), ("md", "atoms")])
            run = corpuscle.Simulation(kind, backend="{backend}", **{{size: 256}})
            name, values = dice.choice(list(run.state.items()))
            run.set_state(**{{name: dice.choice([0, 1e-30, 1e17, 0.5]) * values}})
            run.advance(2)

        work = [analyse] * 8 + [draw, simulate,
            lambda: corpuscle.surface(points(), **keywords(GROUPS["layers.surface"])).area,
            lambda: corpuscle.gravity(points(), dice.choice([*odd, 1, 1, 1, 1e18]),
                                      backend="{backend}"),
            lambda: corpuscle.select(dice.choice([points(), *odd]), dice.choice(odd),
                                     backend="{backend}")]
        done = 0
        for _ in range(600):
            try:
                dice.choice(work)()
                done += 1
            except (ValueError, TypeError, IndexError, OSError, MemoryError, OverflowError,
                    RuntimeError) as error:
                assert "CUDA failed" not in str(error), error
        print(done)
    """,
        CORPUSCLE_DEVICE_MIB="1024",
    )
    assert int(calls) > 100
