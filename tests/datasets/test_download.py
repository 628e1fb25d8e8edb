import hashlib
import io
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from typoscope import TyposcopeError, fetch, list_data
from typoscope.datasets import catalogue, download
from typoscope.datasets.artificial import LANGUAGES
from typoscope.directionality.job.data import read_job_data
from typoscope.jobs.files import load_job
from typoscope.runtime.workspace import Workspace


def archive(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            tar.addfile(link)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture
def server(monkeypatch):
    """A loopback server, which is the catalogue's only source while downloads are allowed."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests += 1
            self.send_response(site.status)
            self.send_header("Content-Length", str(len(site.body)))
            self.end_headers()
            self.wfile.write(site.body[: site.cut])

        def log_message(self, *arguments):
            pass

    site = HTTPServer(("127.0.0.1", 0), Handler)
    site.status, site.body, site.cut, site.requests = (
        200,
        archive({"top/a/b.txt": b"text"}),
        None,
        0,
    )
    entry = catalogue.DataSet(
        "toy", "Toy", "1", "CC0", f"http://127.0.0.1:{site.server_port}/", "a"
    )
    site.describe = lambda **changes: catalogue.CATALOGUE.update(toy=replace(entry, **changes))
    real = dict(catalogue.CATALOGUE)
    catalogue.CATALOGUE.clear()
    site.describe()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(download, "is_offline", lambda: False)
    threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
    yield site
    site.shutdown()
    site.server_close()
    catalogue.CATALOGUE.clear()
    catalogue.CATALOGUE.update(real)


def test_a_data_set_is_checked_unpacked_and_fetched_once(server, tmp_path):
    server.describe(checksum=f"md5:{hashlib.md5(server.body).hexdigest()}")
    assert not list_data(data=tmp_path)[0]["present"]
    assert (fetch("toy", data=tmp_path) / "a/b.txt").read() == b"text"
    fetch("toy", data=tmp_path)
    assert server.requests == 1
    assert list_data(data=tmp_path)[0]["present"]


def test_only_the_wanted_entries_are_unpacked(server, tmp_path):
    server.body = archive({"top/models/a": b"1", "top/code/b": b"2"})
    server.describe(keep=("models",))
    assert [file.name for file in fetch("toy", data=tmp_path).files(recursive=True)] == ["a"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda site: setattr(site, "cut", 30), "IncompleteRead"),
        (lambda site: setattr(site, "status", 404), "404"),
        (lambda site: setattr(site, "body", b"<html>Sign in</html>"), "could not be opened"),
        (lambda site: site.describe(checksum="md5:00"), "checksum"),
        (lambda site: setattr(site, "body", archive({"top/../../../out": b"x"})), "outside"),
    ],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, fault, message):
    fault(server)
    with pytest.raises(TyposcopeError, match=f"(?s){message}.*To supply it"):
        fetch("toy", data=tmp_path / "data")
    assert list(tmp_path.rglob("*")) == [tmp_path / "data"]


def test_links_in_an_archive_are_not_followed(server, tmp_path):
    server.body = archive({"top/link/file": b"x"}, [("top/link", str(tmp_path))])
    fetch("toy", data=tmp_path / "data")
    assert not (tmp_path / "file").exists()
    assert not (tmp_path / "data/toy/link").is_symlink()


def test_an_archive_past_the_limit_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_UNPACKED_BYTES", 3)
    with pytest.raises(TyposcopeError, match="limit of 3 bytes"):
        fetch("toy", data=tmp_path)


def test_a_job_fetches_the_data_that_it_lacks(server, tmp_path, artificial):
    server.body = archive({f"top/{file.name}": file.read_bytes() for file in artificial.iterdir()})
    folds = f"folds=[[{LANGUAGES[0]}], [{LANGUAGES[1]}]]"
    job = load_job("quickstart", ["data.treebanks=toy", folds, "test=[]"])
    assert list(read_job_data(job, Workspace.at(tmp_path), tmp_path).training) == list(
        LANGUAGES[:2]
    )


def test_offline_it_says_how_to_supply_the_data(server, tmp_path, monkeypatch):
    monkeypatch.undo()
    with pytest.raises(
        TyposcopeError, match=rf"OFFLINE.*download http://127.*{tmp_path}/toy/a exists"
    ):
        fetch("toy", data=tmp_path)
    assert server.requests == 0


def test_unpacking_needs_no_extraction_filters(server, tmp_path, monkeypatch):
    """Python 3.11.2 has none."""
    monkeypatch.delattr(tarfile.TarInfo, "replace", raising=False)
    monkeypatch.delattr(tarfile.TarFile, "extractall")
    server.body = archive({"top/a/b.txt": b"text", f"/{tmp_path}/absolute": b"x"})
    assert (fetch("toy", data=tmp_path / "data") / "a/b.txt").read() == b"text"
    assert list(tmp_path.iterdir()) == [tmp_path / "data"]


def test_her_hidden_files_stop_a_download_before_it_starts(server, tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/.notes").write_text("hers")
    with pytest.raises(TyposcopeError, match=r"toy/\.notes is in the way"):
        fetch("toy", data=tmp_path)
    assert server.requests == 0
