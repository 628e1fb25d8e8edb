"""`second_node.py ADDRESS FOLDER` joins a head with one CPU, as `ray.cluster_utils` does.

`ray start --address` works only with the setting under which Ray leaves loopback.
"""

import os
import signal
import sys
import tempfile
from pathlib import Path

from typoscope.runtime.head import free_port
from typoscope.runtime.isolation import private_home

os.environ.update(private_home(Path(tempfile.mkdtemp(dir=Path.home())), share_token=True))

from ray._private.node import Node
from ray._private.parameter import RayParams

ports = {"min_worker_port": 0, "max_worker_port": 0, "dashboard_agent_listen_port": free_port()}
# Two nodes that shared a temporary folder would delete each other's copy of a job.
own = {"temp_dir": sys.argv[2], "num_cpus": 1, "object_store_memory": 2**28}
settings = RayParams(gcs_address=sys.argv[1], **own, **ports)
node = Node(settings, head=False)
os.write(sys.stdout.fileno(), b"joined\n")
signal.pause()
