"""Compiling exported Go and Java as strictly as their users do."""

import os

from support import program, write
from support.exports import run

# A JVM that lives for seconds spends most of them on optimising, unless it is told not to.
SHORT_LIVED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def build_go(folder):
    """Checks the module in `folder`, builds each main package into `bin`, and returns the root's command."""
    write(folder, {"go.mod": "module example.test/shop\n\ngo 1.18\n"})
    assert run([program("gofmt"), "-d", "."], folder) == ""
    run([program("go"), "vet", "./..."], folder)
    run([program("go"), "build", "-buildvcs=false", "-o", "bin/", "./..."], folder)
    return [folder / "bin/shop"]


def build_java(folder, jars=()):
    """Returns the command that takes a main class. Before Java 18 a source may be read as ASCII, as here."""
    options = ["-Xlint:all", "-Xdoclint:all,-missing", "-Werror", "--release", "17", "-encoding", "ascii"]
    options += [f"-J{option}" for option in SHORT_LIVED]
    options += ["-Xlint:-path"] if jars else []  # Debian's jars name others that need not be there
    path = os.pathsep.join(map(str, [folder / "classes", *jars]))
    (folder / "classes").mkdir()
    run([program("javac"), *options, "-cp", path, "-d", "classes", *folder.rglob("*.java")], folder)
    return [program("java"), *SHORT_LIVED, "-cp", path]
