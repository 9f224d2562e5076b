"""What pyproject.toml cannot say: the optional C module, and the patterns within the package."""

import sysconfig
from glob import glob

from setuptools import Extension, setup
from setuptools.command.build_py import build_py


class BuildWithPatterns(build_py):
    def get_source_files(self) -> list[str]:
        return [*super().get_source_files(), *glob("patterns/*")]

    def run(self) -> None:
        super().run()
        self.copy_tree("patterns", f"{self.build_lib}/golrec/patterns")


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
    cmdclass={"build_py": BuildWithPatterns},
    ext_modules=[speedups] if has_limited_api else [],
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if has_limited_api else {},
)
