"""Which tests run on real Ray, and which are left out of `make test-quick`.

A test may also say so itself, with the marker `ray` or `slow`. Each entry here is the start of a
test's ID, after `tests/`.
"""

_ON_RAY = (
    "cluster/",
    "jobs/test_search.py",
    "runtime/test_cluster.py",
    "runtime/test_recovery.py",
    "runtime/test_resources.py",
    "runtime/test_servers.py",
    "directionality/test_featurize.py",
    "plugins/test_own_model.py::test_an_edit_retrains",
    # With those, a job of each kind:
    "imputation/test_imputer.py::test_the_shared_tasks_answers_are_only_scored",
    "runtime/test_registry.py::test_an_embedding_job",
)
# These train networks, start many processes or servers, or fuzz.
_SLOW = (
    "cli/",
    "compatibility/",
    "directionality/test_gru.py",
    "directionality/test_labeller.py",
    "directionality/test_paper_systems.py",
    "directionality/test_release.py",
    "embeddings/",
    "formats/test_fuzzing.py",
    "formats/test_text_fuzzing.py",
    "imputation/test_consistency.py",
    "imputation/test_imputer.py",
    "jobs/test_file_names.py",
    "jobs/test_run.py",
    "jobs/test_seeds.py",
    "jobs/test_users_files.py",
    "k8s/",
    "plugins/test_own_",
    "prediction/",
    "probing/",
    "profile/",
    "python/",
    "runtime/test_logged_models.py",
    "runtime/test_processes.py",
    "runtime/test_stale_reuse.py",
    "runtime/test_tracking.py",
    "text/test_english_training.py",
    "text/test_raw_model.py",
    "text/test_raw_training.py",
)
# A test that asks for one of these reads real data, or runs a job.
_SLOW_FIXTURES = {"cluster", "data_set", "reference", "released", "ud12", "ud2"}


def on_ray(node):
    """Whether a test, or all of a file, runs on Ray."""
    return bool(node.get_closest_marker("ray")) or _name(node).startswith(_ON_RAY)


def is_slow(test):
    return _name(test).startswith(_SLOW) or not _SLOW_FIXTURES.isdisjoint(test.fixturenames)


def _name(node):
    return node.nodeid.removeprefix("tests/")
