"""Arrays on the GPU. These need one, and PyTorch, CuPy or JAX."""

import os

import numpy as np
import pytest
from conftest import covered, fcc, has_gpu

import corpuscle

pytestmark = pytest.mark.skipif(not has_gpu(), reason="There is no GPU.")
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


@pytest.fixture(params=["torch", "cupy", "jax.numpy"])
def library(request):
    """The ways to the GPU, and from a result to the host by way of that library."""
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        return lambda array: module.tensor(
            array
        ).cuda(), lambda result: module.from_dlpack(result).cpu().numpy()
    fetch = module.asnumpy if request.param == "cupy" else np.asarray
    return module.asarray, lambda result: fetch(module.from_dlpack(result))


def test_results_equal_those_of_host_arrays(library):
    to_gpu, to_host = library
    points, box = fcc(6, 1.7)
    points = (points + np.random.default_rng(1).normal(0, 0.1, points.shape)).astype(np.float32)
    radii = np.linspace(0.3, 0.6, len(points), dtype=np.float32)

    def results(put):
        mesh = corpuscle.surface(put(points), put(radii), spacing=0.3)
        clusters = corpuscle.analyse(
            "clusters", put(points), cell=put(np.float32([box] * 3)), cutoff=1.0
        )
        stack = put(np.array([points, points + 0.1 * points[::-1] / box]))
        return [
            mesh.vertices, mesh.triangles, mesh.normals, mesh.colours, clusters.columns["cluster"],
            clusters.positions, *corpuscle.gravity(put(points), put(radii), softening=0.01),
            corpuscle.select(put(points), "x > 5"),
            corpuscle.analyse("rmsf", stack).columns["rmsf"],
            corpuscle.analyse("density", put(points), cell=box).grid.values,
        ]  # fmt: skip

    for ours, wanted in zip(results(to_gpu), results(lambda array: array), strict=True):
        assert isinstance(ours, corpuscle.DeviceArray) and isinstance(wanted, np.ndarray)
        np.testing.assert_allclose(to_host(ours), wanted, rtol=1e-5, atol=1e-5)
        np.testing.assert_allclose(ours.to_numpy(), wanted, rtol=1e-5, atol=1e-5)


def test_views_and_runs(library):
    to_gpu, to_host = library
    points = np.random.default_rng(1).uniform(size=(300, 3)).astype(np.float32)
    view = corpuscle.show(to_gpu(points))
    view.update(to_gpu(points / 2))
    assert np.array_equal(to_host(view.sources[0].snapshot(on_device=True).positions), points / 2)
    assert covered(view.png((64, 48))).mean() > 0.1
    with pytest.raises(ValueError, match="NaN or an infinity, in row 0"):
        view.update(to_gpu(points * np.nan))
    with pytest.raises(ValueError, match="is on a GPU"):
        corpuscle.surface(to_gpu(points), backend="cpu")
    run = corpuscle.Simulation("md", atoms=500, on_device=True)
    velocities = to_host(run.frame.columns["velo"])
    run.set_state(velocities=to_gpu(-velocities))
    assert np.array_equal(to_host(run.state["velocities"]), -velocities)


def test_tensors_of_any_type_and_layout():
    torch = pytest.importorskip("torch")
    points = torch.randint(-100, 100, (50, 3), device="cuda")
    forms = [
        points.to(each) for each in (torch.bfloat16, torch.float16, torch.float64, torch.int16)
    ]
    forms += [points.float().requires_grad_(), points.T.contiguous().T, points.repeat(1, 2)[:, 3:]]
    forms += [
        points.cpu().bfloat16(),
        points.cpu().float().requires_grad_(),
        points.cpu().pin_memory(),
    ]
    for form in forms:
        assert (
            corpuscle.show(form, radii=1).sources[0].snapshot().positions.tolist()
            == points.tolist()
        )
    with pytest.raises(TypeError, match="real numbers"):
        corpuscle.surface(points.cfloat())


def test_a_tensor_is_not_read_before_its_stream_has_written_it():
    torch = pytest.importorskip("torch")
    points = torch.zeros(1000, 3, device="cuda")
    view = corpuscle.show(points, radii=1, layers=False)

    class Careless:
        """Does not tell the tensor of any stream, and so shows that the test can fail."""

        shape = points.shape
        __dlpack_device__ = points.__dlpack_device__

        def __dlpack__(self, **_):
            return points.__dlpack__(stream=-1)

    def seen_after_slow_write(given, value, stream):
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(1_000_000_000)
            points.fill_(value)
            view.update(given)
        return view.sources[0].snapshot().positions.min()

    side = torch.cuda.Stream()
    assert seen_after_slow_write(points, 1, side) == 1
    assert seen_after_slow_write(points, 2, torch.cuda.default_stream()) == 2
    assert seen_after_slow_write(Careless(), 3, side) == 2


def test_a_result_is_not_used_again_while_a_stream_still_reads_it():
    torch = pytest.importorskip("torch")
    points = torch.rand(100_000, 3, device="cuda")
    result = torch.from_dlpack(corpuscle.gravity(points, 1).potentials)
    wanted = result.clone()
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(1_000_000_000)
        late_copy = result.clone()
    del result
    corpuscle.gravity(points, 5)
    torch.cuda.synchronize()
    assert torch.equal(late_copy, wanted)
