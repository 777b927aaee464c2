import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from edgewise_workers.runtime.crashes import readable
from edgewise_workers.runtime.workspace import KEPT, Workspace, bytes_under, clear


class Folders(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, size: int) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(bytes(size))
        return file

    def test_precompiled_headers_are_neither_counted_nor_cleared(self) -> None:
        header = self.write(f"work/inductor/{KEPT}/a.h", 100)
        self.write("work/inductor/ab/kernel.so", 7)
        self.assertEqual(bytes_under(self.folder / "work"), 7)
        clear(self.folder / "work")
        self.assertEqual([each for each in self.folder.rglob("*") if each.is_file()], [header])

    def test_clearing_follows_no_link(self) -> None:
        precious = self.write("home/precious", 1)
        self.write("work/a", 1).with_name("link").symlink_to(precious.parent)
        clear(self.folder / "work")
        self.assertEqual((precious.exists(), list((self.folder / "work").iterdir())), (True, []))

    def test_workers_take_the_first_free_folder(self) -> None:
        with mock.patch.dict(os.environ), mock.patch.object(tempfile, "tempdir"):
            first, second = (Workspace(str(self.folder / "w")) for _ in range(2))
            first.lock.close()
            third = Workspace(str(self.folder / "w"))
        for each in (second, third):
            each.lock.close()
        self.assertEqual([each.folder.name for each in (second, third)], ["w-1", "w-0"])


class Symbols(unittest.TestCase):
    def test_a_mangled_name_loses_its_types(self) -> None:
        self.assertEqual(readable("_ZNK3tvm5relax4Take3RunEPKfl"), "tvm::relax::Take::Run")
        self.assertEqual(readable("adler32"), "adler32")
