#!/usr/bin/env python3
"""Times LAMMPS while each kind of client takes its frames, against one that only drains the socket.

    unshare -rn scripts/bench_imd.py LMP [CELLS [RATE [STEPS [ROUNDS]]]]

LAMMPS listens on every address, so this refuses to run where there is any but loopback. LAMMPS gets
the first core, and the client all the others.
"""

import os
import re
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = str(Path(__file__).resolve().parents[1] / "build" / "corpuscle")
MELT = """
units lj
lattice fcc 0.8442
region box block 0 {cells} 0 {cells} 0 {cells}
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.44 87287
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neigh_modify every 20 delay 0 check no
write_data melt.data
fix motion all nve
fix link all imd {port} trate {rate} version 3
run {steps}
"""
CLIENTS = {
    "drain": [],
    "window": ["xvfb-run", "-a", "-s", "-screen 0 1360x860x24", PROGRAM],
    "convert": [PROGRAM, "convert", "-o", "melt.xtc"],
    "analyse": [PROGRAM, "analyse", "cna", "--frames", ":"],
}


def drain(port: int) -> None:
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(struct.pack(">ii", 3, 0))
        memory = bytearray(1 << 22)
        while link.recv_into(memory):
            pass


def seconds_with(client: str, lammps: str, port: int, melt: str) -> float:
    cores = sorted(os.sched_getaffinity(0))
    Path("in.melt").write_text(melt)
    with open("engine.log", "w") as log:
        engine = subprocess.Popen(
            ["taskset", "-c", str(cores[0]), lammps, "-in", "in.melt", "-log", "none"],
            stdout=log, env=os.environ | {"OMP_NUM_THREADS": "1"},
        )  # fmt: skip
    while "Waiting for IMD" not in Path("engine.log").read_text() and engine.poll() is None:
        time.sleep(0.05)
    os.sched_setaffinity(0, cores[1:])
    if client == "drain":
        drain(port)
        engine.wait()
    else:
        words = [*CLIENTS[client], "melt.data", f"imd://127.0.0.1:{port}"]
        with subprocess.Popen(
            words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        ) as process:
            while engine.poll() is None and process.poll() is None:
                time.sleep(0.2)
            if client == "window":
                os.killpg(process.pid, 15)
    os.sched_setaffinity(0, cores)
    engine.wait(10)
    said = Path("engine.log").read_text()
    if "detached" in said:
        sys.exit(f"The client {client} left before the end.")
    return float(re.findall(r"Loop time of (\S+)", said)[0])


def main(lammps: str, cells: int = 20, rate: int = 10, steps: int = 1000, rounds: int = 5) -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Run this under 'unshare -rn'.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    times: dict[str, list[float]] = {client: [] for client in CLIENTS}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_STATE_HOME"] = folder
        for port, client in enumerate(list(CLIENTS) * rounds, 9000):
            melt = MELT.format(cells=cells, port=port, rate=rate, steps=steps)
            times[client].append(seconds_with(client, lammps, port, melt))
    for client, own in times.items():
        ratio = statistics.median(a / b for a, b in zip(own, times["drain"], strict=True))
        spread = f"{min(own):.2f} to {max(own):.2f}"
        print(f"{client:8} {statistics.median(own):.2f} s ({spread}), {ratio - 1:+.1%}")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), *map(int, sys.argv[2:]))
