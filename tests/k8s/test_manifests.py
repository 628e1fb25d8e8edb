"""Every overlay against a real API server. No pod runs here."""

import json
import lzma
import os
import re
import shutil
import signal
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

import typoscope
from servers import ROOT, program, running, wait_until
from typoscope.runtime.head import free_port
from typoscope.runtime.isolation import NO_REPORTING

OVERLAYS = ["base", "gpu", "job"]
DRY_RUN = ["apply", "--server-side", "--dry-run=server", "--warnings-as-errors", "--filename=-"]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "k8s", folder / "k8s", ignore=shutil.ignore_patterns("secrets.env"))
    subprocess.run(["make", "-f", ROOT / "Makefile", "k8s-secrets"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def rendered(checkout):
    command = [program("kubectl"), "kustomize"]
    texts = (
        subprocess.check_output([*command, checkout / "k8s" / overlay]) for overlay in OVERLAYS
    )
    return {
        name: list(yaml.safe_load_all(text)) for name, text in zip(OVERLAYS, texts, strict=True)
    }


@pytest.fixture(scope="module")
def definitions():
    folder = Path(os.environ.get("TYPOSCOPE_REFERENCE", ""), "kuberay")
    if not (files := sorted(folder.glob("ray.io_*.yaml*"))):
        pytest.skip("TYPOSCOPE_REFERENCE does not name a folder that holds kuberay/")
    return [
        (lzma.decompress if f.suffix == ".xz" else bytes)(f.read_bytes()).decode() for f in files
    ]


@pytest.fixture(scope="module")
def kubectl(definitions, rendered, tmp_path_factory):
    folder, (clients, peers, port) = tmp_path_factory.mktemp("api"), (free_port() for _ in range(3))
    store, peer = f"http://127.0.0.1:{clients}", f"http://127.0.0.1:{peers}"
    etcd = [program("etcd"), f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    etcd += [f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"]
    etcd += [f"--initial-cluster=default={peer}", "--unsafe-no-fsync"]
    subprocess.run(["openssl", "genrsa", "-out", folder / "key"], check=True, capture_output=True)
    (folder / "tokens").write_text("only-for-this-test,tester,1,system:masters\n")
    api = [program("kube-apiserver"), f"--etcd-servers={store}", f"--secure-port={port}"]
    api += ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--cert-dir=."]
    api += ["--endpoint-reconciler-type=none", "--token-auth-file=tokens"]
    api += ["--service-account-key-file=key", "--service-account-signing-key-file=key"]
    api += ["--service-account-issuer=tests", "--disable-admission-plugins=ServiceAccount"]
    cluster = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
    config = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": "only-for-this-test"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "config").write_text(json.dumps(config))
    variables = os.environ | {"KUBECONFIG": str(folder / "config"), "HOME": str(folder)}

    def call(*arguments, text="", documents=()):
        options = {"capture_output": True, "text": True, "env": variables, "check": False}
        text = text or yaml.safe_dump_all(documents)
        return subprocess.run([program("kubectl"), *arguments], input=text, **options)

    call.variables = variables
    options = {"cwd": folder, "stderr": subprocess.DEVNULL, "stop": signal.SIGKILL}
    with running(etcd, **options), running(api, **options):
        wait_until(lambda: call("get", "--raw=/readyz").returncode == 0)
        namespace = next(
            document for document in rendered["base"] if document["kind"] == "Namespace"
        )
        for text in (*definitions, json.dumps(namespace)):
            assert call("apply", "--server-side", "--filename=-", text=text).returncode == 0
        wait_until(lambda: call("get", "rayclusters,rayjobs").returncode == 0)
        yield call


def pods(value):
    """Every pod template, however deep it lies."""
    if isinstance(value, dict) and "containers" in value.get("spec", {}):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from pods(inner)


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_server_accepts_each_overlay_and_each_of_its_pods(kubectl, rendered, overlay):
    """The namespace enforces the restricted standard, which refuses a pod that may run as root."""
    as_pods = []
    for number, pod in enumerate(pods(json.loads(json.dumps(rendered[overlay])))):
        mounts = {m["name"] for c in pod["spec"]["containers"] for m in c.get("volumeMounts", [])}
        pod["spec"]["volumes"] = [{"name": name, "emptyDir": {}} for name in mounts]
        about = {"name": f"pod-{number}", "namespace": "typoscope"}
        as_pods.append({"apiVersion": "v1", "kind": "Pod", "metadata": about, "spec": pod["spec"]})
    result = kubectl(*DRY_RUN, documents=[*rendered[overlay], *as_pods])
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == len(rendered[overlay]) + len(as_pods)
    del as_pods[0]["spec"]["securityContext"]
    assert "runAsNonRoot" in kubectl(*DRY_RUN, documents=as_pods[:1]).stderr


@pytest.mark.parametrize(
    ("overlay", "right", "wrong"),
    [("base", "maxReplicas", "maxReplica"), ("job", "entrypoint", "entryPoint")],
)
def test_a_misspelt_field_fails(kubectl, rendered, overlay, right, wrong):
    result = kubectl(*DRY_RUN, text=yaml.safe_dump_all(rendered[overlay]).replace(right, wrong))
    assert result.returncode != 0
    assert f"{wrong}: field not declared in schema" in result.stderr


def test_the_make_target_submits_any_job(kubectl, checkout):
    job = """embeddings-pos --set 'description="a b"'"""
    command = ["make", "-sf", ROOT / "Makefile", "k8s-job", f"JOB={job}"]
    command.append("KUBECTL_FLAGS=--dry-run=server --output=json")
    made = json.loads(subprocess.check_output(command, cwd=checkout, env=kubectl.variables))
    assert made["spec"]["entrypoint"] == f"typoscope run {job}"
    assert made["metadata"]["name"].startswith("job-")


def test_nothing_is_exposed_and_everything_is_limited(rendered):
    everything = [document for documents in rendered.values() for document in documents]
    assert not re.search("LoadBalancer|NodePort|hostPort|hostNetwork", json.dumps(everything))
    assert "Ingress" not in {document["kind"] for document in everything}
    for container in (part for pod in pods(everything) for part in pod["spec"]["containers"]):
        assert {"cpu", "memory"} <= set(container["resources"]["limits"])
    assert "nvidia.com/gpu" in json.dumps(rendered["gpu"])


def test_every_secret_that_is_used_is_made_and_none_is_committed(rendered):
    (secret,) = (document for document in rendered["base"] if document["kind"] == "Secret")
    used = re.findall(r'"secretKeyRef": {"key": "(\w+)"', json.dumps(rendered))
    assert set(used) == set(secret["data"])
    assert "/k8s/base/secrets.env" in (ROOT / ".gitignore").read_text().split()


def test_versions_cannot_drift(rendered):
    pinned = dict(re.findall(r"^(\S+)==(\S+)$", (ROOT / "constraints.txt").read_text(), re.M))
    (ray,) = (document for document in rendered["base"] if document["kind"] == "RayCluster")
    assert ray["spec"]["rayVersion"] == pinned["ray"]
    images = {c["image"] for pod in pods(rendered) for c in pod["spec"]["containers"]}
    tested = dict(re.findall(r"(postgresql|seaweedfs)=(\S+)", (ROOT / "Makefile").read_text()))
    assert {image.rpartition(":")[2] for image in images} == {
        typoscope.__version__,
        *tested.values(),
    }
    recipe, project = (ROOT / "Dockerfile").read_text(), (ROOT / "pyproject.toml").read_text()
    assert "--constraint /source/constraints.txt" in recipe
    assert "==" not in recipe
    least = tomllib.loads(project)["project"]["requires-python"].removeprefix(">=")
    assert f"FROM python:{least}." in recipe
    assert all(f"{name}={value}" in recipe for name, value in NO_REPORTING.items())
