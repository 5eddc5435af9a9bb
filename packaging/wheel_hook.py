"""What pip runs to build the wheel: the environment and build of ./run, and then bundling."""

import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# That of conda-forge's compilers, as environment.yml installs them.
GLIBC = "2_34"


class WheelHook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            sys.exit("corpuscle: there is no editable install. Run pip install after each change.")
        if sys.platform != "linux":
            sys.exit("corpuscle: it needs Linux.")
        # pip's own paths would mislead the environment's Python.
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith("PYTHON")
        }
        has_stable_abi = sys.version_info >= (3, 12)
        if not has_stable_abi:
            environment["CORPUSCLE_PYTHON"] = os.path.realpath(sys.executable)
        script = Path(self.root, "packaging/stage_python.sh")
        if subprocess.run([script], env=environment, check=False).returncode != 0:
            sys.exit("corpuscle: the build failed, as the lines above say.")
        stage = Path(self.root, "build/python/stage")
        paths = os.pathsep.join([str(stage), *sys.path])
        stubs = subprocess.check_output(
            [sys.executable, "-B", "-m", "corpuscle._stubs"], env=os.environ | {"PYTHONPATH": paths}
        )
        (stage / "corpuscle/__init__.pyi").write_bytes(stubs)
        python = "cp312-abi3" if has_stable_abi else "cp311-cp311"
        build_data["tag"] = f"{python}-manylinux_{GLIBC}_{platform.machine()}"
        build_data["pure_python"] = False
        build_data["force_include"][str(stage / "corpuscle")] = "corpuscle"
