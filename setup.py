"""Builds the extension module with CMake. Everything else is in pyproject.toml."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
LINKED_PACKAGES = ("libhyperscan-dev", "libvectorscan-dev", "libxxhash-dev", "libicu-dev")


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        build = Path(self.build_temp).resolve()
        options = [f"-DINJGUARD_PYTHON={sys.executable}", "-DINJGUARD_TESTS=OFF"]
        options += ["-DINJGUARD_COMMANDS=scan"]
        options += ["-GNinja"] if shutil.which("ninja") else []
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(build), *options], check=True)
        jobs = f"-j{os.cpu_count() or 1}"
        subprocess.run(["cmake", "--build", str(build), jobs, "-t", "injguard_python"], check=True)

        module = Path(self.get_ext_fullpath(extension.name))  # type: ignore[no-untyped-call]
        notices = module.parent / "third-party"
        notices.mkdir(parents=True, exist_ok=True)
        for name in (module.name, "injguard-scan"):
            shutil.copy(build / "python/injguard" / name, module.parent)
        for package in LINKED_PACKAGES:
            for notice in Path("/usr/share/doc").glob(f"{package}/copyright"):
                shutil.copy(notice, notices / f"{package}.txt")


setup(
    version=re.findall(r"project\(injguard VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[
        0
    ],
    ext_modules=[Extension("injguard._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build/setuptools"}},
)
