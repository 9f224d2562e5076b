"""What pyproject.toml cannot say: the optional C module, the patterns, and the description."""

import re
import sysconfig
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_py import build_py


class BuildWithPatterns(build_py):
    def get_source_files(self) -> list[str]:
        return [*super().get_source_files(), *glob("patterns/*")]

    def run(self) -> None:
        super().run()
        self.copy_tree("patterns", f"{self.build_lib}/golrec/patterns")


def description() -> str:
    """Return the README for a package index, where its relative addresses would lead nowhere."""
    text = Path("README.md").read_text(encoding="utf-8")
    text = re.sub(r'<img alt="([^"]*)" src="(?!https:)([^"]*)"[^>]*>', r"![\1](\2)", text)
    text = re.sub(r"!\[([^]]*)\]\((?!https:)([^)]*)\)", r"*\1* (`\2`)", text)
    return re.sub(r"\[([^]]*)\]\((?!https:)([^)]*)\)", r"\1 (`\2`)", text)


speedups = Extension(
    "golrec.native._speedups",
    sources=sorted(glob("golrec/native/*.c")),
    depends=["golrec/native/speedups.h"],
    extra_compile_args=["-O3", "-funroll-loops"],  # loops over rows become vector instructions
    py_limited_api=True,
    optional=True,  # if it does not compile, golrec installs without it
)
has_limited_api = not sysconfig.get_config_var("Py_GIL_DISABLED")

setup(
    long_description=description(),
    long_description_content_type="text/markdown",
    cmdclass={"build_py": BuildWithPatterns},
    ext_modules=[speedups] if has_limited_api else [],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if has_limited_api else {},
)
