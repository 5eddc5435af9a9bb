#!/usr/bin/env python3
"""Runs the commands in the manual, opens its scenes, and follows its links.

Without any page named, it also runs the examples in the commands' help.

Each page gets a scratch folder with the files of manual-files.sh, in which its blocks run in turn.
There is no display, so a command that opens a window draws a PNG. A comment on the line before a
block changes what is done with it:

    <!-- ci: run with --steps 20 -n 2 -->   those flags get these values, wherever they stand
    <!-- ci: save as probe.xyz -->          it is a file, for later blocks
    <!-- ci: skip, it needs Slurm -->       only the program's flags are checked
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCE = re.compile(
    r"^(?: *<!-- ci: (?P<mark>[^\n]*) -->\n)?(?P<indent> *)```(?P<language>\w*)\n"
    r"(?P<text>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
SHELLS = ("sh", "bash")


class Failure(Exception):
    pass


@dataclass
class Block:
    line: int
    language: str
    text: str
    mark: str

    def commands(self) -> list[str]:
        lines = (line.strip() for line in self.text.replace("\\\n", " ").splitlines())
        return [line for line in lines if line and not line.startswith("#")]


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text()
    for found in FENCE.finditer(text):
        line = text.count("\n", 0, found.start("language")) + 1
        yield Block(line, found["language"], found["text"], found["mark"] or "")


def with_values(script: str, flags: list[str]) -> str:
    for flag, value in zip(flags[::2], flags[1::2], strict=True):
        script, count = re.subn(rf"(?<=\s){re.escape(flag)} \S+", f"{flag} {value}", script)
        if count == 0:
            raise Failure(f"Its mark sets {flag}, which none of its commands has.")
    return script


def program_arguments(command: str) -> list[str] | None:
    """Those after the program's name, if the command starts it, perhaps under a launcher."""
    words = shlex.shlex(command, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    found = list(words)
    for place, word in enumerate(found):
        if word in ("./run", "corpuscle") or word.endswith(("build/corpuscle", "bin/corpuscle")):
            if place > 0 and found[0] not in ("mpirun", "srun", "time", "ncu", "nsys"):
                return None
            rest = found[place + 1 :]
            ends = [i for i, each in enumerate(rest) if each[:1] in tuple(words.punctuation_chars)]
            return rest[: min(ends, default=len(rest))]
    return None


class Workplace:
    """A scratch folder, in which `corpuscle` and `./run` both start the program."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.folder = folder
        (folder / "bin").mkdir()
        (folder / "bin/corpuscle").symlink_to(program)
        if (mpirun := ROOT / ".env/main/bin/mpirun").exists():
            self.write_script("bin/mpirun", f'exec {shlex.quote(str(mpirun))} "$@"')
        self.write_script(
            "run",
            '[[ ${1:-} != --ranks ]] || exec mpirun -n "$2" corpuscle "${@:3}"\n'
            'exec corpuscle "$@"',
        )
        self.environment = {
            key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")
        } | {
            "PATH": f"{folder}/bin:{os.environ['PATH']}",
            "XDG_STATE_HOME": str(folder),
            # Ranks may be root, may outnumber the cores, and stay on this machine.
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
            "OMPI_MCA_pml": "ob1",
            "OMPI_MCA_btl": "self,vader",
            "OMPI_MCA_oob_tcp_if_include": "lo",
        }

    def write_script(self, name: str, body: str) -> None:
        (self.folder / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (self.folder / name).chmod(0o755)

    def run(self, script: str, status: int = 0) -> str:
        """Gives what it printed."""
        done = subprocess.run(
            ["timeout", "600", "bash", "-euxo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if done.returncode != status:
            raise Failure(f"It ended with the status {done.returncode}:\n{done.stdout}")
        return done.stdout

    def check_flags(self, arguments: list[str]) -> None:
        # Asked for help, the program checks the values of the flags that it knows, and stops.
        printed = self.run(shlex.join(["corpuscle", *arguments, "--help"])).split("\n", 1)[1]
        known = set(re.findall(r"(?<!\S)--?[a-z][\w-]*", printed))
        for word in arguments:
            if re.match(r"--?[a-z]", word) and word.split("=")[0] not in known:
                raise Failure(f"The program has no flag {word}.")
        if arguments[:1] == ["bench"]:
            # It names the first benchmark that it does not know, before it runs any.
            printed = self.run(shlex.join(["corpuscle", *arguments, "last"]), status=2)
            if "no benchmark 'last'" not in printed:
                raise Failure(printed)


def check_block(block: Block, place: Workplace) -> Counter[str]:
    """Gives the counts of what was done."""
    if block.mark.startswith("save as "):
        (place.folder / block.mark.removeprefix("save as ")).write_text(block.text)
    elif block.mark.startswith("skip, "):
        calls = [each for each in map(program_arguments, block.commands()) if each is not None]
        for arguments in calls:
            place.check_flags(arguments)
        others = len(block.commands()) - len(calls)
        return Counter({"skipped, with flags checked": len(calls), "skipped": others})
    elif block.mark.startswith("run with "):
        place.run(with_values(block.text, block.mark.split()[2:]))
        return Counter({"run, in blocks with smaller values": len(block.commands())})
    elif block.mark:
        raise Failure(f"There is no mark '{block.mark}'.")
    elif block.language in SHELLS:
        place.run(block.text)
        return Counter({"run": len(block.commands())})

    if block.language != "toml":
        return Counter()
    (place.folder / "example.toml").write_text(block.text)
    place.run("corpuscle render example.toml --size 160x90 -o example.png")
    return Counter({"scenes opened": 1})


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^):]+)\)", FENCE.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


def check_page(page: Path, place: Workplace) -> Counter[str]:
    counts: Counter[str] = Counter()
    name = os.path.relpath(page, ROOT)
    for link in broken_links(page):
        print(f"FAILED {name}: the link {link} leads nowhere.")
        counts["failed"] += 1
    for block in blocks_of(page):
        start = time.monotonic()
        try:
            done = check_block(block, place)
        except Failure as failure:
            print(f"FAILED {name}:{block.line}: {failure}", flush=True)
            done = Counter({"failed": 1})
        else:
            if done:
                seconds = time.monotonic() - start
                print(f"{seconds:5.1f} s  {name}:{block.line}  {block.mark}".rstrip(), flush=True)
        counts += done
    return counts


def check_examples(place: Workplace) -> Counter[str]:
    """Runs the example with which each command's help ends."""
    counts: Counter[str] = Counter()
    listed = place.run("corpuscle --help").partition("SUBCOMMANDS:")[2]
    for name in ["", *re.findall(r"^  (\w+)", listed, re.MULTILINE)]:
        example = " ".join(place.run(f"corpuscle {name} --help").partition("Example:")[2].split())
        mark = "skip, it takes long" if name in ("serve", "bench") else ""
        try:
            if not example.startswith(f"corpuscle {name}"):
                raise Failure("It has no example.")
            counts += check_block(Block(0, "sh", example, mark), place)
        except Failure as failure:
            print(f"FAILED corpuscle {name} --help: {failure}", flush=True)
            counts["failed"] += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/corpuscle")
    parser.add_argument(
        "pages", nargs="*", type=Path, help="by default, README.md and all of docs/"
    )
    options = parser.parse_args()
    pages = options.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="corpuscle-manual-") as scratch:
        files = Path(scratch, "files")
        files.mkdir()
        program = options.program.resolve()
        Workplace(program, files).run(shlex.quote(str(ROOT / ".ci/manual-files.sh")))
        for number, page in enumerate(pages):
            folder = Path(scratch, str(number))
            shutil.copytree(files, folder, ignore=shutil.ignore_patterns("bin"))
            counts += check_page(page, Workplace(program, folder))
            shutil.rmtree(folder)
        if not options.pages:
            shutil.rmtree(files / "bin")
            counts += check_examples(Workplace(program, files))
    print("; ".join(f"{what}: {count}" for what, count in sorted(counts.items())))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
