"""Compiling exported Go and Java as strictly as their users do."""

import os

from exports_support import run
from support import program, write


def build_go(folder):
    """Checks the module in `folder`, and returns the command that runs its main package."""
    write(folder, {"go.mod": "module example.test/shop\n\ngo 1.18\n"})
    assert run([program("gofmt"), "-d", "."], folder) == ""
    run([program("go"), "vet", "./..."], folder)
    run([program("go"), "build", "-buildvcs=false", "-o", "program", "."], folder)
    return [folder / "program"]


def build_java(folder, main, jars=()):
    """Read as ASCII: before Java 18, the encoding of source files is the platform's."""
    options = ["-Xlint:all", "-Xdoclint:all,-missing", "-Werror", "--release", "17", "-encoding", "ascii"]
    options += ["-Xlint:-path"] if jars else []  # Debian's jars name others that need not be there
    path = os.pathsep.join(map(str, [folder / "classes", *jars]))
    (folder / "classes").mkdir()
    run([program("javac"), *options, "-cp", path, "-d", "classes", *folder.rglob("*.java")], folder)
    return [program("java"), "-cp", path, main]
