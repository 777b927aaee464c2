"""The Python that hosts outside compilers. It is built into edgewise: see embedded.c."""

PACKAGE = __name__
