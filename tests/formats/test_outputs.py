"""The rule for writers, on a disk and in an object store."""

import itertools
import os
from pathlib import Path

import pytest
from pyarrow import fs

from typoscope import TyposcopeError
from typoscope.formats import storage
from typoscope.formats.outputs import RECORD, OutputFile, OutputFolder, noting_inputs
from typoscope.formats.storage import Location

OLD, NEW = {"a": b"1", "sub/b": b"2", "sub/c": b"3"}, {"a": b"4", "sub/b": b"5", "d": b"6"}
NAMES = [*OLD, "d"]


@pytest.fixture(params=["disk", "object store"])
def folder(request, tmp_path, monkeypatch):
    if request.param == "disk":
        return Location.of(tmp_path / "out")
    (tmp_path / "bucket/out/sub").mkdir(parents=True)
    bucket = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())
    monkeypatch.setattr(storage, "_filesystem", lambda _: bucket)
    return Location.of("s3://bucket/out")


@noting_inputs()
def write(folder, files, *, reading=None):
    if reading:
        Location.of(reading).read()
    OutputFolder(folder, NAMES).write(files, outdated=["sub/b", "sub/c"])


def held(folder):
    return {file.relative_to(folder): file.read() for file in folder.files(recursive=True)}


def test_our_files_are_replaced_or_deleted_and_hers_stay(folder):
    (folder / "sub/hers").write(b"x")
    write(folder, OLD)
    write(folder, NEW)
    assert held(folder) == NEW | {"sub/hers": b"x"}


@pytest.mark.parametrize("name", ["sub/b", "d"], ids=["edited", "her own"])
def test_one_file_of_hers_stops_every_write(folder, name):
    write(folder, OLD)
    (folder / name).write(b"hers")
    with pytest.raises(TyposcopeError, match=f"out/{name} is in the way.*--out"):
        write(folder, NEW)
    assert held(folder) == OLD | {name: b"hers"}


def test_outdated_files_stay_together_if_she_edited_one(folder):
    write(folder, OLD)
    (folder / "sub/c").write(b"hers")
    write(folder, {"a": b"4"})
    assert held(folder) == {"a": b"4", "sub/b": b"2", "sub/c": b"hers"}


def test_an_input_is_neither_replaced_nor_deleted_though_it_is_ours(folder):
    write(folder, OLD)
    with pytest.raises(TyposcopeError, match="out/a is a corpus or other input"):
        write(folder, NEW, reading=folder / "sub/../a")
    assert held(folder) == OLD
    write(folder, NEW, reading=folder / "sub/c")
    assert held(folder) == OLD | NEW


def test_a_kill_at_any_step_leaves_whole_files_that_are_still_ours(folder, monkeypatch):
    def dying(act):
        def step(*arguments):
            if next(steps) >= last:
                raise KeyboardInterrupt
            return act(*arguments)

        return step

    for last in itertools.count():  # noqa: B007
        write(folder, OLD)
        with monkeypatch.context() as patch:
            steps = itertools.count()
            patch.setattr(Location, "write", dying(Location.write))
            patch.setattr(Location, "delete", dying(Location.delete))
            try:
                write(folder, NEW)
            except KeyboardInterrupt:
                assert held(folder).items() <= OLD.items() | NEW.items()
            else:
                break
        write(folder, {"a": b"7", "sub/b": b"8", "d": b"9"})
        assert held(folder) == {"a": b"7", "sub/b": b"8", "d": b"9"}
        (folder / "d").delete()
    assert last >= len(NEW) + 3


@pytest.mark.parametrize("content", [b"[]", b"notes", b'{"format": "typoscope-outputs/2"}'])
def test_an_unknown_record_is_not_replaced(folder, content):
    (folder / RECORD).write(content)
    with pytest.raises(TyposcopeError, match="is no record"):
        write(folder, OLD)
    assert (folder / RECORD).read() == content


def test_a_folder_that_was_moved_is_still_ours(tmp_path):
    write(Location.of(tmp_path / "a"), OLD)
    write(moved := Location.of((tmp_path / "a").rename(tmp_path / "b")), NEW)
    assert held(moved) == NEW


@pytest.mark.parametrize("obstacle", ["link", "dangling link", "folder", "pipe"])
def test_only_plain_files_are_ever_ours(tmp_path, obstacle):
    write(Location.of(tmp_path), OLD)
    kept = (file := tmp_path / "a").rename(tmp_path / "kept")
    {
        "link": lambda: file.symlink_to(kept),
        "dangling link": lambda: file.symlink_to("nowhere"),
        "folder": file.mkdir,
        "pipe": lambda: os.mkfifo(file),
    }[obstacle]()
    with pytest.raises(TyposcopeError, match="a is in the way"):
        write(Location.of(tmp_path), NEW)


def test_a_file_where_a_folder_is_needed_is_named_before_anything_is_written(tmp_path):
    (tmp_path / "sub").write_text("hers")
    with pytest.raises(TyposcopeError, match="sub is a file, where a folder is needed"):
        write(Location.of(tmp_path), OLD)
    assert list(tmp_path.iterdir()) == [tmp_path / "sub"]


@pytest.mark.parametrize(
    "spelling",
    [
        "./in/x",
        "in/../in/x",
        "new/../in/x",
        "soft",
        "hard",
        "alias/x",
        "~/in/x",
        "file://HERE/in/x",
    ],
)
def test_an_input_is_known_by_any_path(tmp_path, monkeypatch, spelling):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (source := Location.of("in/x")).write(b"input")
    Path("soft").symlink_to("in/x")
    Path("hard").hardlink_to("in/x")
    Path("alias").symlink_to("in")
    other = Location.of(spelling.replace("HERE", str(tmp_path)))
    pairs = [(source, other), (other, source)] if other.exists() else [(source, other)]
    for read, written in pairs:
        with noting_inputs():
            read.read()
            with pytest.raises(TyposcopeError, match="other input"):
                OutputFile(written, "anything", lambda _: True).write(b"output")
    assert other.exists() == (spelling != "new/../in/x")
    assert source.read() == b"input"


def test_a_writer_that_does_not_note_its_inputs_cannot_write(tmp_path):
    with pytest.raises(RuntimeError, match="noting_inputs"):
        OutputFolder(Location.of(tmp_path), NAMES).write(OLD)


def test_a_link_back_to_a_listed_folder_adds_no_files(tmp_path):
    (Location.of(tmp_path) / "sub/a").write(b"")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert list(held(Location.of(tmp_path))) == ["sub/a"]
