"""What a new process imports, and how its threads wait."""

import ctypes
import os
import runpy
import subprocess
import sys
from unittest.mock import Mock

import lightgbm
import pytest

from urbanlab.core import threads
from urbanlab.core.errors import UserError

SETTINGS = ("OMP_", "GOMP_", "KMP_", "MKL_", "OPENBLAS_", "URBANLAB_QUOTA")
COMMAND = """
import sys
from urbanlab.cli.main import main
try:
    main()
except SystemExit as end:
    assert not end.code
"""
LOADED = "print(*sys.modules)"


def python(code, *words, env=None):
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1].split()


def test_the_recommended_model_imports_only_what_it_needs(on_towns, tmp_path):
    number = [word for word in on_towns if "levels" not in word]
    words = "model=ordinal_ensemble", "model.steps=5", *number, f"output_dir={tmp_path / 'run'}"
    assert not {"sklearn", "lightgbm"} & set(python(COMMAND + LOADED, "train", *words))
    words = f"run={tmp_path / 'run'}", f"input={tmp_path / 'towns.csv'}", f"output={tmp_path / 'p.csv'}"
    slow = {"sklearn", "lightgbm", "lightning", "torch._dynamo", "matplotlib", "scipy.special"}
    assert not slow & set(python(COMMAND + LOADED, "predict", *words))


def test_a_run_of_trees_predicts_and_is_evaluated_without_torch(cli, on_towns, towns, tmp_path):
    cli("train", "model=lightgbm", "model.most_trees=5", *on_towns, "output_dir=run")
    towns.assign(town="New " + towns["town"], wage=towns["wage"] * 1.1).to_csv("new.csv", index=False)
    both = COMMAND + "import urbanlab; urbanlab.predict('run', 'new.csv', explain=1, coverage=0.8)\n" + LOADED
    assert "torch" not in python(both, "evaluate", "run=run", "input=new.csv", "output_dir=scored")


@pytest.fixture
def unset(monkeypatch):
    """An environment without any setting of threads, which is thrown away afterwards."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    monkeypatch.setattr(os, "environ", own)
    monkeypatch.setattr(threads, "_tell_loaded_libraries", lambda *_: None)
    return own


@pytest.mark.parametrize(
    ("given", "spins"), [({}, "100"), ({"GOMP_SPINCOUNT": "7"}, "7"), ({"OMP_WAIT_POLICY": "ACTIVE"}, None)]
)
def test_threads_spin_briefly_unless_the_user_says_otherwise(unset, given, spins):
    unset.update(given)
    threads.share_cores()
    assert unset.get("GOMP_SPINCOUNT") == spins


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
def test_a_quota_limits_threads_but_not_the_users_count_nor_a_job_elsewhere(unset, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    for quota, given, count in ((2, {}, "2"), (None, {}, None), (2, {"OMP_NUM_THREADS": "8"}, "8")):
        monkeypatch.setattr(threads, "cpu_quota", lambda quota=quota: quota)
        unset.update(given)
        threads.share_cores()
        assert unset.get("OMP_NUM_THREADS") == count


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/user/login", {"user/cpu.max": "250000 100000", "user/login/cpu.max": "max 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, None),
        (
            "3:cpuset:/\n2:cpu,cpuacct:/docker/abc",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            1,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_the_tightest_quota_of_the_groups_above_counts(tmp_path, groups, files, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": groups}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert threads.cpu_quota(tmp_path) == cores


@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) not in range(2, 60), reason="cores"
)
def test_threads_stop_spinning_though_their_library_came_first(unset):
    """Of the CPU time while the program sleeps between parallel loops, nearly all is spinning."""
    code = """
import ctypes, importlib.util, pathlib, sys, time
libraries = pathlib.Path(importlib.util.find_spec("torch").origin).with_name("lib")
openmp = ctypes.CDLL(str(next(libraries.glob("libgomp*"))))
sys.modules["lightgbm"] = sys  # one of those that load it
for _ in range(2):
    time.sleep(0.2)
    start = time.process_time()
    for _ in range(20):
        openmp.GOMP_parallel(openmp.omp_get_thread_num, None, 0, 0)
        time.sleep(0.01)
    print(time.process_time() - start, end=" ")
    import urbanlab
"""
    before, after = map(float, python(code, env=unset))
    assert after < before / 3


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_lightgbm_keeps_to_one_thread_on_a_mac_and_names_the_library_that_it_lacks(monkeypatch):
    library, most = lightgbm.basic._LIB, ctypes.c_int()
    monkeypatch.setattr(sys, "platform", "darwin")
    try:
        runpy.run_module("urbanlab.methods.lightgbm_library")
        library.LGBM_GetMaxThreads(ctypes.byref(most))
    finally:
        library.LGBM_SetMaxThreads(-1)
    assert most.value == 1
    monkeypatch.setattr(ctypes.cdll, "LoadLibrary", Mock(side_effect=OSError("Library not loaded: libomp")))
    for name in [name for name in sys.modules if name.partition(".")[0] == "lightgbm"]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(UserError, match="brew install libomp"):
        runpy.run_module("urbanlab.methods.lightgbm_library")
