"""Evaluates the `PY:` lines of an MLIR test into launches, and judges what they wrote."""

import functools
import inspect
import math
import re
from dataclasses import dataclass, field

import numpy as np

from harness import Failure, signature, values

GUARD_BYTES = 4096
np.seterr(all="ignore")


@dataclass
class Launch:
    kernel: str
    place: str
    shape: list
    buffers: dict = field(default_factory=dict)
    # Bytes in hex, or a buffer and an offset in it.
    arguments: list = field(default_factory=list)
    conditions: list = field(default_factory=list)

    def counts(self, *conditions):
        """Adds Python expressions over the simulator's counts of this launch."""
        self.conditions += conditions
        return self

    def describe_inputs(self, output, shape, index):
        inputs = [
            str(buffer.before[index])
            for buffer in self.buffers.values()
            if buffer is not output and buffer.bits and buffer.before.shape == shape
        ]
        return f" (inputs there: {', '.join(inputs)})" if inputs else ""


class Script:
    """The launches of one test file at one lane width."""

    def __init__(self, text, name, lanes):
        self.name = name
        self.launches, self.buffers, self.patterns = [], {}, []
        signatures = signature.read_kernels(text)
        kernels = {kernel: self.declare(kernel, *types) for kernel, types in signatures.items()}
        generator = np.random.default_rng(0)
        helpers = ("edges", "pairs", "i128", "given", "out", "inout")
        self.names = {
            **values.TYPES,
            **{helper: getattr(values, helper) for helper in helpers},
            "np": np,
            "math": math,
            "lanes": lanes,
            "rng": generator,
            "random": functools.partial(values.random, generator),
            "prints": self.patterns.append,
            "declare": self.declare,
            "kernels": kernels,
            **kernels,
        }
        # Other lines are left blank, so that tracebacks have the file's line numbers.
        lines = [re.match(r"\s*// PY: ?(.*)|", line)[1] or "" for line in text.splitlines()]
        exec(compile("\n".join(lines), name, "exec"), self.names)
        if idle := kernels.keys() - {launch.kernel for launch in self.launches}:
            raise Failure(f"{name}: no PY: line launches {', '.join(sorted(idle))}")
        if not self.launches:
            raise Failure(f"{name}: no kernel is launched")

    def declare(self, kernel, *types):
        """A function that launches a kernel with these parameter types."""
        return functools.partial(self.add_launch, kernel, types)

    def add_launch(self, kernel, types, *arguments, teams="-", threads=0, trips="-"):
        place = f"{self.name}:{inspect.currentframe().f_back.f_lineno}: {kernel}"
        if len(arguments) != len(types):
            raise Failure(f"{place} takes {len(types)} arguments, not {len(arguments)}")
        launch = Launch(kernel, place, [teams, threads, trips])
        for position, (mlir_type, argument) in enumerate(zip(types, arguments, strict=True)):
            try:
                launch.arguments += self.encode(launch, position, mlir_type, argument)
            except Failure as failure:
                raise Failure(f"{place}: argument {position}: {failure}") from None
        self.launches.append(launch)
        return launch

    def encode(self, launch, position, mlir_type, argument):
        if not signature.is_array(mlir_type):
            return [signature.encode_scalar(mlir_type, argument)]
        if argument is None:
            return [signature.encode_scalar("i64", 0)]
        if not isinstance(argument, values.Buffer | values.View):
            argument = values.given(argument)
        view = argument[...] if isinstance(argument, values.Buffer) else argument
        buffer = view.buffer
        buffer.bind(signature.element_dtype(mlir_type))
        launch.buffers[position] = buffer
        self.buffers[buffer] = (launch, position)
        words = signature.encode_array(mlir_type, buffer.before, view.select(buffer.before))
        return [(buffer, word) if isinstance(word, int) else word for word in words]

    def write_plan(self, plan, data, guarded):
        """Writes the files that kernel-runner reads."""
        # Every pair of bytes is a NaN in each float type, so a stray read shows too.
        self.guard = np.resize(np.array([0xF5, 0xFF], np.uint8), GUARD_BYTES if guarded else 0)
        images = [
            np.concatenate([self.guard, values.raw(b.before), self.guard]) for b in self.buffers
        ]
        numbers = {buffer: number for number, buffer in enumerate(self.buffers)}
        lines = [f"buffer {image.size}" for image in images]
        for launch in self.launches:
            words = [
                word
                if isinstance(word, str)
                else f"@{numbers[word[0]]}+{word[1] + self.guard.size}"
                for word in launch.arguments
            ]
            lines.append(" ".join(map(str, ["launch", launch.kernel, *launch.shape, *words])))
        plan.write_text("\n".join(lines) + "\n")
        data.write_bytes(b"".join(image.tobytes() for image in images))

    def check_results(self, results):
        data = np.fromfile(results, np.uint8)
        problems = []
        for buffer, (launch, position) in self.buffers.items():
            sizes = np.cumsum([self.guard.size, buffer.before.nbytes, self.guard.size])
            low, contents, high, data = np.split(data, sizes)
            describe = functools.partial(launch.describe_inputs, buffer)
            found = list(buffer.problems(contents.copy(), describe))
            for side, guard in (("before", low), ("after", high)):
                if (guard != self.guard).any():
                    found.append(f"the guard zone {side} it was written")
            if found:
                problems.append(f"{launch.place}: argument {position}: " + "\n".join(found))
        if problems:
            raise Failure("\n".join(problems[:12]))
